"""Whether a rewritten step still names its action, and arrives at its formulas in their order.

The marks, beside those of `synth.wording.reading`: T the action, L a formula, V becomes, h we have,
< from or starting with, > by, after or when we.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from synth.domains.maths.steps import Step, word_action
from synth.verifiers.notation import formulas
from synth.wording.english import gerund
from synth.wording.library import BUILT_IN
from synth.wording.phrasebook import Phrasebook, Slot, every_way
from synth.wording.reading import (
    GLUE,
    MEANS,
    REFUSED,
    Lexicon,
    Mark,
    Unfaithful,
    kinds,
    phrase,
    require,
)

_ACTION, _FORMULA = "T", "L"
_STAND_INS = ("[A]", "[B]", "[C]")
_PRIVATE_USE = 0xE000
_WE = r"(we|i) (can |will )?(now |then )?"
_LEXICON = Lexicon(
    [
        (
            GLUE,
            r"(the|our|my) (next )?(thing|step|move)( to do)?( at this point| here| now)? is"
            r"|it remains|what we do (now|next) is|at (this (point|stage)|the moment)|up to now"
            r"|what( (should|do) i do| comes| is (the|my|our))?( here| now| next)+( move| step)? \?"
            r"|once (that|this) is done|(that|this) done|after (that|this)(?= ,)|upon|(we|i) should"
            r"|(let (me|us) )?(write|writing|written) ((that|this|it) )?out"
            r"|((once|when|if) (we|i) put|(after )?(putting|substituting)) (that|this|it) back"
            r"|(start|begin|continue|proceed)(?= by)|doing (so|this|that)",
        ),
        (REFUSED, r"follows(?! that)"),
        ("V", r"becomes?|turns? into|(simplifies|reduces) to"),
        (MEANS, r"(turns|changes) (it|this|that) (in)?to|what remains is"),
        (
            MEANS,
            r"(end|ends|ending) up with|(are|am) (now |then )?left with"
            r"|(leaves?|leaving)( (us|me)( with)?)?"
            r"|(arrive|arrives|arriving) at|(results?|resulting) in|the result is|produc(es|ing)"
            r"|obtain(s|ed|ing)?|get|gets|getting|reach|find|see",
        ),
        ("h", rf"{_WE}(have(?! to)|know)|recall|note"),
        ("<", r"(start|starting|begin|beginning) (from|with)|from(?! (this|that|there|here))|take"),
        ("<", r"(look|looking) at(?! (this|that|it))"),
        (">", r"by|after|(if|when|once) (i|we)"),
        (GLUE, r"(equation|inequality|expression)(?= [\ue000-\uf8ff])"),
    ]
)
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


class Actions:
    """Makes the guards of a domain, which know every way in which its templates name an action."""

    def __init__(self, domain: str, slots: Mapping[str, Slot]) -> None:
        self._file, self._slots = BUILT_IN / domain / "actions.j2", slots

    @cached_property
    def _phrasebook(self) -> Phrasebook:
        return Phrasebook([self._file], self._slots, reserved=False)

    def guard(self, problem: object) -> "Guard":
        return Guard(self._phrasebook)


class Guard:
    def __init__(self, phrasebook: Phrasebook) -> None:
        self._phrasebook = phrasebook

    def check_statement(self, original: str, rewrite: str) -> None:
        raise Unfaithful("unreadable", "the problem keeps its words")

    def locks(self, step: str) -> dict[str, str]:
        """A model that sees a wrong formula mends it, and a small one garbles a right one."""
        spans = list(dict.fromkeys([found[0] for found in formulas(step)]))
        longest = sorted(spans, key=len, reverse=True)[: len(_STAND_INS)]
        hidden = [span for span in spans if span in longest and " " in span]
        return dict(sorted(zip(hidden, _STAND_INS, strict=False), key=lambda lock: -len(lock[0])))

    def check_step(self, step: Step, index: int, original: str, rewrite: str) -> None:
        require(not re.search("[\ue000-\uf8ff]", rewrite), "unknown_word")
        letters: dict[str, str] = {}
        names = [_lettered(name, letters) for name in self._names(step, original)]
        before_text = _lettered(original, letters)
        own: dict[tuple[str, ...], list[Mark]]
        own = {(letter,): [Mark(_FORMULA, letter)] for letter in letters.values()}
        own |= {phrase(name): [Mark(_ACTION)] for name in names}
        known, after_text = len(letters), _lettered(rewrite, letters)
        require(len(letters) == known, "calculation")
        before, after = (_LEXICON.marks(text, {}, own) for text in (before_text, after_text))
        shown = [[mark.value for mark in own if mark.kind == _FORMULA] for own in (before, after)]
        require(shown[0] == shown[1], "calculation")
        code = kinds(after)
        require(code.count(_ACTION) == kinds(before).count(_ACTION), "operation")
        _check_order(code, has_aside=step.aside is not None)
        require(not after[-1].gap, "commentary", "a closing remark")

    def _names(self, step: Step, original: str) -> Iterator[str]:
        # The voice decides how an operand is printed.
        voices = (
            ["latex"] if r"\(" in original else ["terse", "plain", "conversational", "numbered"]
        )
        said = (every_way(self._phrasebook, partial(word_action, step), own) for own in voices)
        for name in dict.fromkeys(name for names in said for name in names):
            for own in {name, *[name.replace(*words) for words in _OTHER_WORDS]}:
                yield from (own, gerund(own))


def _lettered(text: str, letters: dict[str, str]) -> str:
    """The text with one character for each formula. New formulas are added to `letters`."""
    for found in reversed(formulas(text)):
        letter = letters.setdefault(found[0], chr(_PRIVATE_USE + len(letters)))
        text = f"{text[: found.start()]} {letter} {text[found.end() :]}"
    return text


def _check_order(code: str, *, has_aside: bool) -> None:
    """The last formula must be arrived at. One before it is worked on, or else a side sum."""
    code = code.replace("!T", "T")
    require(not re.search(r"[!?c()]", code), "commentary")
    require(not re.search(r"TL|>(?!T)", code), "operation", "a formula is made an operand")
    *_, link, ending = links = code.split(_FORMULA)
    require(re.fullmatch(r"(,?>T)?\.", ending), "commentary", "a closing remark")
    arrives = re.search(r"[msnV:h][,:]?$", link)
    require(arrives and not re.search("b[^T]*$", link), "direction", "the result is not drawn")
    if len(links) == 2:
        require(not re.search("b|<|V.*T", link), "direction")
    elif has_aside:
        require(not re.search("[b<T]|^V", link), "direction")
        require(not re.search("T[^.]*b", links[0]), "direction")
    else:
        worked_on = "T" not in links[0] or link == "V"
        require(worked_on and not re.search("[b<]", link), "direction", "the start is a result")
        require("T" not in link or not re.search("[mV].*T", link), "direction")
