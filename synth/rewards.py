"""Rewards for TRL and verl: for a critic's verdict on the `grpo` export, and for sound steps."""

from collections.abc import Mapping, Sequence
from typing import Any

from synth.core.episodes import content_text
from synth.core.errors import InputError
from synth.scoring.scorers.verdicts import PROTOCOLS, verdict_in
from synth.solutions.answers.steps import split_steps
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
    prompts: Sequence[_Text], completions: Sequence[_Text], **unused: Any
) -> list[float]:
    """For TRL's GRPOTrainer."""
    return [
        _share_unrefuted(_last_text(prompt), _last_text(completion))
        for prompt, completion in zip(prompts, completions, strict=True)
    ]


def _share_unrefuted(problem: str, solution: str) -> float:
    """The share of the steps that come before the first refuted one. No steps earn nothing."""
    labels = prove_steps(problem, split_steps(solution)).labels
    return labels.index(False) / len(labels) if False in labels else float(bool(labels))


def _last_text(text: _Text) -> str:
    return text if isinstance(text, str) else content_text(text[-1].get("content"))
