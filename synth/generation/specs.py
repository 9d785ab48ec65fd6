"""What each pair must be: drawn before its problem, so that retries favour nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate
from random import Random

from synth.core.config import DEFAULT_DISTRACTORS, DEFAULT_STEPS, DIFFICULTIES, Config
from synth.core.errors import OptionError, Unsuited
from synth.core.positions import position_weights
from synth.domains.base import Domain
from synth.domains.paragraphs import Chat, Layout, draw_layout
from synth.domains.parts import ErrorType, Odds, Spec

_LAYOUT_TRIES = 30


@dataclass(frozen=True)
class _Choice:
    steps: int
    error_step: int
    error_type: ErrorType

    @property
    def may_end_right(self) -> bool:
        return not self.error_type.structural and self.error_step < self.steps - 1


class SpecSampler:
    """The joint distribution of length, error step and error type in one domain.

    Lengths are equally likely; then comes the step; then a type that is possible there. An
    excluded type is drawn too, and then its spec is thrown away, so that nothing else changes.
    """

    def __init__(self, domain: Domain, config: Config) -> None:
        self._distractors = config.distractors or DEFAULT_DISTRACTORS
        self._difficulty = config.difficulty or DIFFICULTIES
        offered = domain.listed_error_types()
        types = _requested_types(offered, config, self._distractors[1])
        weights = _joint_weights(types, config, domain.max_steps)
        if not weights and not config.error_types:
            cause = f"a chain of {domain.name} has at most {domain.max_steps} steps"
            raise Unsuited("steps", cause)
        placed = {choice.error_type for choice in weights}
        for unplaced in (t for t in types if t not in placed and config.error_types):
            raise Unsuited("error_types", _why_unplaced(unplaced, config, domain))
        self._excluded = config.exclude_error_types or ()
        self.error_types = {own.name for own in placed if own.name not in self._excluded}
        if not self.error_types:
            raise Unsuited("exclude_error_types", f"no error type of {domain.name} is left")
        self._emphasis = {name: (config.emphasis or {}).get(name, 1) for name in self.error_types}
        self.notes = _notes(domain, config, [own for own in types if own not in placed])
        self._choices, self._cumulative = list(weights), list(accumulate(weights.values()))
        self._right_answer_rate = _conditional_right_answer_rate(domain, config, weights)
        self._max_steps = domain.max_steps
        self._odds = cache(partial(_odds_by_step, offered))
        self._shares = cache(partial(_shares, types, config))
        self._mix = cache(partial(self._wrong_endings, weights))

    def draw(self, rng: Random) -> Spec:
        (choice,) = rng.choices(self._choices, cum_weights=self._cumulative)
        error_type, lucky = choice.error_type, rng.random() < self._right_answer_rate
        return Spec(
            steps=choice.steps,
            error_step=choice.error_step,
            error_type=error_type.name,
            distractors=self._draw_distractors(error_type, rng),
            right_answer=error_type.structural or (choice.may_end_right and lucky),
            variant=rng.random(),
            difficulty=self._difficulty,
            odds_by_step=self._odds(choice.steps),
            mix=self._mix(choice.steps),
            emphasis=self._emphasis,
        )

    def excludes(self, spec: Spec) -> bool:
        return spec.error_type in self._excluded

    def in_moves(self, spec: Spec, chat: Chat, rng: Random) -> tuple[Spec, Layout]:
        """For a chain of paragraphs: the moves that its steps hold, and a spec that counts those.

        The length and the wrong step stay. The type is drawn again, to suit the faulty move.
        """
        most_moves = min(chat.most_moves(spec.steps), self._max_steps)
        for _ in range(_LAYOUT_TRIES):
            layout = draw_layout(spec.steps, spec.error_step, most_moves, rng)
            moves = sum(layout.sizes)
            if shares := self._shares(layout.error, moves):
                (error_type,) = rng.choices(list(shares), list(shares.values()))
                return replace(
                    spec,
                    steps=moves,
                    error_step=layout.error,
                    error_type=error_type.name,
                    distractors=self._draw_distractors(error_type, rng),
                    odds_by_step=self._odds(moves),
                    mix=(),
                ), layout
        return spec, layout._replace(sizes=[1] * spec.steps, error=spec.error_step)

    def _wrong_endings(
        self, weights: Mapping[_Choice, float], steps: int
    ) -> list[dict[str, float]]:
        found = [dict[str, float]() for _ in range(steps)]
        for choice, chance in weights.items():
            kind, lucky = choice.error_type, choice.may_end_right * self._right_answer_rate
            if choice.steps == steps and not kind.structural and kind.name not in self._excluded:
                found[choice.error_step][kind.name] = chance * (1 - lucky)
        return found

    def _draw_distractors(self, error_type: ErrorType, rng: Random) -> int:
        fewest, most = self._distractors
        return rng.randint(max(fewest, int(error_type.needs_distractor)), most)


def _odds_by_step(types: Sequence[ErrorType], steps: int) -> list[Odds]:
    return [_odds(types, step, steps) for step in range(steps)]


def _shares(
    types: Sequence[ErrorType], config: Config, step: int, steps: int
) -> dict[ErrorType, float]:
    """Of the types that are possible at this step."""
    emphasis = config.emphasis or {}
    return {
        t: weight * emphasis.get(t.name, 1) for t in types if (weight := t.weight(step, steps)) > 0
    }


def _odds(types: Sequence[ErrorType], step: int, steps: int) -> Odds:
    weights = {t.name: t.weight(step, steps) for t in types if not t.structural}
    possible = {name: weight for name, weight in weights.items() if weight}
    return Odds(list(possible), list(accumulate(possible.values())))


def _requested_types(
    offered: Sequence[ErrorType], config: Config, most_distractors: int
) -> list[ErrorType]:
    if config.error_types is None:
        ordinary = (t for t in offered if not t.structural)
        return [t for t in ordinary if most_distractors or not t.needs_distractor]
    types = [t for t in offered if t.name in config.error_types]
    for error_type in types:
        if error_type.needs_distractor and not most_distractors:
            raise OptionError("distractors", f"{error_type.name} needs at least one distractor")
    return types


def _joint_weights(
    types: Sequence[ErrorType], config: Config, max_steps: int
) -> dict[_Choice, float]:
    shortest, longest = config.steps or DEFAULT_STEPS
    lengths = {n: position_weights(config.error_step, n) for n in range(shortest, longest + 1)}
    if not any(lengths.values()):
        raise OptionError(
            "error_step",
            f"a chain of at most {longest} steps has no step {config.error_step!r} "
            "(steps count from 0); allow longer chains or choose another error step",
        )
    weights = {}
    for steps in range(shortest, min(longest, max_steps) + 1):
        positions = lengths[steps]
        possible = {k: _shares(types, config, k, steps) for k in positions}
        total = sum(positions[k] for k in positions if possible[k])
        for k, shares in possible.items():
            for error_type, share in shares.items():
                chance = positions[k] / total * share / sum(shares.values())
                weights[_Choice(steps, k, error_type)] = chance
    return weights


def _notes(domain: Domain, config: Config, unplaced: Sequence[ErrorType]) -> list[str]:
    """What the domain cannot give of what was asked, where it gives the rest."""
    found, longest = [], (config.steps or DEFAULT_STEPS)[1]
    if domain.max_steps < longest:
        found.append(f"{domain.name} has chains of at most {domain.max_steps} steps, not {longest}")
    if names := [
        own.name for own in unplaced if own.name not in (config.exclude_error_types or ())
    ]:
        found.append(f"{domain.name} has no {', '.join(names)} at these lengths and places")
    return found


def _why_unplaced(error_type: ErrorType, config: Config, domain: Domain) -> str:
    shortest, longest = config.steps or DEFAULT_STEPS
    cause = error_type.why_not_elsewhere
    if shortest > domain.max_steps or not cause:
        cause = f"a chain of {domain.name} has at most {domain.max_steps} steps"
    return (
        f"{error_type.name} is impossible with error step {config.error_step} and "
        f"{shortest} to {longest} steps: {cause}"
    )


def _conditional_right_answer_rate(
    domain: Domain, config: Config, weights: Mapping[_Choice, float]
) -> float:
    """The rate among errors before the last step that gives the requested rate among all."""
    asked = config.right_answer_rate
    rate = domain.right_answer_rate if asked is None else asked
    if not rate:
        return 0
    ordinary = sum(w for choice, w in weights.items() if not choice.error_type.structural)
    room = sum(w for choice, w in weights.items() if choice.may_end_right) / (ordinary or 1)
    if asked and domain.right_answer_rate is None:
        raise Unsuited(
            "right_answer_rate", f"no corrupted chain of {domain.name} can reach the right answer"
        )
    if asked and ordinary and asked > room + 1e-9:
        # Only a domain whose chains are cut short can fail here where the others do not.
        cut_short = domain.max_steps < (config.steps or DEFAULT_STEPS)[1]
        raise (Unsuited if cut_short else OptionError)(
            "right_answer_rate",
            f"can be at most {int(room * 100 + 1e-6) / 100} in {domain.name} "
            "here, since an error at the last step always changes the answer; "
            "lower it, or move the errors earlier",
        )
    return rate / room if room else 0
