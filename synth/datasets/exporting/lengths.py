"""Which errors a trainer would cut off, by its own tokenizer."""

from functools import partial

from synth.core.extras import require_extra
from synth.datasets.critiques.lessons import Lesson
from synth.io.step_labels import Example
from synth.scoring.scorers import encoding
from synth.scoring.scorers.checkpoints import loading


class Lengths:
    """Encoding a row also shows whether each marker is one token in its context."""

    def __init__(
        self, name: str, most: int | None, format: str, marker: str, separator: str
    ) -> None:
        require_extra("train", "a tokenizer", "transformers")
        from transformers import AutoTokenizer

        with loading(name):
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        self._tokenizer = tokenizer
        self.most = most or int(tokenizer.model_max_length)
        if format == "qwen":
            self._encode = partial(encoding.qwen, tokenizer)
        elif format == "math-shepherd":
            self._encode = partial(encoding.shepherd, tokenizer, marker=marker)
        else:
            self._encode = partial(
                encoding.StepEncoder.of(None, tokenizer, separator).encode, tokenizer
            )

    def cuts_off_error(self, chain: Example) -> bool:
        """Or, where there is none, the first step that has a label."""
        needed = chain.labels.index(False not in chain.labels)
        return self._encode(chain.problem, chain.steps).places[needed] >= self.most

    def cuts_off_lesson(self, lesson: Lesson) -> bool:
        """The verdict comes last, so any cut loses it."""
        tokenizer, reply = self._tokenizer, max(lesson.critique, lesson.rejected, key=len)
        turns = [{"role": "user", "content": lesson.prompt}]
        turns += [{"role": "assistant", "content": reply}] * bool(reply)
        text = lesson.prompt + reply
        if tokenizer.chat_template:
            text = tokenizer.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=not reply
            )
        return len(tokenizer.encode(text, add_special_tokens=False, verbose=False)) > self.most
