"""Which clause of a step is its conclusion. In the examples, C is to follow from A and B."""

import re
from collections.abc import Sequence

from synth.domains.wording.patterns import Marks, find, find_all, fits, places, split, without
from synth.domains.wording.reading import refuse, require

DENIAL = "[not neither nor nothing decides leaves_open else else_applies so_does_the_rest whether]"
CONNECTIVE = "[if iff only_if who vice_versa either or not_both exactly_one or_both at_least_one]"
_UNDECIDED = "(not decides+ whether | whether not decides)"
_NOTHING_ELSE = "(nothing [else else_applies] | nor decides? else) decides?"
# The ways to say "the rule does not settle whether C, and nothing else does".
_LEFT_OPEN = f"""
    ({_UNDECIDED} | decides whether question not) {_NOTHING_ELSE}
  | (leaves_open whether | whether leaves_open)
        (nothing else_applies | nothing else decides | so_does_the_rest)
  | {_UNDECIDED} or else
  | neither nor else decides whether | whether decides neither nor else
"""
# A verb that only quotes, as in "rule 2 tells us that", draws no conclusion.
_QUOTING = "says | means (?= [we_know comma colon]* rule) | (?<= [reference we_know]) means"
_GIVES_REASON = "because [^stop semicolon rule]* $"
_CITING_WORDS = re.compile(r"by|from|according|to|per|using|under|in|too|as|well")


def refuse_asides(marks: Marks) -> None:
    """Doubts and afterthoughts can be made of harmless words, but they need a place to stand."""
    refuse(marks, "need_to", "commentary", "We need to show that C.")
    if not find(marks, "whether .* [clause else else_applies so_does_the_rest decides] stop $"):
        notes = "[comma bracket unbracket reference given earlier later then]*"
        tail = find(marks, f"(?<= [clause rule]) {notes} stop $")
        words = (word for mark in marks[tail.start() if tail else 0 :] for word in mark.gap)
        require(tail and all(map(_CITING_WORDS.fullmatch, words)), "commentary", "a closing remark")
    for found in find_all(marks, "[^stop question]* question"):
        asked = marks[found.start() : found.end()]
        rhetorical = "what" in asked[0].gap + asked[-1].gap and not find(asked, "clause | rule")
        require(rhetorical or find(asked, "whether"), "commentary", "a question")


def concluded(marks: Marks) -> int:
    """The place of the clause that is said to follow from the others."""
    refuse(marks, DENIAL, "polarity", "It is not that A, so C.")
    refuse(marks, "although | ^ [^clause rule]* but [^stop]* clause", "direction", "Although A, C.")
    *between, after = split(marks, "clause")
    require(len(between) > 1, "content", "nothing is inferred")
    first, *_, last = places(marks, "clause")
    opening, link, *later = links = [without(own, _QUOTING) for own in between]
    afresh = find(link, "[stop semicolon] ([^means]* $ | .* rule) | and | but")
    explained = find(link, "this_is_because [^stop semicolon rule]* $")
    explained = explained or (None if afresh else find(link, _GIVES_REASON))
    if explained and not find(opening, _GIVES_REASON):
        for own in (opening, *later, after):
            refuse(own, "this_is_because", "direction", "C, as A. This is because B.")
        _check_conclusion_first(between[0], later)
        return first
    refuse(marks, "this_is_because", "direction", "A. This is because B. So C.")
    _check_facts_first(links[:-1])
    _check_last_link(between[-1], split(marks[:last], "stop", "semicolon", "question")[-1])
    refuse(links[-1], _GIVES_REASON, "direction", "A and B, because C.")
    goes_on = "(so | because | (?<! reference) means) .* rule | so .* reference"
    refuse(after, goes_on, "direction", "A, so C, and so rule 2 applies.")
    return last


def left_open(marks: Marks) -> int:
    """The place of the clause that is said to be undecided."""
    said = without(marks, f"(?! {DENIAL} | {CONNECTIVE} | question) .")
    asked = find(marks, "whether clause")
    require(fits(said, _LEFT_OPEN) and asked, "polarity", "it is not left open")
    refuse(marks, "(?<! question) not (?! reference? decides)", "polarity", "Not that A, but...")
    refuse(marks, "whether clause comma? [and because but] clause", "content", "whether C and A")
    facts = without(marks, "(?<= whether) clause | (?<= reference) means")
    for pattern, example in {
        "[clause reference rule whether] .* [so means then] comma? clause": "A, so B, but...",
        "clause [^stop semicolon]* because .* [clause whether]": "A, because B, but...",
        "this_is_because": "Nothing decides whether C. This is because A.",
    }.items():
        refuse(facts, pattern, "direction", example)
    assert asked
    return asked.end() - 1


def check_quotation(marks: Marks, conclusion: int) -> None:
    """A quoted rule is neither concluded from a fact nor given as the reason for one."""
    before = find(marks, "clause [^clause]* rule")
    if before and before.start() != conclusion:
        link = marks[before.start() : before.end()]
        refuse(link, "so | (?<! reference) means", "direction", "A, so if A, then C.")
        # "A, and since RULE, C" gives the rule as a reason for C.
        before_a_break = "^ [^stop semicolon and]*" if find(marks, "rule comma clause") else ""
        refuse(link, f"{before_a_break} because", "direction", "A, because if A, then C.")


def _check_conclusion_first(opening: Marks, later_links: Sequence[Marks]) -> None:
    """As in "C, because A and B"."""
    known = "[we_know the_fact given earlier] comma? $"
    refuse(opening, known, "direction", "We are told that C, because A.")
    listed = "[^stop semicolon so means because]* [and but] [^stop semicolon so means]*"
    require(all(fits(link, listed) for link in later_links), "direction", "facts are not listed")


def _check_facts_first(links: Sequence[Marks]) -> None:
    """As in "A and B, so C", or "since A and B, C"."""
    drawn = "[reference rule] .* [so means then] [^rule]* $"
    refuse(links[0], drawn, "direction", "Rule 2 applies, so A. Hence C.")
    for link in links[1:]:
        refuse(link, "so | means | then", "direction", "A, so B, so C.")
        listed = "[stop semicolon and but]" + (" .* because" if find(link, _GIVES_REASON) else "")
        require(find(link, listed), "direction", "facts are not listed")


def _check_last_link(link: Marks, sentence: Marks) -> None:
    """Something must say that the last clause follows: "so", "by rule 3" or an open "since"."""
    refuse(link, "but [^rule]* $", "direction", "A, but C.")
    refuse(link, "(the_fact | (?<! [so means comma]) we_know) $", "direction", "A. We know that C.")
    if not find(link, "so") and not find(sentence, "because"):
        refuse(link, "says $", "direction", "A. Rule 2 says that C.")
    if find(link, "so | means | then"):
        refuse(link, "and [^so means then]* $", "direction", "A, so we use rule 2, and C.")
    elif not find(without(link, "bracket reference unbracket"), "reference"):
        require(find(sentence, "because"), "direction", "nothing is inferred")
        refuse(link, "and [^rule]* $", "direction", "Since A, and C.")
