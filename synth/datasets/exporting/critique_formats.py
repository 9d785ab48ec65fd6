"""The formats that teach a language model to be a critic."""

from dataclasses import dataclass
from typing import Any, Literal

import pyarrow as pa

from synth.core.chains import Pair
from synth.datasets.critiques.lessons import Lesson, critiques, questions


@dataclass(frozen=True)
class CritiqueFormat:
    """With `chat`, the columns are TRL's conversational ones, and else R-PRM's."""

    protocol: str
    method: Literal["sft", "dpo", "grpo"]
    chat: bool = False

    def lessons(self, pair: Pair) -> list[Lesson]:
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
