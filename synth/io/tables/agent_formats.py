"""The rows of AgentErrorBench, Who&When and AgentProcessBench. A bad row raises ValueError."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from synth.core.episodes import Episode, episode_text, opening_text
from synth.core.errors import InputError
from synth.io.tables.cells import as_id, as_integer, as_list, as_mapping, as_text, converted

ERROR_BENCH, WHO_AND_WHEN, PROCESS_BENCH = "AgentErrorBench", "Who&When", "AgentProcessBench"
AGENT_FORMATS = (ERROR_BENCH, WHO_AND_WHEN, PROCESS_BENCH)
# AgentErrorBench's types of error, by module.
ERROR_TYPES = {
    "memory": ("over_simplification", "memory_retrieval_failure", "hallucination"),
    "reflection": (
        "progress_misjudge",
        "outcome_misinterpretation",
        "causal_misattribution",
        "hallucination",
    ),
    "planning": ("constraint_ignorance", "impossible_action", "inefficient_plan"),
    "action": ("misalignment", "invalid_action", "format_error", "parameter_error"),
    "system": ("step_limit", "tool_execution_error", "llm_limit", "environment_error"),
}
_RESPELT = {"plan": "planning", "plan_inefficient": "inefficient_plan"}
_PAST_THE_END = "its label points past the end of its trace"

Row = Mapping[str, Any]


class Blame(NamedTuple):
    """Whom and what a label or a scorer blames for a failure, beside the step."""

    agent: str | None = None
    module: str | None = None
    type: str | None = None

    @classmethod
    def of(cls, agent: object = None, module: object = None, type: object = None) -> "Blame":
        """In one spelling. "Orchestrator (thought)" is the orchestrator."""
        speaker = re.sub(r"[\W_]+", "", (as_text(agent) or "").partition("(")[0]).casefold()
        return cls(speaker or None, _term(module), _term(type))


def agent_error_bench(row: Row) -> dict[str, Any]:
    """A label that has been joined with its trace."""
    episode = _episode(converted(row, "messages", as_list))
    module, kind = row.get("critical_failure_module"), None
    labels = _one_failure(row, "critical_failure_step", episode, first=1)
    for note in converted(row, "step_annotations", lambda cell: as_list(cell or [])):
        if as_integer(as_mapping(note).get("step")) == labels.index(False) + 1:
            details = {_term(name): own for name, own in as_mapping(note).items()}
            kind = as_mapping(details.get(_term(module)) or {}).get("failure_type")
    blame = Blame.of(module=module, type=kind)
    return _texts(episode) | {"labels": labels, "blame": blame, "error_type": blame.type}


def who_and_when(row: Row) -> dict[str, Any]:
    """Every entry of the history is a step, as the labels count them, whoever speaks."""
    history = converted(row, "history", lambda cell: [*map(as_mapping, as_list(cell))])
    # The hand-crafted logs have the speaker as the role.
    speakers = [as_text(own.get("name")) or as_text(own.get("role")) for own in history]
    turns = [
        {"role": "assistant", "name": speaker, "content": own.get("content")}
        for speaker, own in zip(speakers, history, strict=True)
    ]
    episode = _episode([{"role": "user", "content": row.get("question")}, *turns])
    return _texts(episode) | {
        "labels": _one_failure(row, "mistake_step", episode, first=0),
        "blame": Blame.of(row.get("mistake_agent")),
        "speakers": tuple(Blame.of(speaker).agent for speaker in speakers),
    }


def agent_process_bench(row: Row) -> dict[str, Any]:
    episode = _episode(converted(row, "messages", as_list), _tools(row))
    rated = converted(row, "step_labels", _ratings)
    for turn in sorted(rated.keys() - set(episode.turns)):
        raise ValueError(f"step_labels: message {turn} is no assistant turn")
    ratings = [rated.get(turn) for turn in episode.turns]
    fields = _texts(episode) | {
        "labels": tuple(None if rating is None else rating >= 0 for rating in ratings),
        "neutral_steps": tuple(step for step, rating in enumerate(ratings) if rating == 0),
    }
    if own_id := as_id(row.get("total_index")):
        fields["id"] = own_id
    return fields


def chat_export(row: Row) -> dict[str, Any]:
    """Ours, whose column `labels` has one for each assistant turn."""
    return _texts(_episode(converted(row, "messages", as_list), _tools(row)))


def opening(row: Row, column: str) -> str:
    """The prompt of the episode that the column holds, or begins."""
    return opening_text(converted(row, column, as_list), _tools(row))


def _tools(row: Row) -> list[Any] | None:
    return converted(row, "tools", lambda cell: as_list(cell) if as_text(cell) else None)


def _ratings(cell: object) -> dict[int, int]:
    given = {int(turn): as_integer(rating) for turn, rating in as_mapping(cell).items()}
    if not set(given.values()) <= {1, 0, -1, None}:
        raise ValueError("each must be 1, 0 or -1")
    return {turn: rating for turn, rating in given.items() if rating is not None}


def _one_failure(row: Row, column: str, episode: Episode, first: int) -> tuple[bool | None, ...]:
    """People named the step that decided the failure, and did not call the others sound."""
    step = converted(row, column, as_integer)
    if step is None or step < first:
        raise ValueError(f"{column}: must be a step, counted from {first}")
    if step - first >= len(episode.steps):
        raise ValueError(_PAST_THE_END)
    return tuple(False if own == step - first else None for own in range(len(episode.steps)))


def _episode(messages: list[Any], tools: list[Any] | None = None) -> Episode:
    try:
        return episode_text(messages, tools)
    except InputError as error:  # It would end the reading of the whole file.
        raise ValueError(str(error)) from None


def _texts(episode: Episode) -> dict[str, Any]:
    return {"problem": episode.prompt, "steps": tuple(episode.steps)}


def _term(cell: object) -> str | None:
    term = "_".join(re.findall(r"[^\W_]+", (as_text(cell) or "").casefold()))
    return _RESPELT.get(term, term) or None
