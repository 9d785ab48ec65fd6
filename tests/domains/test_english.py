from synth.domains.wording.english import gerund, orders, third_person, with_article


def test_gerunds():
    phrases = ["divide by 3", "drop it", "do the sum", "swap", "tie up", ""]
    said = ["dividing by 3", "dropping it", "doing the sum", "swapping", "tying up", ""]
    assert list(map(gerund, phrases)) == said


def test_words_that_spelling_alone_gets_wrong():
    assert [third_person(verb, True) for verb in ("quiz us", "solo")] == ["quizzes us", "solos"]
    nouns = ["a honey farmer", "an unimpressed guest", "an MRI technician"]
    assert [with_article(noun.partition(" ")[2]) for noun in nouns] == nouns


def test_titles_share_their_verb():
    assert orders(["Find a", "Calculate b", "Find c"]) == "Find a, b, and c"
    assert orders(["Use the triangle", "Use the chord"]) == "Use the triangle and the chord"
    assert orders(["Move the 3", "Add the rest"]) == "Move the 3 and add the rest"
    assert orders(["Find a", "Add"]) == "Find a and add"
    assert orders(["Find a", "Compute b", "Add"]) == "Find a and b, then add"
