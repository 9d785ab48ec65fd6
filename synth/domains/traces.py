"""How a domain's problem and steps are stored: in the columns `formal` and `trace`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from types import UnionType
from typing import Any, Generic, TypeVar, get_args

from pydantic import TypeAdapter

from synth.core.chains import Chain
from synth.core.episodes import episode_text
from synth.core.errors import InputError
from synth.domains.base import Domain
from synth.domains.paragraphs import Paragraph
from synth.domains.parts import Problem, Step
from synth.verifiers.formal import Formal
from synth.verifiers.transcripts import background, declarations

TRACE_VERSION = 2

ProblemData = TypeVar("ProblemData")
StepData = TypeVar("StepData")


@dataclass(frozen=True)
class Trace(Generic[ProblemData, StepData]):
    """The `data` of a problem and of its steps, with the voice that they were worded in."""

    version: int
    voice: str
    phrasing_seed: int
    problem: ProblemData
    steps: list[StepData]


def formal_of(
    problem: Problem, steps: Sequence[Step], text_check: str, countermodel: str | None = None
) -> Formal:
    return Formal(
        declarations=problem.declarations,
        background=list(problem.background),
        premises=list(problem.premises),
        claims=[step.claim for step in steps],
        goal=problem.goal,
        checks=[step.check for step in steps],
        uses_premises=[list(step.uses_premises) for step in steps],
        uses_steps=[list(step.uses_steps) for step in steps],
        countermodel=countermodel,
        text_check=text_check,
    )


def with_all_premises(problem: Problem, steps: Sequence[Step]) -> Problem:
    """An episode's premises grow with its steps, and its constants are declared by their names."""
    if problem.tools is None:
        return problem
    premises = [*problem.premises, *[premise for step in steps for premise in step.premises]]
    terms = [*premises, *[step.claim for step in steps]]
    return replace(
        problem, declarations=declarations(terms), background=background(terms), premises=premises
    )


def text_columns(problem: Problem, prompt: Any, steps: list[Any]) -> dict[str, Any]:
    """From the words of the prompt and of each step, which in an episode are lists of messages."""
    if problem.tools is None:
        return {"prompt": prompt, "completions": steps}
    messages = [message for own in (prompt, *steps) for message in own]
    episode = episode_text(messages, problem.tools)
    return {
        "prompt": episode.prompt,
        "completions": episode.steps,
        "messages": json.dumps(messages, ensure_ascii=False),
        "tools": json.dumps(problem.tools, ensure_ascii=False),
    }


def write_trace(domain: Domain, trace: Trace[Any, Any]) -> str:
    return _format_for(domain, trace.voice, type(trace.problem)).dump_json(trace).decode()


def read_trace(domain: Domain, chain: Chain) -> Trace[Any, Any]:
    try:
        voice = json.loads(chain.trace)["voice"]
        trace = _format_for(domain, voice).validate_json(_as_version_2(chain.trace))
    except (ValueError, TypeError, KeyError, RecursionError):
        trace = None
    if not trace or trace.version != TRACE_VERSION or len(trace.steps) != len(chain.completions):
        raise InputError(f"row {chain.id}: its trace is not one that this release reads")
    return trace


def _as_version_2(stored: str) -> str:
    """Version 1 differs only for a user's domain, whose whole problem and steps it held."""
    trace = json.loads(stored)
    if trace["version"] != 1:
        return stored
    if {*trace["problem"]} == {"problem", "steps", "seed"}:
        trace["problem"] = trace["problem"]["problem"]["data"]
        trace["steps"] = [step["data"] for step in trace["steps"]]
    return json.dumps(trace | {"version": 2})


def _format_for(domain: Domain, voice: str, known: Any = None) -> TypeAdapter[Trace[Any, Any]]:
    """`known` is the problem's own type, which pydantic writes far faster than a union."""
    problem, step = domain.data_types
    problem = known if isinstance(problem, UnionType) and known in get_args(problem) else problem
    return _format(problem, step, voice == "chat" and domain.chat is not None)


@cache
def _format(problem_type: Any, step_type: Any, in_paragraphs: bool) -> TypeAdapter[Trace[Any, Any]]:
    if in_paragraphs:
        step_type = Paragraph[step_type]
    return TypeAdapter(Trace[problem_type, step_type])
