"""The formats that teach a language model to be a critic."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pyarrow as pa

from synth.core.chains import Chain, Pair
from synth.datasets.critiques.lessons import Lesson, critiques, questions
from synth.datasets.critiques.natural import lesson_of
from synth.io.step_labels import Example
from synth.verifiers.formal import Formal


@dataclass(frozen=True)
class CritiqueFormat:
    """With `chat`, the columns are TRL's conversational ones, and else R-PRM's."""

    protocol: str
    method: Literal["sft", "dpo", "grpo"]
    chat: bool = False

    @property
    def needs_twins(self) -> bool:
        """A false critique takes its belief from the twin."""
        return self.method == "dpo"

    def lessons(self, examples: Sequence[Example]) -> list[Lesson]:
        rows = (own.row for own in examples)
        chains = [Chain(**{**row, "formal": Formal(**row["formal"])}) for row in rows]
        if len(chains) == 1:
            lesson = lesson_of(chains[0], self.protocol, with_critique=self.method != "grpo")
            return [lesson] if lesson else []
        pair = Pair(*chains).labelled()
        if self.method == "grpo":
            return [*questions(pair, self.protocol)]
        return [*critiques(pair, self.protocol, with_rejected=self.method == "dpo")]

    def record(self, lesson: Lesson) -> dict[str, Any]:
        asked = [{"role": "user", "content": lesson.prompt}]
        if self.method == "grpo":
            return {
                "prompt": asked,
                "data_source": f"prm-synth/{self.protocol}",
                "reward_model": {"style": "rule", "ground_truth": lesson.verdict},
                "extra_info": {"id": lesson.id},
            }
        replies = zip(self._replies, (lesson.critique, lesson.rejected), strict=False)
        record: dict[str, Any] = {"id": lesson.id, "verdict": lesson.verdict}
        if not self.chat:
            return record | {"instruction": lesson.prompt, **dict(replies)}
        turns = {name: [{"role": "assistant", "content": text}] for name, text in replies}
        return record | {"prompt": asked, **turns}

    def schema(self) -> pa.Schema:
        return pa.Table.from_pylist([self.record(Lesson("", "", ""))]).schema

    @property
    def _replies(self) -> tuple[str, ...]:
        if self.method == "dpo":
            return "chosen", "rejected"
        return ("completion",) if self.chat else ("output",)


CRITIQUE_FORMATS = {
    "r-prm-sft": CritiqueFormat("r-prm", "sft"),
    "r-prm-dpo": CritiqueFormat("r-prm", "dpo"),
    "gprm-sft": CritiqueFormat("gprm", "sft"),
    "critic-sft": CritiqueFormat("critic", "sft"),
    "grpo": CritiqueFormat("gprm", "grpo"),
}
