"""One pair from start to finish: spec, problem, two runs of the solver, words, proof."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from random import Random
from typing import Any, Generic, NamedTuple

from pydantic import TypeAdapter, ValidationError

from synth.config import VOICES, Config
from synth.domains.base import AnyDomain, Claim, Problem, Spec, Step, Theory
from synth.errors import InputError, Redraw, SynthError
from synth.labelling import label_pair
from synth.model import Chain, Draft, Pair
from synth.seeding import digest
from synth.specs import SpecSampler
from synth.verifiers.formal import Formal, Rejected
from synth.verifiers.mirrors import check_mirror
from synth.verifiers.pairs import STRUCTURAL_TYPES
from synth.wording.library import Library
from synth.wording.phrasebook import Speaker

TRACE_VERSION = 1
MAX_ATTEMPTS = 3000
# A proof costs far more than a draw, and so many failures mean a fault in the domain.
MAX_REJECTIONS = 200


@dataclass(frozen=True)
class Trace(Generic[Problem, Step]):
    """All that wording sees of a chain. It is stored, so a row can be worded again."""

    version: int
    voice: str
    phrasing_seed: int
    problem: Problem
    steps: list[Step]


class _Fault(NamedTuple):
    error_type: str
    error_step: int


def _trace_format(domain: AnyDomain) -> TypeAdapter[Trace[Any, Any]]:
    return _adapter(Trace[domain.problem_type, domain.step_type])  # type: ignore[name-defined]


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def read_trace(domain: AnyDomain, chain: Chain) -> Trace[Any, Any]:
    try:
        trace = _trace_format(domain).validate_json(chain.trace)
    except ValidationError:
        trace = None
    if not trace or trace.version != TRACE_VERSION or len(trace.steps) != len(chain.completions):
        raise InputError(f"row {chain.id}: its trace is not one that this release reads")
    return trace


class Pipeline:
    """Makes the pairs of one domain under one config."""

    def __init__(self, domain: AnyDomain, config: Config, library: Library) -> None:
        self._domain = domain
        self._specs = SpecSampler(domain, config)
        self.error_types = self._specs.error_types
        self._voices = config.voices or VOICES
        self._phrasebook = library.phrasebook(
            (domain.name, *domain.shared_phrasings),
            domain.slots,
            self._voices,
            reserved=config.reserved,
        )
        self._themes = list(
            library.vocabularies(
                domain.name, domain.theme_model, domain.everyday_model, reserved=config.reserved
            ).items()
        )
        self._traces = _trace_format(domain)

    def pair(self, pair_id: str, redraws: Counter[str]) -> Pair:
        """The pair with this id, which is also its seed. Failed attempts go into `redraws`."""
        return self.prepare(pair_id, redraws)()

    def prepare(self, pair_id: str, redraws: Counter[str]) -> Callable[[], Pair]:
        """Draw and word a pair now, and return the function that proves it.

        Proving many in a row is faster than taking turns, since Z3 stays in the processor's cache.
        """
        attempts = self._attempts(pair_id, redraws)
        first = next(attempts)

        def prove() -> Pair:
            attempt = first
            for _ in range(MAX_REJECTIONS):
                try:
                    return attempt()
                except Redraw as redraw:
                    redraws[redraw.reason] += 1
                    cause = redraw.detail
                attempt = next(attempts)
            raise SynthError(
                f"the verifier rejected {MAX_REJECTIONS} {self._domain.name} pairs in a row, "
                f"the last because {cause}"
            )

        return prove

    def _attempts(self, pair_id: str, redraws: Counter[str]) -> Iterator[Callable[[], Pair]]:
        rng = Random(int(pair_id, 16))
        spec = self._specs.draw(rng)
        for _ in range(MAX_ATTEMPTS):
            try:
                yield self._attempt(pair_id, spec, rng)
            except Redraw as redraw:
                redraws[redraw.reason] += 1
        raise SynthError(
            f"no {self._domain.name} problem of {spec.steps} steps with {spec.error_type} at step "
            f"{spec.error_step} was found in {MAX_ATTEMPTS} attempts; redraws: {dict(redraws)}"
        )

    def _attempt(self, pair_id: str, spec: Spec, rng: Random) -> Callable[[], Pair]:
        domain = self._domain
        theme, vocabulary = rng.choice(self._themes)
        problem, fault = domain.sample(spec, vocabulary, rng)
        style = TRACE_VERSION, rng.choice(self._voices), rng.getrandbits(48)
        correct = Trace(*style, problem, domain.solve(problem, None))
        corrupted = Trace(*style, problem, domain.solve(problem, fault))
        theme = domain.topic(problem) if domain.topic else theme
        return self._worded(correct, corrupted, pair_id, theme, spec.error_type, spec.error_step)

    def mirror(self, pair: Pair) -> Pair:
        """The same two texts with their labels traded, under a problem changed in one premise.

        Raises `Redraw` if this pair has none.
        """
        right, wrong = (read_trace(self._domain, own) for own in (pair.correct, pair.corrupted))
        chain, error = pair.corrupted, pair.corrupted.first_error
        assert self._domain.mirror and chain.error_type
        problem = self._domain.mirror(right.problem, right.steps[error], wrong.steps, error)
        correct, corrupted = (replace(trace, problem=problem) for trace in (wrong, right))
        pair_id = digest("mirror", chain.pair_id)
        mirror = self._worded(correct, corrupted, pair_id, chain.theme, chain.error_type, error)()
        try:
            check_mirror(pair.correct, pair.corrupted, mirror.correct, mirror.corrupted)
        except Rejected as rejection:
            raise Redraw("no_mirror", rejection.detail) from None
        return mirror

    def _worded(
        self,
        correct: Trace[Any, Any],
        corrupted: Trace[Any, Any],
        pair_id: str,
        theme: str,
        error_type: str,
        error_step: int,
    ) -> Callable[[], Pair]:
        domain, problem = self._domain, correct.problem
        theory, prompt = domain.theory(problem), self.word_problem(correct)
        right = [self._said(correct, index) for index in range(len(correct.steps))]
        wrong = [
            right[i] if correct.steps[i : i + 1] == [step] else self._said(corrupted, i)
            for i, step in enumerate(corrupted.steps)
        ]
        return partial(
            label_pair,
            self._draft(correct, prompt, right, theory, None),
            self._draft(corrupted, prompt, wrong, theory, _Fault(error_type, error_step)),
            pair_id=pair_id,
            domain=domain.name,
            theme=theme,
            problem_key=digest(domain.name, domain.structure(problem)),
            verbalizer="template",
            error_type=error_type,
            error_step=error_step,
        )

    def word_problem(self, trace: Trace[Any, Any]) -> str:
        speaker = Speaker(self._phrasebook, trace.voice, trace.phrasing_seed)
        return self._domain.word_problem(trace.problem, speaker)

    def word_steps(self, trace: Trace[Any, Any]) -> list[str]:
        return [self._word_step(trace, index) for index in range(len(trace.steps))]

    def _said(self, trace: Trace[Any, Any], index: int) -> tuple[str, Claim]:
        return self._word_step(trace, index), self._domain.claim(trace.problem, trace.steps[index])

    def _word_step(self, trace: Trace[Any, Any], index: int) -> str:
        speaker = Speaker(self._phrasebook, trace.voice, trace.phrasing_seed + 1 + index)
        text = self._domain.word_step(trace.problem, trace.steps[index], index, speaker)
        return f"Step {index + 1}: {text}" if trace.voice == "numbered" else text

    def _draft(
        self,
        trace: Trace[Any, Any],
        prompt: str,
        said: list[tuple[str, Claim]],
        theory: Theory,
        fault: _Fault | None,
    ) -> Draft:
        claims = [claim for _, claim in said]
        uses_premises = [[*claim.uses_premises] for claim in claims]
        if claims[-1].check == "undetermined" and (
            not fault or fault.error_step == len(claims) - 1
        ):
            # To call a question open is to speak of every premise, until an error contradicts some.
            uses_premises[-1] = list(range(len(theory.premises)))
        countermodel = None
        if (
            fault
            and fault.error_type not in STRUCTURAL_TYPES
            and claims[fault.error_step].check != "undetermined"
        ):
            countermodel = self._domain.countermodel(trace.problem, trace.steps[fault.error_step])
        formal = Formal(
            declarations=theory.declarations,
            background=list(theory.background),
            premises=theory.premises,
            claims=[claim.term for claim in claims],
            goal=theory.goal,
            checks=[claim.check for claim in claims],
            uses_premises=uses_premises,
            uses_steps=[[*claim.uses_steps] for claim in claims],
            countermodel=countermodel,
            text_check=self._domain.text_check,
        )
        return Draft(
            prompt=prompt,
            completions=[text for text, _ in said],
            step_rule=[claim.rule for claim in claims],
            answer=self._domain.answer(trace.problem, trace.steps[-1]),
            trace=self._traces.dump_json(trace).decode(),
            formal=formal,
        )
