"""Phrasing files: `[slot]` headers, and under each one Jinja template a line."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import TypeVar

from jinja2 import StrictUndefined, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from synth.core.config import VOICES, unknown_name
from synth.core.errors import InputError
from synth.core.files import read_small_text
from synth.domains.wording.english import capitalised, listed
from synth.formulas.grammar import parse
from synth.formulas.printing import ASCII, LATEX, TYPESET, Style, written
from synth.formulas.tree import Formula

MAX_LINE = 1000
VOICE_STYLES = {
    "terse": ASCII,
    "plain": TYPESET,
    "conversational": Style(TYPESET.signs),
    "numbered": Style(TYPESET.signs | {"*": "·"}, superscripts=True),
    "latex": LATEX,
    "chat": LATEX,
}

_HEADER = re.compile(r"\[([\w. ]+)(?::([\w ]+))?\]")
_COMMENT = re.compile(r"\{#.*?#\}", re.DOTALL)
# Loops, calls and arithmetic are how a line that the sandbox permits can still run for ever.
_UNBOUNDED = (nodes.For, nodes.Call, nodes.Mul, nodes.Pow, nodes.Mod, nodes.Macro, nodes.Assign)
_FILTERS = ("capitalize", "lower", "upper", "title", "trim")

_sandbox = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
_sandbox.filters = {name: _sandbox.filters[name] for name in _FILTERS}
_sandbox.globals.clear()

Item = TypeVar("Item")
Phrasing = Callable[[Mapping[str, str]], str]


@dataclass(frozen=True)
class Slot:
    """The variables of one kind of phrase, separated by spaces.

    Dropping a required one would change the meaning. "a b | c" requires a and b, or else c.
    """

    required: str
    optional: str = ""

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(f"{self.required} {self.optional}".replace("|", " ").split()))


COMMON_SLOTS = {
    "step": Slot("reason claim | Reason claim | reason Claim"),
    "answer": Slot("answer"),
}


class Phrasebook:
    """Every phrasing of a domain, checked when it is loaded."""

    def __init__(self, files: Sequence[Path], slots: Mapping[str, Slot], *, reserved: bool) -> None:
        ordinary: dict[tuple[str, str], list[Phrasing]] = {}
        held_out: dict[tuple[str, str], list[Phrasing]] = {}
        for file in files:
            for place, names, tags, line in _lines(file, slots):
                for name in names:
                    phrasing = _compile(line, slots[name], place)
                    for voice in [tag for tag in tags if tag in VOICES] or VOICES:
                        shelf = held_out if "reserved" in tags else ordinary
                        shelf.setdefault((name, voice), []).append(phrasing)
        self.phrasings = ordinary | held_out if reserved else ordinary
        for name in slots:
            if (name, "latex") in self.phrasings:
                self.phrasings.setdefault((name, "chat"), self.phrasings[name, "latex"])

    def missing(self, slots: Sequence[str], voices: Sequence[str]) -> list[tuple[str, str]]:
        return [(s, v) for s in slots for v in voices if (s, v) not in self.phrasings]


class Speaker(Random):
    """The chances for wording one passage. The same seed makes the same choices in both chains.

    `step` is the 0-based place of the step that is being worded.
    """

    def __init__(self, phrasebook: Phrasebook, voice: str, seed: int, step: int = 0) -> None:
        super().__init__(seed)
        self.voice, self.step, self._phrasings = voice, step, phrasebook.phrasings
        self._turn = seed

    def say(self, slot: str, /, **values: str) -> str:
        phrasings = self._phrasings[slot, self.voice]
        return phrasings[int(self.random() * len(phrasings))](values)

    def frame(self, slot: str, /, **values: str) -> str:
        """As `say`, but the steps of a chain take the phrasings in turn, so none is soon repeated.

        Their seeds count up, so the turn is the same whatever the step says.
        """
        phrasings = self._phrasings[slot, self.voice]
        return phrasings[self._turn % len(phrasings)](values)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.random() * len(items))]

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def formula(self, formula: Formula | str) -> str:
        """In this voice's notation. Text such as "2*x^2 = 8" is read first."""
        style = VOICE_STYLES[self.voice]
        text = written(parse(formula) if isinstance(formula, str) else formula, style)
        return rf"\({text}\)" if style.latex else text

    def infer(self, reasons: Sequence[str], claim: str, answer: str | None = None) -> str:
        """A step made of clauses, in the phrasings that domains have in common."""
        clauses = {"reason": listed(reasons), "claim": claim}
        opening = {name.title(): _as_opening(clause) for name, clause in clauses.items()}
        text = self.say("step", **clauses, **opening)
        return text if answer is None else f"{text} {self.say('answer', answer=answer)}"


def _as_opening(clause: str) -> str:
    """A clause may start with a letter that is a variable, which must keep its case."""
    return capitalised(clause) if re.match(r"[a-z]{2}|a [a-z]{2}", clause) else clause


def _lines(
    file: Path, slots: Mapping[str, Slot]
) -> Iterator[tuple[str, list[str], list[str], str]]:
    text = _COMMENT.sub(lambda comment: "\n" * comment.group().count("\n"), read_small_text(file))
    names: list[str] = []
    tags: list[str] = []
    for number, raw in enumerate(text.split("\n"), start=1):
        line, place = raw.strip(), f"{file}, line {number}"
        if header := _HEADER.fullmatch(line):
            names, tags = header[1].split(), (header[2] or "").split()
            for what, given, known in (
                ("slot", names, slots),
                ("voice", tags, (*VOICES, "reserved")),
            ):
                if unknown := [name for name in given if name not in known]:
                    raise InputError(f"{place}: {unknown_name(what, unknown[0], known)}")
        elif line and not names:
            raise InputError(f"{place}: a phrasing must stand under a [slot] header")
        elif line:
            yield place, names, tags, line


@lru_cache(maxsize=8192)
def _compile(line: str, slot: Slot, place: str) -> Phrasing:
    if len(line) > MAX_LINE:
        raise InputError(f"{place}: a phrasing may have at most {MAX_LINE} characters")
    variables = slot.variables
    try:
        tree = _sandbox.parse(line)
        if any(tree.find_all(_UNBOUNDED)):
            raise InputError(f"{place}: loops, calls, assignments and arithmetic are not allowed")
        phrasing = _as_format(tree) or _guarded(_sandbox.from_string(tree).render, place)
        used = meta.find_undeclared_variables(tree)
    except (TemplateSyntaxError, RecursionError) as error:
        raise InputError(f"{place}: {error}") from None
    if unknown := used.difference(variables):
        raise InputError(f"{place}: {unknown_name('variable', min(unknown), variables)}")
    marks = {name: f"<{index}>" for index, name in enumerate(variables)}
    trial = phrasing(marks)
    choices = [choice.split() for choice in slot.required.split("|")]
    absent = min(
        ([name for name in names if marks[name] not in trial] for names in choices), key=len
    )
    if absent:
        raise InputError(f"{place}: leaves out {{{{ {absent[0]} }}}}, which carries the meaning")
    return phrasing


def _as_format(tree: nodes.Template) -> Phrasing | None:
    """A line of only text and variables, as `str.format`: the same output, many times faster."""
    if len(tree.body) != 1 or not isinstance(tree.body[0], nodes.Output):
        return None
    pieces = []
    for node in tree.body[0].nodes:
        if isinstance(node, nodes.TemplateData):
            pieces.append(node.data.replace("{", "{{").replace("}", "}}"))
        elif isinstance(node, nodes.Name):
            pieces.append(f"{{{node.name}}}")
        else:
            return None
    return "".join(pieces).format_map


def _guarded(render: Phrasing, place: str) -> Phrasing:
    def phrasing(values: Mapping[str, str]) -> str:
        try:
            return render(values)
        except Exception as error:  # A user's template can raise anything.
            raise InputError(f"{place}: {error}") from None

    return phrasing
