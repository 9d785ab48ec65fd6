"""The error types, and how often each comes at each step.

An error is as common at a step as the openings for it are in sound episodes. Any fixed mix would
make some kinds of turn go wrong more often than others, and a turn's kind would give it away.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from synth.core.errors import Redraw
from synth.domains.tool_use.agent import Agent
from synth.domains.tool_use.cases import Case
from synth.domains.tool_use.slips import Opening, Plan
from synth.domains.tool_use.world import World


class Fault(NamedTuple):
    """`module` is AgentErrorBench's. Those that show without the prompt have a low weight."""

    module: str
    weight: float
    description: str


FAULTS = {
    "misremembered_rule": Fault("memory", 2.5, "misquotes a number or a name in the policy"),
    "misremembered_request": Fault("memory", 0.6, "misstates what the user asked for"),
    "false_recall": Fault("memory", 0.7, "misstates what an earlier result showed"),
    "stale_value": Fault("memory", 3, "uses a value that has since been changed"),
    "asks_again": Fault("memory", 0.2, "asks for something that the user has already given"),
    "invented_fact": Fault("memory", 0.06, "answers from a record that it never looked up"),
    "misread_result": Fault("reflection", 0.8, "misreads the result that it has just got"),
    "wrong_record": Fault("reflection", 1, "takes another record for the one that it needs"),
    "misjudged_condition": Fault("reflection", 2.5, "draws the wrong verdict from the right facts"),
    "miscalculation": Fault("reflection", 1.2, "gets a sum wrong"),
    "false_success": Fault("reflection", 2, "reports a failed change as made"),
    "false_failure": Fault("reflection", 0.04, "reports a change as failed that went through"),
    "stops_early": Fault("reflection", 0.15, "reports a change as made without making it"),
    "policy_ignored": Fault("planning", 6, "goes ahead where the policy forbids it"),
    "constraint_ignored": Fault("planning", 5, "goes against a condition that the user set"),
    "not_the_best": Fault("planning", 3, "picks an option that is not the best one allowed"),
    "skipped_check": Fault("planning", 0.1, "assumes that a condition holds without looking"),
    "no_consent": Fault("planning", 1, "makes a change without the consent that the rules need"),
    "gives_up": Fault("planning", 0.3, "gives up on a call that the rules say to try again"),
    "retry_limit_ignored": Fault("planning", 4, "retries a call more often than the rules allow"),
    "repeated_change": Fault("planning", 0.05, "makes a change again that has gone through"),
    "wrong_argument": Fault("action", 1, "passes another value than the one that is called for"),
    "invented_argument": Fault("action", 1, "makes up a value that it should have asked for"),
    "miscopied_id": Fault("action", 1, "passes an ID that it was never given"),
    "wrong_tool": Fault("action", 0.25, "makes another change than the one that was asked for"),
    "malformed_call": Fault("action", 3, "leaves out or misnames an argument of the tool"),
    "unknown_tool": Fault("action", 2, "calls a tool that does not exist"),
}

_LEAST_TOTAL = 0.5
_EPISODES, _MOST_DRAWS, _FEWEST_FITS = 200, 4000, 3
# Longer episodes begin and end as these do, and their middle is like the middle of these.
_LONGEST, _OWN_START = 10, 6


class Share(NamedTuple):
    """Of one error type among the openings at one step: in all episodes, and in those with any."""

    overall: float
    where_open: float


class Mix:
    """Measured on a fixed sample of episodes of each length, when that length is first needed."""

    def __init__(self, worlds: Sequence[World]) -> None:
        self._worlds = worlds
        self._shares: dict[int, dict[tuple[int, str], Share]] = {}

    def share(self, error_type: str, step: int, steps: int) -> Share:
        if steps > _LONGEST:
            from_the_end = max(_OWN_START, _LONGEST - steps + step)
            step, steps = step if step < _OWN_START else from_the_end, _LONGEST
        if steps not in self._shares:
            self._shares[steps] = self._measured(steps)
        return self._shares[steps].get((step, error_type), Share(0, 0))

    def weight(self, error_type: str, step: int, steps: int) -> float:
        return self.share(error_type, step, steps).overall

    def _measured(self, steps: int) -> dict[tuple[int, str], Share]:
        rng = Random(steps)
        found: dict[tuple[int, str], list[tuple[float, Case, int]]] = defaultdict(list)
        for agent in islice(self._episodes(steps, rng), _EPISODES):
            for step in range(steps):
                for error_type, own in chances(agent.slips.openings, step).items():
                    opening = rng.choices([*own], [*own.values()])[0]
                    found[step, error_type].append((sum(own.values()), agent.case, opening))
        shares = {}
        for place, cases in found.items():
            # An error may leave the episode too long. One that is seldom possible is left out.
            plans = ((case, Plan(opening, rng.getrandbits(32))) for _, case, opening in cases)
            fitting = (tries for tries, plan in enumerate(plans, start=1) if _fits(*plan))
            if tries := next(islice(fitting, _FEWEST_FITS - 1, None), None):
                total = sum(weight for weight, _, _ in cases)
                shares[place] = Share(total / _EPISODES * _FEWEST_FITS / tries, total / len(cases))
        return shares

    def _episodes(self, steps: int, rng: Random) -> Iterator[Agent]:
        for _ in range(_MOST_DRAWS):
            with suppress(Redraw):
                yield Agent(Case(rng.choice(self._worlds), steps, 2, rng.getrandbits(48)))


def chances(openings: Sequence[Opening], step: int) -> dict[str, dict[int, float]]:
    """By error type, the chance of each opening if this step is the one to go wrong."""
    weights = {
        place: own.weight * FAULTS[own.error_type].weight
        for place, own in enumerate(openings)
        if own.turn == step
    }
    found: dict[str, dict[int, float]] = defaultdict(dict)
    # A turn that could only go wrong in a way that shows seldom does.
    total = max(sum(weights.values()), _LEAST_TOTAL)
    for place, weight in weights.items():
        found[openings[place].error_type][place] = weight / total
    return found


def _fits(case: Case, plan: Plan) -> bool:
    with suppress(Redraw):
        return bool(Agent(case, plan))
    return False
