"""Agents' episodes in simulated worlds. docs/agents.md is the guide."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

from synth.core.episodes import Message
from synth.core.errors import Redraw
from synth.domains.base import Domain
from synth.domains.parts import ErrorType, Problem, Spec, Step, Templates
from synth.domains.tool_use.agent import Agent
from synth.domains.tool_use.backend import replay
from synth.domains.tool_use.cases import Case
from synth.domains.tool_use.chats import for_template
from synth.domains.tool_use.checking import checked_worlds
from synth.domains.tool_use.errors import FAULTS, Mix, chances
from synth.domains.tool_use.proofs import opening_constants, premise, refuting_values, steps_of
from synth.domains.tool_use.slips import Plan
from synth.domains.tool_use.toolkit import toolkit
from synth.domains.tool_use.wording import SLOTS, opening_messages, step_messages
from synth.domains.tool_use.world import (
    Amount,
    Change,
    Choice,
    Condition,
    Field,
    Link,
    Table,
    Task,
    World,
)
from synth.domains.tool_use.worlds import WORLDS
from synth.domains.wording.library import Vocabulary
from synth.domains.wording.phrasebook import Speaker
from synth.verifiers.transcripts import term_for

__all__ = [
    "WORLDS",
    "Amount",
    "Change",
    "Choice",
    "Condition",
    "Field",
    "Link",
    "Table",
    "Task",
    "ToolUse",
    "World",
    "for_template",
    "replay",
]

NAME = "tool_use"
_DRAWS_AN_ATTEMPT = 20


class ToolUse(Domain):
    """For worlds of your own: `synth.register_domain(ToolUse([my_world], name="my_name"))`."""

    rules = {  # noqa: RUF012
        "ask": "asks the user for what is missing",
        "look_up": "gets a record by its ID",
        "search": "searches for records",
        "retry": "makes a failed call again",
        "propose": "says what it will change, and asks for consent",
        "change": "makes a change",
        "report": "says whether it succeeded",
        "answer": "answers a question",
        "decline": "says why it makes no change",
        "sign_off": "ends the conversation",
    }
    max_steps = 20
    text_check = "episode"
    voices = ("plain",)
    mirrored = ("misremembered_rule", "misremembered_request")

    def __init__(self, worlds: Sequence[World] = WORLDS, *, name: str = NAME) -> None:
        self.name, self.worlds = name, checked_worlds(worlds)
        self.template_files = Templates(SLOTS, shared=None if name == NAME else NAME)
        self._mix = Mix(self.worlds)
        self.error_types = [
            ErrorType(
                error_type,
                fault.description,
                why_not_elsewhere="its worlds have no turn there that can go wrong in that way",
                where=partial(self._mix.weight, error_type),
            )
            for error_type, fault in FAULTS.items()
        ]

    def sample_for(self, spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem | None:
        """Few episodes allow any one error, so the episode is drawn first, and then its error."""
        step, steps = spec.error_step, spec.steps
        emphasis = {name: spec.emphasis[name] for name in spec.mix[step]}
        shares = [
            self._mix.share(name, step, steps).where_open * emphasis[name] for name in emphasis
        ]
        usual = min(sum(shares), max(emphasis.values()))
        for _ in range(_DRAWS_AN_ATTEMPT):
            with suppress(Redraw):
                case = Case(rng.choice(self.worlds), steps, spec.distractors, rng.getrandbits(48))
                sound = Agent(case)
                weights = {
                    opening: chance * emphasis.get(name, 0)
                    for name, own in chances(sound.slips.openings, step).items()
                    for opening, chance in own.items()
                }
                if rng.random() * usual < sum(weights.values()):
                    (opening,) = rng.choices([*weights], [*weights.values()])
                    # The case gains the records that only the corrupted twin will ask for.
                    faulty = Agent(case, Plan(opening, rng.getrandbits(48)))
                    return _episode(sound, faulty, sound.slips.openings[opening].error_type)
        return None

    def work_through(
        self, problem: Problem, spec: Spec, mistake: str | None, seed: int
    ) -> list[Step]:
        assert isinstance(problem, _Episode)
        if not mistake and spec.error_type in self.mirrored:
            # In a mirror it is the sound twin that goes astray there.
            return steps_of(Agent(problem.sound.case, cited=spec.error_step))
        return steps_of(problem.plan or problem.sound)

    def countermodel(self, problem: Problem, wrong: Step) -> str | None:
        return refuting_values(problem, wrong.claim) or super().countermodel(problem, wrong)

    def word_prompt(self, problem: Problem, rng: Speaker) -> list[Message]:
        return opening_messages(problem.data, rng)

    def word(self, problem: Problem, step: Step, rng: Speaker) -> list[Message]:
        return step_messages(step.data, rng)

    def mirror_problem(
        self, problem: Problem, right: Step, wrong: Sequence[Step], error: int
    ) -> Problem | None:
        """The rule or the wish as the wrong turn quotes it, if the episode turns on that."""
        if wrong[error].rule == right.rule and not any(error in own.uses_steps for own in wrong):
            return None
        for constant, value, clause in wrong[error].data["recalled"]:
            start, meant = premise(constant, "")[:-1], premise(constant, term_for(value))
            premises = [meant if own.startswith(start) else own for own in problem.premises]
            if premises != problem.premises:
                data = problem.data | {
                    part: [_requoted(own, constant, clause) for own in problem.data[part]]
                    for part in ("system", "request")
                }
                return replace(problem, premises=premises, data=data, key=[problem.key, meant])
        return None


@dataclass(frozen=True, kw_only=True)
class _Episode(Problem):
    """Drawing one runs both twins, so they are kept. The corrupted one is the `plan`."""

    sound: Agent


def _episode(agent: Agent, faulty: Agent, error_type: str) -> Problem:
    case, definitions = agent.case, agent.notes.definitions
    request = case.requests[0]
    premises = [premise(own, definitions[own]) for own in opening_constants(agent)]
    record = case.records[request.task.about][request.target]
    fields = [value for name, value in record.items() if not name.endswith("_id")]
    return _Episode(
        declarations="",
        premises=premises,
        goal="true",
        tools=toolkit(case.world, case.naming)[1],
        data={
            "seed": case.seed,
            "system": agent.user.system,
            "request": agent.notes.turns[0].heard,
            "state": case.state,
        },
        key=[case.world.name, request.task.goal, premises, fields],
        theme=case.world.name,
        plan=faulty,
        error_type=error_type,
        sound=agent,
    )


def _requoted(remark: dict[str, Any], constant: str, clause: str) -> dict[str, Any]:
    return remark | {"clause": clause} if remark.get("constant") == constant else remark
