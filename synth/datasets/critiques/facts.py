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
from synth.datasets.critiques import worked
from synth.domains.base import Domain
from synth.domains.parts import Account, Given, Values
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
_NUMBER = r"[\d.]+|\(/ [\d.]+ [\d.]+\)"
# `(= name 2)`, `(= name (- 2))`, `(not name)` or a bare `name`.
_VALUE = re.compile(rf"\(= (\w+) (?:({_NUMBER})|\(- ({_NUMBER})\))\)|\(not (\w+)\)|(\w+)")


@dataclass(frozen=True)
class Facts:
    """Of one chain. `case` describes the pair's countermodel as far as it bears on a step."""

    chain: Chain
    steps: Sequence[Account]
    premise: Callable[[int], Given]
    case: Callable[[int], list[str]] = lambda step: []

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
        read = _argued if pair.correct.domain == "logic" else _quoted
        return read(pair.correct), read(pair.corrupted)
    except (ValueError, KeyError, TypeError):
        cause = "its trace is not one that this release reads"
        raise InputError(f"row {pair.correct.id}: {cause}") from None


def fault_of(chain: Chain) -> str:
    """What the wrong step does, to follow "it". Empty where the error type has no such phrase."""
    imported = chain.verbalizer == "source"
    if imported and chain.domain != "logic":
        return _phrases("worked_faults").get(str(chain.error_type), "")
    if chain.domain not in DOMAINS:
        return ""
    descriptions = _descriptions("logic_problems" if imported else chain.domain)
    return descriptions.get(str(chain.error_type), "")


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

    return Facts(
        chain,
        [glossary.step(trace.problem, step, speaker(i)) for i, step in enumerate(trace.steps)],
        lambda index: glossary.premise(trace.problem, index, speaker(100 + index)),
        case,
    )


def _argued(chain: Chain) -> Facts:
    premises, steps = in_words(chain.trace)
    return Facts(chain, steps or _quoted(chain).steps, premises.__getitem__)


def _quoted(chain: Chain) -> Facts:
    """Where there is no glossary, as in a user's domain, the words stand in."""

    def account(text: str) -> Account:
        return Account(worked.quoted(text), " and ".join(map(written, calculations(text))))

    return Facts(chain, [*map(account, chain.completions)], lambda index: Given(""))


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
