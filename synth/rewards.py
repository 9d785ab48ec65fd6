"""Reward functions for the `grpo` export: 1 for the right verdict, and 0 for anything else."""

from collections.abc import Mapping, Sequence
from typing import Any

from synth.core.errors import InputError
from synth.scoring.scorers.verdicts import PROTOCOLS, verdict_in

__all__ = ["compute_score", "verdict_reward"]


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Any = None, **unused: Any
) -> float:
    """For verl."""
    protocol = data_source.removeprefix("prm-synth/")
    if protocol not in PROTOCOLS:
        raise InputError(f"the data_source {data_source[:60]!r} is not from a grpo export")
    return float(verdict_in(protocol, solution_str) == str(ground_truth))


def verdict_reward(
    completions: Sequence[str | Sequence[Mapping[str, Any]]],
    data_source: Sequence[str],
    reward_model: Sequence[Mapping[str, str]],
    **unused: Any,
) -> list[float]:
    """For TRL's GRPOTrainer, which would skip a reward of None and so not punish it."""
    texts = (own if isinstance(own, str) else own[-1].get("content") or "" for own in completions)
    return [
        compute_score(source, text, expected["ground_truth"])
        for source, text, expected in zip(data_source, texts, reward_model, strict=True)
    ]
