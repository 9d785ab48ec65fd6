"""What a model is shown of a step, what the guard must refuse, and what it should let through."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import edits
import pytest
from fuzzing import quick
from hypothesis import given
from hypothesis import strategies as st

import synth
from synth.core.chains import Pair
from synth.domains.wording.prompt_files import load_prompts
from synth.generation.registry import DOMAINS
from synth.generation.rewording.guard import difference
from synth.generation.rewording.passages import Script, steps_of, words_changed
from synth.generation.rewording.rewriter import judge
from synth.generation.rewording.sentences import Sentence, cut
from synth.generation.rewording.tally import ACCEPTED

EXAMPLES = load_prompts("common", "reword.jinja").examples
# What no rewrite may touch, listed apart from the guard's own tables.
HELD = re.compile(
    r"\d+|\\[a-z]+|\b(?:not|cannot|no|never|more|fewer|less|or|only|some"
    r"|unless|twice|about|least|might|probably|perhaps|possibly|think|seems|guess|wrong|mistake)\b"
)


def sentences(step):
    return [own for own in cut(step) if isinstance(own, Sentence)]


def held(text):
    return Counter(HELD.findall(text.replace("n't", " not").replace("ca not", "cannot")))


@cache
def scripts():
    """Of every domain in its own voice, and of the voices of one move a step."""
    older = {"domains": ["logic", "word_problem", "algebra"], "voices": ["plain", "conversational"]}
    pairs = synth.Generator(seed=5, steps="3:5")[: 3 * len(DOMAINS)]
    return [Script(pair) for pair in (*pairs, *synth.Generator(seed=5, steps=3, **older)[:12])]


# Each group says one thing, and no two groups say the same.
MEANINGS = [
    [
        "Since Ana rows, Ben swims.",
        "Ana rows, so Ben swims.",
        "We know that Ana rows. Therefore, Ben swims.",
        "Recall that Ana rows, which means that Ben swims.",
        "Given that Ana rows, we can conclude that Ben swims.",
        "Note that Ana rows; hence Ben swims.",
        "Ben swims, because Ana rows.",
    ],
    ["Since Ben swims, Ana rows.", "Ana rows because Ben swims."],
    ["If Ana rows, Ben swims."],
    ["Ana rows, and Ben swims.", "We know that Ana rows, and Ben swims."],
    ["So Ana rows, which means that Ben swims.", "It follows that Ana rows. Thus, Ben swims."],
    [
        "Since Ana rows, rule 1 tells us that Ben swims.",
        "Ana rows, so by rule 1, Ben swims.",
        "Ana rows. Therefore, according to rule 1, we find that Ben swims.",
        "By rule 1, Ben swims, because Ana rows.",
    ],
    ["By rule 1, Ana rows, so Ben swims.", "Rule 1 shows that Ana rows. Hence Ben swims."],
    ["Ana does not row because Ben swims."],
    ["Since Ben swims, Ana does not row.", "Ben swims, so Ana doesn't row."],
    ["We have P.", "Note that P."],
    ["So P.", "This means P.", "We conclude that P.", "This gives P.", "So we get: P."],
    [
        "Since Ana has X, we add Y: P.",
        "Ana has X, so adding Y gives P.",
        "Because Ana has X, we can add Y to get P.",
        "Ana has X. Therefore, we add Y, which yields P.",
    ],
    ["Divide both sides by X: P.", "If we divide each side by X, we end up with P."],
    ["The area is: P.", "Calculating the area gives P.", "We find the area: P."],
    ["The area is X.", "The area comes out to X."],
    ["We find the area: X."],
    ["Next, we find how many figs Ana sold.", "Let's work out the number of figs Ana sold."],
    ["To find X, we factor Y.", "We factor Y to determine X.", "To get X, let's factor Y."],
    ["To find Y, we factor X."],
    ["The final answer is X.", "Thus, our answer is X.", "The answer is therefore X."],
]


def test_words_may_change_but_not_what_follows_from_what():
    for ours, theirs in product(MEANINGS, repeat=2):
        for original, rewrite in product(ours, theirs):
            assert (difference(original, rewrite) is None) == (ours is theirs), (original, rewrite)


def test_the_examples_that_a_model_is_shown_pass_whole():
    for original, rewrite in EXAMPLES:
        assert judge(original, rewrite) == (ACCEPTED, rewrite)


def test_seeded_edits_that_change_the_meaning_are_refused_and_never_salvaged():
    """They are made both to what the templates write and to its paraphrases."""
    rng, tried, missed = Random(0), Counter(), []
    lines = sorted({line.shown for script in scripts() for line in script.lines})
    texts = [(line, rng.choice([line, edits.harmless(line, rng)])) for line in lines]
    texts += [(group[0], own) for group in (*EXAMPLES, *MEANINGS) for own in group]
    # An edit of a text that is refused anyway would prove nothing.
    sound = [own for own in texts if not difference(*own)]
    for original, text in sound:
        for kind, edited in edits.harmful(text, rng):
            tried[kind] += 1
            if not difference(original, edited):
                missed.append((kind, original, edited))
            elif tried[kind] % 3 == 0:
                _, kept = judge(original, edited)
                assert not difference(original, kept) and held(kept) == held(original), edited
    print(f"refused {tried.total() - len(missed)} of {tried.total()} edits of {len(sound)} lines")
    assert len(sound) > 0.95 * len(texts) and min(tried[kind] for kind in edits.HARMFUL) > 50
    assert not missed, "\n".join(map(str, missed))


@pytest.mark.parametrize(
    ("original", "rewrite", "reason"),
    [
        ("Ana has X, so: P.", "Given that Ana has X, we add: P.", "content"),
        ("We subtract X from Y: P.", "We subtract Y from X: P.", "direction"),
        ("We add X: P.", "We add X, because P.", "direction"),
        ("We add X: P.", "We add X to find P.", "content"),
        ("We add X: P.", "Finally, we add X to get P.", "content"),
        ("We add X: P.", "We start by adding X to get P.", "content"),
        ("Adding X gives P.", "Adding X should give P.", "content"),
        ("Adding X gives P.", "Adding Y gives P.", "calculation"),
        ("The expression becomes: X.", "This simplifies to X.", "content"),
        ("The expression becomes: X.", "The answer is X.", "content"),
        ("The expression becomes: X.", "It follows that X.", "unreadable"),
        ("We are given: P.", "We get P.", "direction"),
        ("So P.", "In other words, P.", "content"),
        ("So P.", "We need to show that P.", "content"),
        ("So P.", "So P?", "unreadable"),
        ("So P.", "So P →.", "content"),
        ("So Ana rows.", "Since Ana rows.", "direction"),
        ("Ana rows.", "We have shown that Ana rows.", "content"),
        ("The area is P.", "The area is at most P.", "content"),
        ("P, so Q.", "Since P, Q.", "unreadable"),
        ("Ana rows, so Ben swims.", "Ana rows, then we conclude that Ben swims.", "unreadable"),
        ("Answer: X.", "We can conclude that answer: X.", "unreadable"),
        (
            "The order in which we pick matters.",
            "The order in which we picking matters.",
            "unreadable",
        ),
        ("We add X and then divide.", "We add X and then, divide.", "unreadable"),
        ("Substituting the values gives P.", "Plugging the values gives P.", "unreadable"),
        ("We write the expression anew.", "We express the expression anew.", "unreadable"),
        ("We need to find X, so let's add.", "Let's find X, so let's add.", "unreadable"),
        ("With P, we get Q.", "P, we get Q.", "unreadable"),
        ("P, so by rule 1, Ana rows.", "Since P, rule 1, Ana rows.", "unreadable"),
        ("To find X, we add Y.", "We know that to find X, we add Y.", "unreadable"),
        ("Adding X, we get P.", "We find that adding X, we get P.", "unreadable"),
        ("As X grows, Y falls.", "X grows, so Y falls.", "content"),
        ("If we choose Ana, there are X ways.", "We choose Ana, there are X ways.", "content"),
        ("By rule 1, Ana rows.", "Rule 1 states that Ana rows.", "content"),
        ("By rule 1, Ana rows.", "By rule 2, Ana rows.", "citation"),
        ("By rule 1, Ana rows.", "By premise 1, Ana rows.", "citation"),
        ("By rule 1, Ana rows.", "Therefore, by rule 1, Ana rows.", "direction"),
        ("So Ana can row.", "Thus Ana cannot row.", "polarity"),
        ("So Ana can row.", "Thus Ana rows.", "content"),
        ("So Ana rows or swims, and sings.", "Thus Ana rows, or swims and sings.", "direction"),
        ("So Ana sold X more than Ben.", "Thus Ben sold X more than Ana.", "direction"),
        ("So Ana sold X more than Ben.", "Thus she sold X more than Ben.", "content"),
        ("We add X, then divide by Y: P.", "We add X, after dividing by Y: P.", "content"),
        ("We add X, but first we divide by Y.", "We add X, but then we divide by Y.", "content"),
        ("Dividing X by Y leaves Z.", "We divide X by Y to get Z.", "content"),
        ("We can take X boxes.", "We must take X boxes.", "content"),
        ("We move the remaining terms.", "We move the left terms.", "content"),
        ("The path adds X on each side.", "The path adds X on both sides.", "content"),
        ("Initially, Ana has X figs.", "Now, Ana has X figs.", "content"),
        ("Given that it is red, the chance is X.", "It is red, so the chance is X.", "content"),
        ("As X approaches Y, we have P.", "X approaches Y, so P.", "content"),
        ("X and Y are factors of Z.", "X and Y are the factors of Z.", "content"),
        ("Ana sings, so Ben never rows.", "Ben never rows because Ana sings.", "direction"),
        ("We find the radius, so P.", "We know the radius, so P.", "content"),
    ],
)
def test_a_rewrite_that_says_something_else_is_refused(original, rewrite, reason):
    assert difference(original, rewrite) == reason


@pytest.mark.parametrize(
    ("original", "rewrite", "kept"),
    [
        ("So Ana does not row.", "Hence Ana does row.", "Hence Ana does not row."),
        (
            "Ana sewed X more bags than Ben did, so we subtract: P.",
            "Since Ana made Y fewer bags than Ben, subtracting gives P.",
            "Since Ana sewed X more bags than Ben, subtracting gives P.",
        ),
        ("Subtracting X gives: P.", "Finally, we subtract X to get P.", "We subtract X to get P."),
        ("So Ana rows.", "Hence Ana rows, which is wrong.", "Hence Ana rows."),
        ("So P.", "This gives us the length of the side, P.", "This gives us P."),
        (
            "To get X, we count the paths.",
            "To find X, we count all ways.",
            "To find X, we count the paths.",
        ),
        (
            "These arcs are equal, so their sum is P.",
            "Since the arcs are equal, the sum of both comes to P.",
            "Since these arcs are equal, their sum comes to P.",
        ),
        # Its first word may be a name.
        ("Mark has X, so P.", "Since he has X, we get P.", "Mark has X, so P."),
        # Half of a new build would be no sentence.
        (
            "Multiplying both sides by X, we get: P.",
            "If we multiply each side by X, the equation becomes P.",
            "Multiplying each side by X, we get: P.",
        ),
        ("The digits give: P.", "From the digits, we get P.", "The digits give: P."),
        ("Rule 1 shows that P.", "It follows from rule 1 that P.", "Rule 1 shows that P."),
        ("We use the fact that P.", "Note that it is a fact that P.", "We use the fact that P."),
        ("Adding X gives P feet.", "We add X to get P feet.", "Adding X gives P feet."),
        ("So X is for each of us.", "Thus X is for every one.", "Thus X is for each of us."),
        ("By rule 1, Ana rows.", "Rule 1 states that Ana rows.", "By rule 1, Ana rows."),
        ("So Ana rows.", "Hence the moon is made of cheese.", "So Ana rows."),
    ],
)
def test_what_is_sound_in_a_rewrite_is_kept_and_the_rest_put_back(original, rewrite, kept):
    assert judge(original, rewrite)[1] == kept


def test_a_later_rewrite_adds_to_an_earlier_one():
    original, earlier = "So Ana needs X figs.", "Hence Ana needs X figs."
    assert judge(original, "Ana requires X more figs.", earlier) == (
        ACCEPTED,
        "Hence Ana requires X figs.",
    )
    assert judge(original, "Ana needs X more figs.", earlier) == ("content", earlier)


@pytest.mark.parametrize(
    ("rewrite", "reason"),
    [("", "missing"), ("So, P.", "unchanged"), ("P. " * 40, "too_wordy"), ("No.", "calculation")],
)
def test_a_line_of_which_nothing_is_kept_has_a_reason(rewrite, reason):
    assert judge("So P.", rewrite)[0] == reason


@pytest.mark.parametrize(
    ("step", "shown", "rewrite", "reworded"),
    [
        (
            "Given that Ana sold 9 figs, we have:\n$$9 - 2 = 7$$",
            "Given that Ana sold X figs, we have: P.",
            "Ana sold X figs. Therefore, P.",
            "Ana sold 9 figs. Therefore,\n$$9 - 2 = 7$$",
        ),
        (
            "### Step 2: Add\nAna earned $12.50 more, so:\n\\[\n\\$20 + \\$12.50 = \\$32.50\n\\]",
            "Ana earned X more, so: P.",
            "Because Ana earned X more, we get P.",
            "Because Ana earned $12.50 more, we get:\n\\[\n\\$20 + \\$12.50 = \\$32.50\n\\]",
        ),
        (
            r"1. **Solve:** Subtract \(3\) from both sides: \(x = 5\).",
            "Subtract X from both sides: P.",
            "Subtracting X from each side leaves us with P.",
            r"Subtracting \(3\) from each side leaves us with \(x = 5\).",
        ),
        (
            "Since Li does not row (fact 2), clue 14 tells us that he swims.",
            "Since Li does not row (fact 2), clue 14 tells us that he swims.",
            "Li doesn't row (fact 2), so by clue 14, he swims.",
            "Li doesn't row (fact 2), so by clue 14, he swims.",
        ),
    ],
)
def test_what_is_hidden_comes_back_as_it_was(step, shown, rewrite, reworded):
    (sentence,) = sentences(step)
    assert sentence.shown == shown
    assert sentence.filled(judge(shown, rewrite)[1]) == reworded


def test_a_displayed_formula_stays_at_the_end_of_its_sentence():
    (sentence,) = sentences("Since Ana rows, we get:\n$$1 + 1 = 2$$")
    assert sentence.filled("P, because Ana rows.") == sentence.text


@pytest.mark.parametrize(
    "step",
    [
        "",
        "x = 3",
        "Is x = 3?",
        "### Step 1: Find how many figs Ana sold",
        'Ana wrote "it rains, so it pours" on the wall.',
        "So *Ana* rows.",
        "So Mr. Li rows.",
    ],
)
def test_a_sentence_that_could_be_misread_is_not_shown(step):
    assert list(cut(step)) == [step]


def test_a_line_holds_no_number_and_filled_it_gives_the_step_again():
    assert all(script.lines for script in scripts())
    for script in scripts():
        same = {line: line.shown for line in script.lines}
        assert script.reworded(same, "template") == script.pair
        for line in script.lines:
            uncited = re.sub(r"(?i)(rule|premise|clue|fact|step|part)s? \d+", "", line.shown)
            assert not re.search(r"[=\\$]|\b\d+\b", uncited), line


def test_the_twins_are_treated_alike_whichever_is_the_wrong_one():
    rng = Random(0)
    for script in scripts():
        pair = script.pair
        swapped = Script(Pair(replace(pair.corrupted, first_error=-1), pair.correct))
        assert swapped.lines == script.lines
        rewrites = {
            own: judge(own.shown, edits.harmless(own.shown, rng))[1] for own in script.lines
        }
        new, error = script.reworded(rewrites, "m"), pair.corrupted.first_error
        assert swapped.reworded(rewrites, "m").correct.completions == new.corrupted.completions
        assert new.correct.completions[:error] == new.corrupted.completions[:error]
        for before, after in zip(steps_of(pair), steps_of(new), strict=True):
            assert held(before) == held(after)
            assert before.count("\n") == after.count("\n")


@quick
@given(data=st.data())
def test_any_jumble_of_known_words_comes_back_with_its_meaning(data):
    original, rewrite = data.draw(st.sampled_from(EXAMPLES))
    words = rewrite.split()
    extras = st.sampled_from([*words, *"()=?.,:٣→~§PXM", "rule 1", "adding", "\\(", "9" * 99])
    for _ in range(data.draw(st.integers(1, 4))):
        place, size = data.draw(st.integers(0, len(words))), data.draw(st.integers(0, 3))
        words[place : place + size] = data.draw(st.lists(extras, max_size=3))
    verdict, kept = judge(original, " ".join(words))
    assert verdict.isidentifier() and not difference(original, kept)
    assert "".join(getattr(own, "text", own) for own in cut(" ".join(words))) == " ".join(words)


def test_changed_words_are_counted_in_the_longer_text():
    assert words_changed("Ana sold 3 figs.", "We know that Ana sold 3 figs.") == (3, 6)
    assert words_changed(r"So \(x \times y\).", r"Thus, \(x \times y\).") == (1, 1)
