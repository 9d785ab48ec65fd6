"""Works a solution through from a fault, and rewrites its text as far as that can be done."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from synth.formulas.links import Link, find_links
from synth.formulas.numerals import Exact, magnitude
from synth.formulas.printing import written
from synth.formulas.tree import Formula, Operation, Span, number
from synth.formulas.values import evaluate
from synth.solutions.injection.numerals import Numeral
from synth.solutions.injection.reading import Reading, rewritings
from synth.solutions.injection.steps import GAP

Edit = tuple[Span, str]

_UNARY_MINUS = re.compile(r"(?:^|[=({\[$,:]|\bis|####)[ \\]*(-) ?\Z")
_BINARY_SIGN = re.compile(r"[\w)}] ?([-+]) ?\Z")
_OPENS_A_VALUE = re.compile(r"(?:[=(]|\\boxed\{|frac\{|\bis|####)[ $]*\Z")
# Without braces, these take a single digit.
_TAKES_ONE_DIGIT = re.compile(r"(?:frac|binom|sqrt|[\^_]) ?\d?\Z")


class Stuck(Exception):
    """The fault cannot be carried past this place in the text."""

    def __init__(self, place: int) -> None:
        self.place = place


@dataclass(frozen=True)
class Fault:
    """`values` are the numerals that it gives other values, and `edits` its other changes.

    `breaks` is the link that it makes false. A misreading breaks none.
    """

    error_type: str
    values: Mapping[Numeral, Exact]
    breaks: int | None = None
    edits: Sequence[Edit] = ()

    @cached_property
    def start(self) -> int:
        return min(span[0] for span in [*(own.span for own in self.values), *dict(self.edits)])


@dataclass
class Run:
    """The first `length` steps of a chain. A negative value turns the sign before its numeral."""

    reading: Reading
    fault: Fault | None
    length: int
    changed: dict[Numeral, Exact] = field(default_factory=dict)

    @property
    def end(self) -> int:
        return self.reading.steps.starts[self.length]

    @property
    def is_complete(self) -> bool:
        return self.length == len(self.reading.steps)

    @cached_property
    def numerals(self) -> list[Numeral]:
        return [own for own in self.reading.numerals if own.span[0] < self.end]

    def value_of(self, numeral: Numeral) -> Exact:
        return self.changed.get(numeral, numeral.value)

    @cached_property
    def texts(self) -> list[str]:
        steps = self.reading.steps
        starts, text = [self.moved(own) for own in steps.starts], steps.written
        for (start, end), new in reversed(self._edits):
            text = text[:start] + new.replace("-", steps.minus) + text[end:]
        return [text[starts[n] : starts[n + 1] - len(GAP)] for n in range(self.length)]

    def moved(self, place: int) -> int:
        """Where a place of the original text is in this chain's."""
        earlier = (edit for edit in self._edits if edit[0][0] < place)
        return place + sum(len(new) - (end - start) for (start, end), new in earlier)

    def reads_as_meant(self) -> bool:
        """Reads the new text afresh. Only the link that the fault breaks may no longer hold."""
        assert self.fault
        reading, links = self.reading, find_links(GAP.join(self.texts))
        original = [own for own in reading.links if (own.right.span or (0,))[0] < self.end]
        if len(links) != len(original):
            return False
        held = _grounds(reading.links, reading.rewritten_from)
        holds = _grounds(links, rewritings(reading.problem_links, links))
        for place, (old, new) in enumerate(zip(original, links, strict=True)):
            if place == self.fault.breaks:
                is_refuted = new.truth in ("false", "equation") and not holds[place]
                if not (held[place] and is_refuted):
                    return False
            elif (
                holds[place] != held[place]
                or new.truth == "false"
                or (_repeats_itself(new) and not _repeats_itself(old))
            ):
                return False
        return True

    @cached_property
    def _edits(self) -> list[Edit]:
        own = (edit for change in self.changed.items() for edit in edits_for(*change))
        return sorted([*own, *(self.fault.edits if self.fault else ())])


def carried(reading: Reading, fault: Fault, length: int) -> Run:
    """Recomputes every later use in the first `length` steps. Raises `Stuck` where it cannot."""
    run = Run(reading, fault, length, dict(fault.values))
    miscopied = {own.origin for own in fault.values}
    for numeral in run.numerals:
        if numeral.span[0] < fault.start or numeral in fault.values:
            continue
        value: Exact | None = numeral.value
        if any(own in run.changed or own in miscopied for own in numeral.doubts):
            raise Stuck(numeral.span[0])
        if numeral.source in run.changed:
            value = run.changed[numeral.source]
        elif numeral.definition and run.changed.keys() & {*reading.numerals_in(numeral.definition)}:
            value = evaluate(with_values(numeral.definition, reading, run.changed))
            if value in (None, numeral.value):
                raise Stuck(numeral.span[0])
        if value is not None and value != numeral.value:
            run.changed[numeral] = value
    foretelling = [
        own for own in run.numerals if own.source in run.changed and own not in run.changed
    ]
    run.changed |= {own: run.changed[own.source] for own in foretelling if own.source}
    for change in run.changed.items():
        edits_for(*change)
    return run


def edits_for(numeral: Numeral, value: Exact) -> list[Edit]:
    """What shows another value in a numeral's place. Raises `Stuck` if nothing can."""
    start, before = numeral.span[0], numeral.before[-16:]
    text = numeral.restyled(magnitude(value))
    is_tight = _TAKES_ONE_DIGIT.search(before) or (
        numeral.parts and "{" not in text and "\\" in text
    )
    is_plain = numeral.parts or re.fullmatch(r"[\d.,{}\\! ]+", numeral.text)
    if not is_plain or (is_tight and len(text) != len(numeral.text)):
        raise Stuck(start)
    if value > 0:
        return [(numeral.span, text)]
    if numeral.after.startswith(("^", "!")):
        raise Stuck(start)
    if sign := _UNARY_MINUS.search(before) or _BINARY_SIGN.search(before):
        turned = "" if sign.re is _UNARY_MINUS else "+" if sign[1] == "-" else "-"
        place = start - len(before) + sign.start(1)
        return [((place, place + 1), turned), (numeral.span, text)]
    if _OPENS_A_VALUE.search(before):
        return [(numeral.span, f"-{text}")]
    raise Stuck(start)


def _grounds(links: Sequence[Link], rewritten_from: Mapping[int, Link]) -> list[str | None]:
    """Why each link holds. Were that to change, it would go on from the right value."""
    names = {link: f"link {place}" for place, link in enumerate(links)}
    grounds = {place: names.get(own, "others") for place, own in rewritten_from.items()}
    return ["itself" if own.truth == "true" else grounds.get(n) for n, own in enumerate(links)]


def _repeats_itself(link: Link) -> bool:
    return written(link.left) == written(link.right)


def with_values(formula: Formula, reading: Reading, values: Mapping[Numeral, Exact]) -> Formula:
    if (numeral := reading.numeral(formula)) and numeral in values:
        return number(values[numeral])
    if isinstance(formula, Operation):
        operands = (with_values(own, reading, values) for own in formula.operands)
        return formula._replace(operands=tuple(operands))
    return formula
