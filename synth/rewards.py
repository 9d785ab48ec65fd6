"""Rewards for TRL and verl: for a critic's verdict on the `grpo` export, and for sound steps."""

from collections.abc import Mapping, Sequence
from typing import Any

from synth.core.episodes import content_text
from synth.core.errors import InputError
from synth.scoring.scorers.verdicts import PROTOCOLS, verdict_in
from synth.solutions.answers.steps import split_steps
from synth.solutions.episodes import find_trace, prove_episode
from synth.solutions.refuting import prove_steps

__all__ = ["compute_score", "solver_reward", "solver_score", "verdict_reward"]

_Text = str | Sequence[Mapping[str, Any]]


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Any = None, **unused: Any
) -> float:
    """For verl."""
    protocol = data_source.removeprefix("prm-synth/")
    if protocol not in PROTOCOLS:
        raise InputError(f"the data_source {data_source[:60]!r} is not from a grpo export")
    return float(verdict_in(protocol, solution_str) == str(ground_truth))


def verdict_reward(
    completions: Sequence[_Text],
    data_source: Sequence[str],
    reward_model: Sequence[Mapping[str, str]],
    **unused: Any,
) -> list[float]:
    """For TRL's GRPOTrainer, which would skip a reward of None and so not punish it."""
    texts = map(_last_text, completions)
    return [
        compute_score(source, text, expected["ground_truth"])
        for source, text, expected in zip(data_source, texts, reward_model, strict=True)
    ]


def solver_score(
    data_source: str, solution_str: str, ground_truth: Any, extra_info: Any = None, **unused: Any
) -> float:
    """For verl, which passes no prompt. Its recipes keep the problem in `extra_info`."""
    return _share_unrefuted(str((extra_info or {}).get("question") or ""), solution_str)


def solver_reward(
    prompts: Sequence[_Text],
    completions: Sequence[_Text],
    tools: Sequence[Any] | None = None,
    **unused: Any,
) -> list[float]:
    """For TRL's GRPOTrainer. With `tools` or with calls, the steps are an agent's turns."""
    listed = [None] * len(prompts) if tools is None else tools
    return [_reward(*own) for own in zip(prompts, completions, listed, strict=True)]


def _reward(prompt: _Text, completion: _Text, tools: Any) -> float:
    before, turns = _as_chat(prompt, "user"), _as_chat(completion, "assistant")
    if not (trace := find_trace({"messages": [*before, *turns], "tools": tools})):
        return _share_unrefuted(_last_text(prompt), _last_text(completion))
    if not any(own.get("content") or own.get("tool_calls") for own in turns):
        return 0.0
    given = sum(own["role"] == "assistant" for own in before)
    return _share(prove_episode(trace.messages, trace.tools).labels[given:])


def _as_chat(text: _Text, role: str) -> Sequence[Mapping[str, Any]]:
    return [{"role": role, "content": text}] if isinstance(text, str) else text


def _share_unrefuted(problem: str, solution: str) -> float:
    return _share(prove_steps(problem, split_steps(solution)).labels)


def _share(labels: Sequence[bool | None]) -> float:
    """The share of the steps that come before the first refuted one. No steps earn nothing."""
    return labels.index(False) / len(labels) if False in labels else float(bool(labels))


def _last_text(text: _Text) -> str:
    return text if isinstance(text, str) else content_text(text[-1].get("content"))
