"""What a model is shown of a step, what the guard must refuse, and what it should let through."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import edits
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth
from synth.core.chains import Pair
from synth.domains.wording.prompt_files import load_prompts
from synth.generation.registry import DOMAINS
from synth.generation.rewording.frames import Sentence, cut, names_in
from synth.generation.rewording.guard import tidied
from synth.generation.rewording.passages import Script, steps_of, words_changed
from synth.generation.rewording.rewriter import judge
from synth.generation.rewording.tally import ACCEPTED

EXAMPLES = load_prompts("common", "reword.jinja").examples


def sentences(step):
    names = names_in(f"with Ana, Ben, Mr. Li.\n{step}")
    return [own for own in cut(step, names) if isinstance(own, Sentence)]


@cache
def scripts():
    """Of every domain in its own voice, and of the voices of one move a step."""
    older = {"domains": ["logic", "word_problem", "algebra"], "voices": ["plain", "conversational"]}
    pairs = synth.Generator(seed=5, steps="3:5")[: 4 * len(DOMAINS)]
    return [Script(pair) for pair in (*pairs, *synth.Generator(seed=5, steps=3, **older)[:12])]


# Each group says one thing, and no two groups say the same.
MEANINGS = [
    [
        "Since P, Q.",
        "P, so Q.",
        "We know that P. Therefore, Q.",
        "Recall that P, which means that Q.",
        "Given that P, we can conclude that Q.",
        "Note that P; hence Q.",
        "Since P, we know that Q.",
        "Given P, we have Q.",
    ],
    ["P, because Q.", "P, since Q.", "We can see that P, as Q."],
    ["Since Q, P.", "Q, so P."],
    ["So P, which means that Q.", "It follows that P. Thus, Q."],
    ["We are told that P, so Q.", "The problem states that P. Hence Q."],
    [
        "Since P, rule 1 tells us that Q.",
        "P, so by rule 1, Q.",
        "Applying rule 1 to the fact that P, we find that Q.",
        "P. By rule 1, this means that Q.",
    ],
    ["By rule 1, P, so Q.", "Rule 1 tells us that P. It follows that Q."],
    ["P.", "Note that P."],
    ["So P.", "This means P.", "We conclude that P."],
    [
        "Since P, we apply M: X.",
        "P, so applying M gives X.",
        "Because P, we can apply M to get X.",
        "P. Therefore, we apply M, which yields X.",
    ],
    ["Since P, we have: X.", "P, which gives X.", "P. Therefore: X."],
    ["P, because X.", "P, since X."],
    ["We have X.", "Note that X."],
    ["This gives X.", "So we get X."],
    ["Next, we find N.", "Let's work out N.", "Now we need to determine N."],
    ["To find N, we apply M: X.", "In order to calculate N, we can apply M to get X."],
    ["We find N, so we apply M: X.", "Let's find N. Thus, applying M gives X."],
]


def test_links_may_change_but_not_what_follows_from_what():
    for ours, theirs in product(MEANINGS, repeat=2):
        for frame, rewrite in product(ours, theirs):
            passes = judge(frame, rewrite) in (ACCEPTED, "unchanged")
            assert passes == (ours is theirs), (frame, rewrite)


def test_the_examples_that_a_model_is_shown_pass():
    for frame, *rewrites in EXAMPLES:
        assert [judge(frame, own) for own in rewrites] == [ACCEPTED] * len(rewrites), frame


def test_seeded_edits_that_change_the_meaning_are_rejected():
    """They are made both to what the templates write and to its paraphrases."""
    rng, tried, missed = Random(0), Counter(), []
    frames = sorted({line.frame for script in scripts() for line in script.lines})
    texts = [(frame, frame) for frame in frames]
    texts += [(frame, edits.harmless(frame, rng)) for frame in frames]
    texts += [(group[0], own) for group in (*EXAMPLES, *MEANINGS) for own in group]
    # An edit of a text that is rejected anyway would prove nothing.
    sound = [own for own in texts if judge(*own) in (ACCEPTED, "unchanged")]
    for frame, text in sound:
        for kind, edited in edits.harmful(text, rng):
            tried[kind] += 1
            if judge(frame, edited) in (ACCEPTED, "unchanged"):
                missed.append((kind, frame, edited))
    print(f"rejected {tried.total() - len(missed)} of {tried.total()} edits of {len(sound)} lines")
    assert len(sound) > 0.95 * len(texts) and min(tried[kind] for kind in edits.HARMFUL) > 50
    assert not missed


@pytest.mark.parametrize(
    ("frame", "rewrite", "reason"),
    [
        ("We know that P, so: X.", "Given that P, we add: X.", "unknown_word"),
        ("Since P, we apply M: X.", "Since P, we get X.", "content"),
        ("We apply M: X.", "We apply M to X.", "unreadable"),
        ("We apply M: X.", "We apply M, because X.", "direction"),
        ("We apply M: X.", "We apply M to find X.", "unreadable"),
        ("We apply M: X.", "Finally, we apply M to get X.", "content"),
        ("We apply M: X.", "We start by applying M to get X.", "content"),
        ("Applying M gives X.", "Since X, we apply M.", "direction"),
        ("Applying M gives X.", "Applying M should give X.", "unknown_word"),
        ("The expression becomes: V.", "This simplifies to V.", "content"),
        ("The expression becomes: V.", "The answer is V.", "unknown_word"),
        ("The expression becomes: V.", "It follows that V.", "unreadable"),
        ("Our starting point is: X.", "We get X.", "direction"),
        ("So P.", "In other words, P.", "content"),
        ("So P.", "We need to show that P.", "unknown_word"),
        ("So P.", "So P?", "unknown_word"),
        ("We find N: X.", "N is X.", "content"),
        ("N is X.", "We know that N is X.", "content"),
        ("N is X.", "X is N.", "unreadable"),
        ("N is X.", "N is at most X.", "unknown_word"),
        ("So P.", "Then P.", "unreadable"),
        ("P.", "Recall that P.", "content"),
        ("P.", "Next, P.", "unreadable"),
        ("Since P, Q.", "Since P, we already know that Q.", "content"),
        ("Since P, Q.", "P, so since Q.", "unreadable"),
        ("Since P, Q.", "Q because P.", "unreadable"),
        ("Since P, Q.", "When P, Q.", "unknown_word"),
        ("X, so Y.", "Since X, Y.", "unreadable"),
        ("P, so Q, so R.", "P, so since Q, R.", "unreadable"),
        ("By rule 1, P.", "Rule 1 states that P.", "content"),
        ("By rule 1, P.", "By rule 2, P.", "citation"),
        ("By rule 1, P.", "By premise 1, P.", "citation"),
        ("By rule 1, P.", "Therefore, by rule 1, P.", "direction"),
        ("Next, we find N.", "Next, we get N.", "unknown_word"),
        ("Next, we find N.", "We already know N.", "unknown_word"),
        ("So P.", "Thus P. " + "Thus P. " * 20, "too_wordy"),
        ("So P.", "So, P.", "unchanged"),
        ("We apply M: X.", "We use M: X.", "unchanged"),
        ("So P.", "So recall that P.", "unreadable"),
        ("So P.", "", "missing"),
    ],
)
def test_a_rewrite_that_says_something_else_is_refused(frame, rewrite, reason):
    assert judge(frame, rewrite) == reason


@pytest.mark.parametrize(
    ("step", "rewrite", "reworded"),
    [
        (
            "The gym is not on floor 2, so Ana is on floor 1, 3 or 4.",
            "Since P, it follows that Q.",
            "Since the gym is not on floor 2, it follows that Ana is on floor 1, 3 or 4.",
        ),
        (
            "Since x = 3, bell 2 rings at 7:00.",
            "X, so P",
            "x = 3, so bell 2 rings at 7:00.",
        ),
        (
            "Given that Ana, Ben, and Cy sold 9 figs, we have:\n$$9 - 2 = 7$$",
            "P. Therefore, X.",
            "Ana, Ben, and Cy sold 9 figs. Therefore,\n$$9 - 2 = 7$$",
        ),
        (
            "Ana earned $12.50 more than Ben. Therefore:\n\\[\n\\$20 + \\$12.50 = \\$32.50\n\\]",
            "Because P, We get X.",
            "Because Ana earned $12.50 more than Ben, we get:"
            "\n\\[\n\\$20 + \\$12.50 = \\$32.50\n\\]",
        ),
        (
            r"Subtract \(3\) from both sides: \(x = 5\).",
            "Applying M leaves us with X.",
            r"Subtracting \(3\) from both sides leaves us with \(x = 5\).",
        ),
        (
            "After multiplying out $2(x + 1)$, we have: $2x + 2 = 8$.",
            "Now we carry out M to get X.",
            "Now we multiply out $2(x + 1)$ to get $2x + 2 = 8$.",
        ),
        (
            "Since Ana does not row (fact 2), clue 14 tells us that she swims.",
            "P. Rule 1 implies that Q.",
            None,
        ),
        (
            "Since Ana does not row (fact 2), clue 14 tells us that she swims.",
            "P. By rule 1, this means that Q.",
            "Ana does not row (fact 2). By clue 14, this means that she swims.",
        ),
        ("Adding 3, 4 and 5 gives 12.", "We apply M to get V.", "We add 3, 4 and 5 to get 12."),
        (
            "The volume of the box is:\n$$3 \\cdot 4 = 12$$",
            "Calculating N gives X.",
            "Calculating the volume of the box gives:\n$$3 \\cdot 4 = 12$$",
        ),
        (
            "The Pythagorean theorem gives $c = 5$.",
            "By rule 1, we have X.",
            "By the Pythagorean theorem, we have $c = 5$.",
        ),
        (
            "Ana has 2 more than twice as many, so we subtract and then divide: (8 - 2) / 2 = 3.",
            "Because P, S.",
            "Because Ana has 2 more than twice as many, we subtract and then divide: "
            "(8 - 2) / 2 = 3.",
        ),
        (
            "Ana is 9, so Ben is 8.",
            "Given P, we get Q.",
            "Given that Ana is 9, we get that Ben is 8.",
        ),
        ("Ana is 9, so x = 8.", "From P, we get X.", "From the fact that Ana is 9, we get x = 8."),
        ("Mr. Li is 9, so Ben is 8.", "Since P, Q.", None),
    ],
)
def test_what_is_hidden_comes_back_as_it_was(step, rewrite, reworded):
    found = [own for own in sentences(step) if judge(own.frame, rewrite) == ACCEPTED]
    assert [own.filled(rewrite) for own in found] == ([reworded] if reworded else [])


@pytest.mark.parametrize(
    "step",
    [
        "",
        "x = 3",
        "Is x = 3?",
        "### Step 1: Find how many figs Ana sold",
        "Since noon, 3 hours have passed.",
        "Since the last bell, the hand points at 4.",
        "Since Ana left home, 3 hours have passed.",
        "As x grows, y falls.",
        "Ana is tall, and so is Ben.",
        "Ana adds 3, so that x = 5.",
        "Since x = 1, y = 2, z = 3.",
        "If x = 1, y = 2, so z = 3.",
        "Ana says that Ben lies, so Ben is a knave.",
        'Ana wrote "it rains, so it pours" on the wall.',
        "We know the radius, so the area is 9.",
        "Subtracting a number is the same as adding its opposite.",
        "Expand and simplify: x = 5.",
        "We divide by 8 and round down, which gives 5.",
        "Draw the diagonal, so the square has two halves.",
        "Suppose x = 1. Since y = 2, z is 3.",
        "Now the lamp is on.",
        "The final answer is $x = 5$.",
        "The sum doubles and the product is $2 + 3 = 5$.",
        "The radius is $5$.",
    ],
)
def test_a_sentence_that_could_be_misread_is_not_cut(step):
    assert sentences(step) == []
    assert "".join(getattr(own, "text", own) for own in cut(step, {"Ana", "Ben"})) == step


@pytest.mark.parametrize(
    ("frame", "written", "kept"),
    [
        ("Apply M: X.", "Finally, we apply M again to get X.", "We apply M to get X."),
        ("Apply M: X.", "First, applying M gives X.", "Applying M gives X."),
        ("The last step is to find N.", "Finally, we find N.", "Finally, we find N."),
        ("Since P, Q.", "Indeed, because P, Q.", "Because P, Q."),
        ("P, so Q.", "Since P is true, Q holds as well.", "Since P, Q."),
        ("So P.", "Thus, P is true only then.", "Thus, P is true only then."),
        ("N is X.", "Therefore, N equals X.", "N equals X."),
        ("Apply M: X.", "We apply M, X.", "We apply M: X."),
        ("So P.", "So again P.", "So again P."),
    ],
)
def test_what_a_model_adds_for_want_of_the_content_is_left_out(frame, written, kept):
    assert tidied(frame, written) == kept


def test_a_frame_holds_nothing_of_its_step_and_filled_it_gives_the_step_again():
    assert sum(bool(script.lines) for script in scripts()) > 0.9 * len(scripts())
    for script in scripts():
        assert (
            script.reworded({line: line.frame for line in script.lines}, "template") == script.pair
        )
        for line in script.lines:
            assert re.fullmatch(r"(?:[A-Za-z',:;. ]|(?<=ule )[12])+", line.frame)


def test_the_twins_are_treated_alike_whichever_is_the_wrong_one():
    rng = Random(0)
    for script in scripts():
        pair = script.pair
        swapped = Script(Pair(replace(pair.corrupted, first_error=-1), pair.correct))
        assert swapped.lines == script.lines
        rewrites = {line: edits.harmless(line.frame, rng) for line in script.lines}
        rewrites = {
            line: own for line, own in rewrites.items() if judge(line.frame, own) == ACCEPTED
        }
        new, error = script.reworded(rewrites, "m"), pair.corrupted.first_error
        assert swapped.reworded(rewrites, "m").correct.completions == new.corrupted.completions
        assert new.correct.completions[:error] == new.corrupted.completions[:error]
        for before, after in zip(steps_of(pair), steps_of(new), strict=True):
            kept = r"\d+|\\[a-z]+|\b(?:not|cannot|no|more|fewer|less|or|if|only|every|some)\b"
            assert re.findall(kept, before.lower()) == re.findall(kept, after.lower()) or (
                sorted(re.findall(kept, before.lower())) == sorted(re.findall(kept, after.lower()))
                and "to the fact that" in before
            )
            assert before.count("\n") == after.count("\n")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(data=st.data())
def test_any_jumble_of_known_words_gets_a_judge(data):
    frame, *rewrites = data.draw(st.sampled_from(EXAMPLES))
    words = data.draw(st.sampled_from(rewrites)).split()
    extras = st.sampled_from([*words, *"()=?.,:٣PXM", "rule 1", "applying", "\\(", "9" * 99])
    for _ in range(data.draw(st.integers(1, 4))):
        place, size = data.draw(st.integers(0, len(words))), data.draw(st.integers(0, 3))
        words[place : place + size] = data.draw(st.lists(extras, max_size=3))
    assert judge(frame, " ".join(words)).isidentifier()
    assert "".join(getattr(own, "text", own) for own in cut(" ".join(words), ())) == " ".join(words)


def test_changed_words_are_counted_in_the_longer_text():
    assert words_changed("Ana sold 3 figs.", "We know that Ana sold 3 figs.") == (3, 6)
    assert words_changed(r"So \(x \times y\).", r"Thus, \(x \times y\).") == (1, 1)
