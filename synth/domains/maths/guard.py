"""Whether a rewritten step still names its action, and arrives at its formulas in their order."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from synth.domains.maths.steps import Step, word_action
from synth.domains.wording.english import gerund
from synth.domains.wording.patterns import (
    PRIVATE_USE,
    Mark,
    Marks,
    find,
    fits,
    places,
    split,
    without,
)
from synth.domains.wording.phrasebook import Phrasebook, Slot, every_way
from synth.domains.wording.reading import BaseGuard, Lexicon, hidden, phrase, refuse, require
from synth.formulas.prose import stretches
from synth.templates import BUILT_IN

_WE = r"(we|i) (can |will )?(now |then )?"
_LEXICON = Lexicon(
    [
        (
            "glue",
            r"(the|our|my) (next )?(thing|step|move)( to do)?( at this point| here| now)? is"
            r"|it remains|what we do (now|next) is|at (this (point|stage)|the moment)|up to now"
            r"|what( (should|do) i do| comes| is (the|my|our))?( here| now| next)+( move| step)? \?"
            r"|once (that|this) is done|(that|this) done|after (that|this)(?= ,)|upon|(we|i) should"
            r"|(let (me|us) )?(write|writing|written) ((that|this|it) )?out"
            r"|((once|when|if) (we|i) put|(after )?(putting|substituting)) (that|this|it) back"
            r"|(start|begin|continue|proceed)(?= by)|doing (so|this|that)",
        ),
        ("refused", r"follows(?! that)"),
        ("becomes", r"becomes?|turns? into|(simplifies|reduces) to"),
        ("means", r"(turns|changes) (it|this|that) (in)?to|what remains is"),
        (
            "means",
            r"(end|ends|ending) up with|(are|am) (now |then )?left with"
            r"|(leaves?|leaving)( (us|me)( with)?)?"
            r"|(arrive|arrives|arriving) at|(results?|resulting) in|the result is|produc(es|ing)"
            r"|obtain(s|ed|ing)?|get|gets|getting|reach|find|see",
        ),
        ("we_have", rf"{_WE}(have(?! to)|know)|recall|note"),
        (
            "from",
            r"(start|starting|begin|beginning) (from|with)|from(?! (this|that|there|here))|take",
        ),
        ("from", r"(look|looking) at(?! (this|that|it))"),
        ("by", r"by|after|(if|when|once) (i|we)"),
        ("glue", r"(equation|inequality|expression)(?= [\ue000-\uf8ff])"),
    ],
    "action formula",
)
_PLAIN_VOICES = ["terse", "plain", "conversational", "numbered"]
_OTHER_WORDS = (
    ("both sides", "each side"),
    ("brackets", "parentheses"),
    ("parentheses", "brackets"),
    ("do the", "carry out the"),
    ("do the", "perform the"),
    ("use", "apply"),
    ("with", ", with"),
    *[(old, new) for old in ("work out", "evaluate") for new in ("compute", "calculate", "find")],
)


class Actions(BaseGuard):
    """The one guard of a domain. It knows every way in which the templates name an action."""

    def __init__(self, domain: str, slots: Mapping[str, Slot]) -> None:
        self._file, self._slots = BUILT_IN / domain / "actions.j2", slots

    @cached_property
    def _phrasebook(self) -> Phrasebook:
        return Phrasebook([self._file], self._slots, reserved=False)

    def locks(self, step: str) -> dict[str, str]:
        """A model that sees a wrong formula mends it, and a small one garbles a right one."""
        spans = list(dict.fromkeys([step[slice(*found.outer)] for found in stretches(step)]))
        longest = sorted(spans, key=len, reverse=True)[:3]
        return hidden(span for span in spans if span in longest and " " in span)

    def check_step(self, step: Step, index: int, original: str, rewrite: str) -> None:
        require(not re.search("[\ue000-\uf8ff]", rewrite), "unknown_word")
        letters: dict[str, str] = {}
        names = [_lettered(name, letters) for name in self._names(step, original)]
        before_text = _lettered(original, letters)
        own: dict[tuple[str, ...], list[Mark]]
        own = {(letter,): [Mark("formula", letter)] for letter in letters.values()}
        own |= {phrase(name): [Mark("action")] for name in names}
        known, after_text = len(letters), _lettered(rewrite, letters)
        require(len(letters) == known, "calculation")
        before, after = (_LEXICON.marks(text, {}, own) for text in (before_text, after_text))
        shown = [[mark.value for mark in own if mark.kind == "formula"] for own in (before, after)]
        require(shown[0] == shown[1], "calculation")
        require(len(places(after, "action")) == len(places(before, "action")), "operation")
        _check_order(without(after, "need_to (?= action)"), has_aside=step.aside is not None)
        require(not after[-1].gap, "commentary", "a closing remark")

    def _names(self, step: Step, original: str) -> Iterator[str]:
        # The voice decides how an operand is printed.
        voices = ["latex"] if r"\(" in original else _PLAIN_VOICES
        said = (every_way(self._phrasebook, partial(word_action, step), own) for own in voices)
        for name in dict.fromkeys(name for names in said for name in names):
            for own in {name, *[name.replace(*words) for words in _OTHER_WORDS]}:
                yield from (own, gerund(own))


def _lettered(text: str, letters: dict[str, str]) -> str:
    """The text with one character for each formula. New formulas are added to `letters`."""
    for _, (start, end) in reversed(stretches(text)):
        letter = letters.setdefault(text[start:end], chr(PRIVATE_USE + len(letters)))
        text = f"{text[:start]} {letter} {text[end:]}"
    return text


def _check_order(marks: Marks, *, has_aside: bool) -> None:
    """The last formula must be arrived at. One before it is worked on, or else a side sum."""
    refuse(marks, "[need_to question but bracket unbracket]", "commentary", "But is it [A]?")
    refuse(marks, "action formula | by (?! action)", "operation", "Add 2 to [A] by [B].")
    *_, link, ending = links = split(marks, "formula")
    require(fits(ending, "(comma? by action)? stop"), "commentary", "a closing remark")
    arrives = find(link, "[means so then becomes colon we_have] [comma colon]? $")
    require(arrives, "direction", "the result is not drawn")
    refuse(link, "because | from", "direction", "Add 2, because we have [A].")
    if len(links) == 2:
        refuse(link, "becomes .* action", "direction", "It becomes, after adding 2: [A].")
    elif has_aside:
        refuse(link, "action | ^ becomes", "direction", "[A] becomes [B].")
        refuse(links[0], "action [^stop]* because", "direction", "Add 2, because [A], so [B].")
    else:
        if not fits(link, "becomes"):
            refuse(links[0], "action", "direction", "Adding 2 gives [A], so [B].")
        refuse(link, "[means becomes] .* action", "direction", "[A] gives, after adding 2: [B].")
