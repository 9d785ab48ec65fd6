"""One pair from start to finish: spec, problem, two runs of the solver, words, proof."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random
from typing import NamedTuple

from synth.core.chains import Draft, Pair
from synth.core.config import VOICES, Config
from synth.core.errors import Redraw, SynthError
from synth.core.labelling import labelling
from synth.core.seeding import digest
from synth.domains.base import Domain, called
from synth.domains.checking import check_chain
from synth.domains.paragraphs import Layout, Paragraph, grouped
from synth.domains.parts import Problem, Spec, Step, Words
from synth.domains.traces import (
    TRACE_VERSION,
    Trace,
    formal_of,
    text_columns,
    with_all_premises,
    write_trace,
)
from synth.domains.wording.library import Library
from synth.domains.wording.phrasebook import Phrasebook, Speaker
from synth.generation.registry import DOMAINS
from synth.generation.specs import SpecSampler
from synth.io.storage.shards import split_of
from synth.verifiers.formal import Formal, Rejected, claimed_value
from synth.verifiers.mirrors import check_mirror
from synth.verifiers.pairs import STRUCTURAL_TYPES
from synth.verifiers.stages import Stages, finished

MAX_ATTEMPTS = 3000
# A proof costs far more than a draw, and so many failures mean a fault in the domain.
MAX_REJECTIONS = 200
# Some errors are untidy by their nature, as a lost sign is, so tidiness is asked for only so often.
MAX_UNTIDY = 20
# Some specs have few problems, and other splits may have them all. One is given up after so many
# times the draws that should find a problem of its own split.
MAX_FOREIGN = 10
MAX_SPECS = 100_000
# Keeps the solver's chances apart from those of the wording, which count up from the same seed.
_SOLVER_SEED_OFFSET = 1000


class Style(NamedTuple):
    voice: str
    seed: int


class Territory(NamedTuple):
    """The problems that fall to some of a dataset's splits."""

    splits: Sequence[str]
    shares: Mapping[str, float]

    @property
    def size(self) -> float:
        return sum(self.shares[name] for name in self.splits) / sum(self.shares.values())

    def has(self, problem_key: str) -> bool:
        return split_of(problem_key, self.shares) in self.splits


@dataclass(frozen=True)
class _Solved:
    """A pair before it has words. With a `layout`, its spec and its chains count moves."""

    spec: Spec
    theme: str
    style: Style
    problem: Problem
    right: list[Step]
    wrong: list[Step]
    layout: Layout | None

    @property
    def error_step(self) -> int:
        """Among the steps of the row."""
        if self.layout is None:
            return self.spec.error_step
        return bisect([*accumulate(self.layout.sizes)], self.spec.error_step)


def phrasebook_of(
    domain: Domain, library: Library, voices: Sequence[str] = VOICES, *, reserved: bool = False
) -> Phrasebook:
    files = domain.template_files
    folders = [domain.name, files.shared] if files.shared else [domain.name]
    return library.over(files.root).phrasebook(folders, files.slots, voices, reserved=reserved)


class Pipeline:
    """Makes the pairs of one domain under one config."""

    def __init__(
        self, domain: Domain, config: Config, library: Library, territory: Territory | None = None
    ) -> None:
        self._domain, self._territory, self._is_checked = domain, territory, False
        self._is_built_in, self._specs = domain in DOMAINS.values(), SpecSampler(domain, config)
        self.error_types, self.notes = self._specs.error_types, self._specs.notes
        self._voices = config.voices or domain.voices
        self._phrasebook = phrasebook_of(domain, library, self._voices, reserved=config.reserved)
        files = domain.template_files
        themes = library.over(files.root).vocabularies(
            domain.name, files.theme, files.everyday, reserved=config.reserved
        )
        self._themes = list(themes.items()) if files.theme else [(domain.name, themes["none"])]

    def pair(self, pair_id: str, redraws: Counter[str]) -> Pair:
        """The pair with this id, which is also its seed. Failed attempts go into `redraws`."""
        return finished(self.making(pair_id, redraws))

    def making(self, pair_id: str, redraws: Counter[str]) -> Stages[Pair]:
        return (yield from self._first_proved(pair_id, redraws))[1]

    def mirrored(self, pair_id: str) -> tuple[Pair, Pair]:
        """A pair, and its two texts with traded labels under a problem changed in one premise.

        Raises `Redraw` if the pair with this id has no mirror.
        """
        own, pair = finished(self._first_proved(pair_id, Counter()))
        error, change = own.spec.error_step, self._domain.mirror_problem
        problem = called(change, Problem, own.problem, own.right[error], own.wrong, error)
        traded = replace(own, problem=problem, right=own.wrong, wrong=own.right)
        drafts = finished(self._worded(traded))
        mirror = finished(self._proved(digest("mirror", pair_id), traded, *drafts))
        try:
            check_mirror(pair.correct, pair.corrupted, mirror.correct, mirror.corrupted)
        except Rejected as rejection:
            raise Redraw("no_mirror", rejection.detail) from None
        return pair, mirror

    def word_prompt(self, problem: Problem, style: Style) -> Words:
        speaker, word = Speaker(self._phrasebook, *style), self._domain.word_prompt
        if problem.tools is not None:
            return called(word, list, problem, speaker)
        return called(word, str, problem, speaker)

    def word_step(self, problem: Problem, step: Step, index: int, style: Style) -> Words:
        speaker = Speaker(self._phrasebook, style.voice, style.seed + 1 + index, index)
        if self._domain.chat and isinstance(step.data, Paragraph):
            return called(self._domain.chat.word, str, problem.data, step.data, speaker)
        if problem.tools is not None:
            return called(self._domain.word, list, problem, step, speaker)
        text = called(self._domain.word, str, problem, step, speaker)
        return f"Step {index + 1}: {text}" if style.voice == "numbered" else text

    def _first_proved(self, pair_id: str, redraws: Counter[str]) -> Stages[tuple[_Solved, Pair]]:
        attempts, rejections = self._attempts(Random(int(pair_id, 16)), redraws), 0
        while True:
            solved, drafts = next(attempts), None
            try:
                wording = self._worded(solved)
                # A user's domain may remember its last draw, so no other pair may come between.
                drafts = (yield from wording) if self._is_built_in else finished(wording)
                yield
                return solved, (yield from self._proved(pair_id, solved, *drafts))
            except Redraw as redraw:
                redraws[redraw.reason] += 1
                if drafts and (rejections := rejections + 1) == MAX_REJECTIONS:
                    raise SynthError(
                        f"the verifier rejected {rejections} {self._domain.name} pairs in a row, "
                        f"the last because {redraw.detail}"
                    ) from None

    def _attempts(self, rng: Random, redraws: Counter[str]) -> Iterator[_Solved]:
        for _ in range(MAX_SPECS):
            yield from self._attempts_at_a_spec(rng, redraws)
        raise SynthError(f"no {self._domain.name} pair has a type and a problem that may be used")

    def _attempts_at_a_spec(self, rng: Random, redraws: Counter[str]) -> Iterator[_Solved]:
        """Ends if the spec's type is excluded, or its problems belong to other splits."""
        asked, voice = self._specs.draw(rng), rng.choice(self._voices)
        chat = self._domain.chat if voice == "chat" else None
        spec, layout = self._specs.in_moves(asked, chat, rng) if chat else (asked, None)
        territory, tries, untidy, foreign = self._territory, 0, 0, 0
        while (tries := tries + 1) <= MAX_ATTEMPTS:
            if self._specs.excludes(spec) or (territory and foreign * territory.size > MAX_FOREIGN):
                return
            try:
                solved = self._solved(spec, voice, layout, rng)
                if untidy < MAX_UNTIDY and not self._is_tidy(solved):
                    untidy += 1
                    raise Redraw("untidy_value")
                if territory and not territory.has(self._key(solved.problem)):
                    tries, untidy, foreign = 0, 0, foreign + 1
                    raise Redraw("other_split")
                yield solved
                # It was not proved, perhaps since a paragraph holds a line that the error denies.
                if chat:
                    spec, layout = self._specs.in_moves(asked, chat, rng)
            except Redraw as redraw:
                redraws[redraw.reason] += 1
        raise SynthError(
            f"no {self._domain.name} problem of {spec.steps} steps with {spec.error_type} at step "
            f"{spec.error_step} was found in {MAX_ATTEMPTS} attempts; redraws: {dict(redraws)}"
        )

    def _solved(self, spec: Spec, voice: str, layout: Layout | None, rng: Random) -> _Solved:
        domain = self._domain
        theme, vocabulary = rng.choice(self._themes)
        planned = called(domain.sample_for, Problem, spec, vocabulary, rng)
        problem = replace(planned, plan=None, error_type=None)
        if planned.error_type:
            spec = replace(spec, error_type=planned.error_type)
        style = Style(voice, rng.getrandbits(48))
        seed = style.seed + _SOLVER_SEED_OFFSET
        right = called(domain.work_through, list, problem, spec, None, seed)
        wrong = called(domain.work_through, list, planned, spec, spec.error_type, seed)
        if not self._is_checked:
            check_chain(domain, problem, right)
            check_chain(domain, problem, wrong)
            self._is_checked = True
        # Whether an agent recovers is for its world to decide.
        if problem.tools is None and (right[-1].answer == wrong[-1].answer) != spec.right_answer:
            raise Redraw("other_ending")
        return _Solved(spec, problem.theme or theme, style, problem, right, wrong, layout)

    def _key(self, problem: Problem) -> str:
        meaning = problem.declarations, problem.premises, problem.goal, problem.background
        return digest(self._domain.name, meaning if problem.key is None else problem.key)

    def _is_tidy(self, solved: _Solved) -> bool:
        tidiness = self._domain.tidiness
        for right, wrong in zip(solved.right, solved.wrong, strict=False):
            if right.claim != wrong.claim:
                one, other = claimed_value(right.claim), claimed_value(wrong.claim)
                if one is not None and other is not None and tidiness(one) != tidiness(other):
                    return False
        return True

    def _worded(self, solved: _Solved) -> Stages[tuple[Draft, Draft]]:
        """Wording is given the problem and one step at a time, and so never sees a label."""
        yield
        problem, style = solved.problem, solved.style
        sound, faulty = solved.right, solved.wrong
        if solved.layout and self._domain.chat:
            sound, faulty = grouped(solved.layout, self._domain.chat, sound, faulty)
        # Before the words, which are wasted if there is no countermodel.
        formals = self._formal(solved, sound, None), self._formal(solved, faulty, solved.error_step)
        yield
        prompt = self.word_prompt(problem, style)
        right = [self.word_step(problem, step, i, style) for i, step in enumerate(sound)]
        wrong = []
        for i, step in enumerate(faulty):
            is_shared = i < len(right) and step == sound[i]
            wrong.append(right[i] if is_shared else self.word_step(problem, step, i, style))
        return (
            self._draft(solved, sound, prompt, right, formals[0]),
            self._draft(solved, faulty, prompt, wrong, formals[1]),
        )

    def _formal(self, solved: _Solved, steps: list[Step], error: int | None) -> Formal:
        domain, problem, last = self._domain, with_all_premises(solved.problem, steps), steps[-1]
        if last.check == "undetermined" and error in (None, len(steps) - 1):
            # To call a question open is to speak of every premise, until an error contradicts some.
            steps = [*steps[:-1], replace(last, uses_premises=range(len(problem.premises)))]
        countermodel = None
        is_refutable = solved.spec.error_type not in STRUCTURAL_TYPES
        if error is not None and is_refutable and steps[error].check != "undetermined":
            countermodel = domain.countermodel(problem, solved.wrong[solved.spec.error_step])
        return formal_of(problem, steps, domain.text_check, countermodel)

    def _draft(
        self, solved: _Solved, steps: list[Step], prompt: Words, texts: list[Words], formal: Formal
    ) -> Draft:
        problem = solved.problem
        trace = Trace(TRACE_VERSION, *solved.style, problem.data, [step.data for step in steps])
        return Draft(
            **text_columns(problem, prompt, texts),
            step_rule=[step.rule for step in steps],
            answer=str(steps[-1].answer),
            trace=write_trace(self._domain, trace),
            formal=formal,
        )

    def _proved(
        self, pair_id: str, solved: _Solved, correct: Draft, corrupted: Draft
    ) -> Stages[Pair]:
        return labelling(
            correct,
            corrupted,
            pair_id=pair_id,
            domain=self._domain.name,
            theme=solved.theme,
            problem_key=self._key(solved.problem),
            verbalizer="template",
            error_type=solved.spec.error_type,
            error_step=solved.error_step,
        )
