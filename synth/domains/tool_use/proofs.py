"""From an agent's notebook to steps: each brings the premises that it is the first to need."""

import json
import re
from typing import Any

from synth.core.seeding import digest
from synth.domains.parts import Problem, Step
from synth.domains.tool_use.agent import Agent
from synth.domains.tool_use.backend import observation
from synth.verifiers.exact import parsed, value_of
from synth.verifiers.formal import number_term
from synth.verifiers.transcripts import constants_in

_UNSEEN = re.compile(r"unseen\w+")
# Below and above every value in a world.
_EXTREMES = (-1, 10**10)


def premise(constant: str, term: str) -> str:
    return f"(= {constant} {term})"


def opening_constants(agent: Agent) -> list[str]:
    """Of the rules and the request, which both twins hold from the start."""
    remarks = [*agent.user.system, *agent.notes.turns[0].heard]
    return [own["constant"] for own in remarks if "constant" in own]


def steps_of(agent: Agent) -> list[Step]:
    definitions, turns = agent.notes.definitions, agent.notes.turns
    places = {constant: place for place, constant in enumerate(opening_constants(agent))}
    steps = []
    for index, turn in enumerate(turns):
        claim = f"(and {' '.join(turn.claims)})" if turn.claims[1:] else turn.claims[0]
        constants, earlier = _sources(claim, index, definitions)
        new = [own for own in constants if own not in places]
        places |= {own: place for place, own in enumerate(new, len(places))}
        is_last = index == len(turns) - 1
        steps.append(
            Step(
                turn.rule,
                claim,
                premises=[premise(own, definitions[own]) for own in new],
                uses_premises=sorted(places[own] for own in constants),
                uses_steps=sorted(earlier),
                answer=json.dumps(agent.outcome, ensure_ascii=False) if is_last else None,
                data=_data(agent, index),
            )
        )
    return steps


def refuting_values(problem: Problem, claim: str) -> str | None:
    """Each premise defines a constant by earlier ones, so only what is unseen must be chosen."""
    definitions = [parsed(own) for own in (*problem.background, *problem.premises)]
    for extreme in _EXTREMES:
        values = dict.fromkeys(_UNSEEN.findall(problem.declarations), extreme)
        for _, constant, term in definitions:
            values[constant] = value_of(term, values)
        if not value_of(parsed(claim), values):
            return f"(and {' '.join([_fixed(*own) for own in values.items()])})"
    return None


def _fixed(constant: str, value: int) -> str:
    if isinstance(value, bool):
        return constant if value else f"(not {constant})"
    return premise(constant, number_term(value))


def _sources(claim: str, turn: int, definitions: dict[str, str]) -> tuple[list[str], set[int]]:
    """The constants that a claim needs, each after those that define it, and the earlier turns."""
    constants, earlier = dict[str, None](), set[int]()

    def visit(term: str) -> None:
        for name, kind, made in constants_in(term):
            if kind in ("arg", "said", "found") and made < turn:
                earlier.add(made)
            elif name in definitions and name not in constants:
                visit(definitions[name])
                constants[name] = None

    visit(claim)
    return [*constants], earlier


def _data(agent: Agent, index: int) -> dict[str, Any]:
    turn, turns = agent.notes.turns[index], agent.notes.turns
    data: dict[str, Any] = {"remarks": turn.remarks, "recalled": turn.recalled}
    if turn.result is not None:
        call = {"id": _call_id(agent, index - 1), "name": turns[index - 1].tool}
        data["result"] = call | {"content": observation(turn.result)}
    elif index:
        data["heard"] = turn.heard
    if turn.tool:
        data["call"] = {
            "id": _call_id(agent, index),
            "name": turn.tool,
            "arguments": turn.arguments,
        }
    return data


def _call_id(agent: Agent, turn: int) -> str:
    return f"call_{digest(agent.case.seed, turn)[:24]}"
