"""What a pair knows of its steps, in words: claims, sources, working and the countermodel."""

import re
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from synth.core.chains import Chain, Pair
from synth.core.errors import InputError, OptionError
from synth.datasets.critiques import defaults, logic, ordering, worked
from synth.datasets.critiques.sentences import Line
from synth.domains.base import Domain
from synth.domains.logic.puzzle import Puzzle
from synth.domains.logic.quantified.argument import Argument
from synth.domains.ordering.puzzle import Lineup
from synth.domains.parts import Account, Given, Values
from synth.domains.tool_use.errors import FAULTS
from synth.domains.traces import read_trace
from synth.domains.wording.library import Library
from synth.domains.wording.phrasebook import Phrasebook, Speaker
from synth.formulas.printing import written
from synth.generation.pipeline import phrasebook_of
from synth.generation.registry import DOMAINS, catalog, domain_named
from synth.solutions.arguments.glossary import in_words
from synth.templates import BUILT_IN
from synth.verifiers.text import calculations

_CONSTANT = re.compile(r"(?<![(\w])[A-Za-z_]\w*")
_VERB_FIRST = re.compile(r"[a-z]+[^\Wsiu]s (?!(?:is|are|of|that|which) )")
_NUMBER = r"[\d.]+|\(/ [\d.]+ [\d.]+\)"
# `(= name 2)`, `(= name (- 2))`, `(not name)` or a bare `name`.
_VALUE = re.compile(rf"\(= (\w+) (?:({_NUMBER})|\(- ({_NUMBER})\))\)|\(not (\w+)\)|(\w+)")


@dataclass(frozen=True)
class Facts:
    """Of one chain. `case` describes the pair's countermodel as far as it bears on a step.

    `argument` works a step out to the verdict that it is given: true for sound.
    """

    chain: Chain
    steps: Sequence[Account]
    premise: Callable[[int], Given]
    case: Callable[[int], list[str]] = lambda step: []
    argument: Callable[[int, bool], list[Line]] = lambda step, as_sound: []
    reasons: Callable[[int], Sequence[str]] = lambda step: ()

    @property
    def is_worked(self) -> bool:
        """Of a real solution only the numbers are traced, so a step may use more than it cites."""
        return self.chain.formal.text_check == "spans"

    def sources(self, step: int) -> tuple[list[int], list[int]]:
        formal = self.chain.formal
        return [*formal.uses_premises[step]], [*formal.uses_steps[step]]


def facts_of(pair: Pair) -> tuple[Facts, Facts]:
    domain = None
    with suppress(OptionError):  # The domain need not be installed.
        domain = domain_named(pair.correct.domain)
    try:
        if pair.correct.formal.text_check == "spans":
            return _worked(pair.correct), _worked(pair.corrupted)
        if domain and domain.critique_glossary and pair.correct.verbalizer != "source":
            values = _values(pair.corrupted.formal.countermodel)
            return _traced(domain, pair.correct, values), _traced(domain, pair.corrupted, values)
        if pair.correct.domain == "logic":
            return _argued(pair.correct), _argued(pair.corrupted)
        right = pair.correct
        return _own_words(domain, right, right), _own_words(domain, pair.corrupted, right)
    except (ValueError, KeyError, TypeError):
        cause = "its trace is not one that this release reads"
        raise InputError(f"row {pair.correct.id}: {cause}") from None


def fault_of(chain: Chain) -> str:
    """What the wrong step does, to follow "it". Empty where the error type has no such phrase."""
    imported = chain.verbalizer == "source"
    if imported and chain.domain != "logic":
        return _phrases("worked_faults").get(str(chain.error_type), "")
    if chain.formal.text_check == "episode" and chain.error_type in FAULTS:
        return FAULTS[chain.error_type].description
    if chain.domain not in DOMAINS:
        return _own_fault(chain)
    descriptions = _descriptions("logic_problems" if imported else chain.domain)
    return descriptions.get(str(chain.error_type), "")


def _own_fault(chain: Chain) -> str:
    """A user's description serves if it starts with a verb, as "counts back" does."""
    with suppress(OptionError):
        for own in domain_named(chain.domain).listed_error_types():
            if own.name == chain.error_type and _VERB_FIRST.match(own.description):
                return own.description.rstrip(".")
    return ""


@cache
def _descriptions(name: str) -> dict[str, str]:
    entries = catalog()
    described = {**entries["domains"], **entries["sources"]}[name]["descriptions"]
    return {**described, **_phrases("faults")}


@cache
def _phrases(file: str) -> dict[str, str]:
    return tomllib.loads((BUILT_IN / f"critiques/{file}.toml").read_text("utf-8"))


def _worked(chain: Chain) -> Facts:
    return Facts(chain, worked.accounts(chain), worked.givens(chain).__getitem__)


def _traced(domain: Domain, chain: Chain, values: Values) -> Facts:
    trace, glossary = read_trace(domain, chain), domain.critique_glossary
    assert glossary

    def speaker(place: int) -> Speaker:
        # Seeded by place, so that both chains word the same thing alike.
        return Speaker(_phrasebook(domain), trace.voice, trace.phrasing_seed + 100 + place)

    def case(step: int) -> list[str]:
        formal = chain.formal
        if not (glossary.case and values) or formal.checks[step] == "undetermined":
            return []
        claimed = _CONSTANT.findall(formal.claims[step])
        cited = _CONSTANT.findall(" ".join(formal.cited(step)))
        return glossary.case(trace.problem, values, claimed, cited, speaker(0))

    accounts = [glossary.step(trace.problem, own, speaker(i)) for i, own in enumerate(trace.steps)]

    @cache
    def premise(index: int) -> Given:
        return glossary.premise(trace.problem, index, speaker(100 + index))

    @cache
    def argument(step: int, as_sound: bool) -> list[Line]:
        problem, found = trace.problem, None
        if isinstance(problem, Lineup):
            found = ordering.argued(problem, trace.steps, step, as_sound=as_sound)
        elif isinstance(problem, Puzzle | Argument):
            claims = [own.claim for own in accounts]
            found = logic.argued(problem, trace.steps, step, claims, premise, as_sound=as_sound)
        lines, is_true = found or ([], False)
        # Only a critique that is meant to be false may be so.
        return lines if is_true or as_sound != chain.labels[step] else []

    return Facts(chain, accounts, premise, case, argument)


def _argued(chain: Chain) -> Facts:
    premises, steps = in_words(chain.trace)
    return Facts(chain, steps or _own_words(None, chain, chain).steps, premises.__getitem__)


def _own_words(domain: Domain | None, chain: Chain, sound: Chain) -> Facts:
    """Where there is no glossary, as in a user's domain."""
    steps = range(len(chain.completions))
    clauses = defaults.clauses_of(domain, chain, _phrasebook(domain)) if domain else []

    def account(step: int) -> Account:
        if clauses and clauses[step]:
            return Account(clauses[step][-1])
        working = " and ".join(map(written, calculations(chain.completions[step])))
        return Account(defaults.quotation(chain, step), working, "going through it again")

    return Facts(
        chain,
        [*map(account, steps)],
        lambda index: defaults.given(chain, sound, index),
        reasons=lambda step: clauses[step][:-1] if clauses else (),
    )


def _values(countermodel: str | None) -> Values:
    """Empty unless it is a plain list of values, which it is not for an irrational root."""
    body = (countermodel or "").removeprefix("(and ").removesuffix(")").removeprefix("true ")
    if _VALUE.sub("", body).strip():
        return {}
    values: dict[str, bool | Fraction] = {}
    for name, positive, negative, false, true in _VALUE.findall(body):
        if name:
            values[name] = _number(positive) if positive else -_number(negative)
        else:
            values[false or true] = bool(true)
    return values


def _number(term: str) -> Fraction:
    """Of a term such as `2.5` or `(/ 5 2)`."""
    if not term.startswith("(/"):
        return Fraction(term)
    top, bottom = term.strip("(/ )").split()
    return Fraction(top) / Fraction(bottom)


@cache
def _phrasebook(domain: Domain) -> Phrasebook:
    return phrasebook_of(domain, Library(None, []))
