"""What a frozen causal model makes of each step: its mean hidden state, kept on disk."""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synth.core.errors import InputError, SynthError
from synth.core.seeding import digest
from synth.io.cache import Store, cache_folder
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.checkpoints import Checkpoint, CheckpointOptions
from synth.scoring.scorers.encoding import defused

CACHE_FILE = "features-v2.sqlite"
# It tells more than earlier layers, and the later ones need not run.
_DEPTH = 5 / 8
_GAP = "\n\n"
# These obey a mask of ours in every layer, so texts that begin alike can run as one tree.
_TAKE_TREES = ("llama", "mistral", "qwen2", "qwen3", "smollm3")
# Attention over a larger tree would cost more than the sharing saves.
_MOST_IN_A_TREE = 1024
_SAMPLE = Solution("sample", "What is 2 + 3 * 4?", ("First, 3 * 4 = 12, and then 2 + 12 = 14.",))
_SAMPLE_SIZE = 256

Vectors = NDArray[np.float16]


class FeatureOptions(CheckpointOptions):
    int8: bool = False
    cache: Path | None = None


@dataclass
class _Tree:
    """Problems and steps by key, each once and after its parent, as one sequence of tokens."""

    ids: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    spans: dict[str, slice] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)

    def add(self, parts: dict[str, list[int]]) -> None:
        position, parent = 0, None
        for key, ids in parts.items():
            if key not in self.spans:
                self.spans[key] = slice(len(self.ids), len(self.ids) + len(ids))
                self.parents |= {key: parent} if parent else {}
                self.ids += ids
                self.positions += range(position, position + len(ids))
            position, parent = position + len(ids), key

    def size_with(self, parts: dict[str, list[int]]) -> int:
        return len(self.ids) + sum(len(ids) for key, ids in parts.items() if key not in self.spans)

    def visible(self) -> NDArray[np.bool_]:
        """A token sees its ancestors, and its own part up to itself."""
        seen = np.zeros((len(self.ids),) * 2, dtype=bool)
        for key, span in self.spans.items():
            if key in self.parents:
                seen[span] = seen[self.spans[self.parents[key]].stop - 1]
            seen[span, span] = np.tri(span.stop - span.start, dtype=bool)
        return seen


class Features(Checkpoint):
    """A step's vector depends only on the text up to its end, which is therefore its key."""

    def __init__(self, model: str, options: FeatureOptions) -> None:
        on_cpu = {"device": "cpu", "dtype": "float32"} if options.int8 else {}
        super().__init__(model, options.model_copy(update=on_cpu))
        self._path, self.int8 = cache_folder(options.cache) / CACHE_FILE, options.int8
        self._key = digest(self.weights, "int8" if self.int8 else options.dtype)
        self.tokens_read = 0

    def of(
        self, solutions: Sequence[Solution], progress: Callable[[int, int], object] | None = None
    ) -> list[Vectors]:
        """A line for each step of each solution, up to the last that fits the model's context.

        A mean does not show how long the step is, so each line ends in the logarithm of that.
        """
        return self._read(solutions, self.max_length, progress)

    def sample(self) -> list[float]:
        """Part of a fixed step's vector, by which the same weights are known again."""
        (vectors,) = self._read([_SAMPLE], _MOST_IN_A_TREE, None)
        return [*map(float, vectors[0, :_SAMPLE_SIZE])]

    def _read(
        self,
        solutions: Sequence[Solution],
        most: int,
        progress: Callable[[int, int], object] | None,
    ) -> list[Vectors]:
        by_problem, found = defaultdict(list), dict[int, Vectors]()
        for number, solution in enumerate(solutions):
            by_problem[solution.problem].append(number)
        with closing(Store(self._path, "features", "vector")) as store:
            for numbers in by_problem.values():
                parts = [self._parts(solutions[number], most) for number in numbers]
                means = self._means_of_steps(parts, store)
                for number, own in zip(numbers, parts, strict=True):
                    steps = [*own.items()][1:]
                    found[number] = np.array([_line(means[key], ids) for key, ids in steps])
                if progress:
                    progress(len(found), len(solutions))
        return [found[number] for number in range(len(solutions))]

    def _means_of_steps(
        self, solutions: Sequence[dict[str, list[int]]], store: Store
    ) -> dict[str, str]:
        """In Base64, by key. The model reads only the solutions that have a step not yet stored."""
        keys = {key for parts in solutions for key in [*parts][1:]}
        means = {key: text for key in keys if (text := store.get(key))}
        unread = [parts for parts in solutions if not all(key in means for key in [*parts][1:])]
        for tree in self._trees(unread):
            # A step that is read again rounds otherwise, and would change earlier results.
            new = {key: text for key, text in self._means(tree) if key not in means}
            store.put(new)
            means |= new
        return means

    def _parts(self, solution: Solution, most: int) -> dict[str, list[int]]:
        """The tokens of the problem, and of each step that fits."""
        texts = [solution.problem, *solution.steps]
        _, *keys = accumulate(texts, digest, initial=self._key)
        shown = [defused(self._tokenizer, text) + _GAP for text in texts]
        shown[0] = (self._tokenizer.bos_token or "") + shown[0]
        parts = self._tokenizer(shown, add_special_tokens=False, verbose=False)["input_ids"]
        fitting = sum(end <= most for end in accumulate(map(len, parts)))
        return dict(zip(keys[:fitting], parts, strict=False))

    def _trees(self, solutions: Sequence[dict[str, list[int]]]) -> Iterator[_Tree]:
        window = getattr(self._config, "sliding_window", None) or _MOST_IN_A_TREE
        most = min(window, _MOST_IN_A_TREE) * (self._config.model_type in _TAKE_TREES)
        tree = _Tree()
        for parts in solutions:
            if tree.ids and tree.size_with(parts) > most:
                yield tree
                tree = _Tree()
            tree.add(parts)
        if tree.ids:
            yield tree

    def _means(self, tree: _Tree) -> Iterator[tuple[str, str]]:
        import torch

        model = self._model
        inputs = {"input_ids": torch.tensor([tree.ids])}
        if tree.positions[-1] + 1 < len(tree.ids):
            hidden = torch.from_numpy(~tree.visible())[None, None]
            inputs["attention_mask"] = hidden.to(model.dtype) * torch.finfo(model.dtype).min
            inputs["position_ids"] = torch.tensor([tree.positions])
        try:
            with torch.inference_mode():
                inputs = {name: own.to(model.device) for name, own in inputs.items()}
                states = model(**inputs, use_cache=False, output_hidden_states=True).hidden_states
        except (torch.OutOfMemoryError, IndexError, RuntimeError) as error:
            raise SynthError(f"{self._name} failed on {len(tree.ids)} tokens: {error}") from None
        self.tokens_read += len(tree.ids)
        chosen = states[self._layer][0].float()
        # A few tokens have states a thousand times the usual size, and would drown the rest.
        chosen = torch.nn.functional.rms_norm(chosen, chosen.shape[-1:])
        for key in tree.parents:
            mean = chosen[tree.spans[key]].mean(0).half().cpu().numpy()
            yield key, b64encode(mean.tobytes()).decode()

    @cached_property
    def _layer(self) -> int:
        return max(1, round(_DEPTH * int(self._config.num_hidden_layers)))

    @cached_property
    def _model(self) -> Any:
        import torch
        from transformers import (
            MODEL_FOR_CAUSAL_LM_MAPPING,
            MODEL_FOR_MASKED_LM_MAPPING,
            AutoModel,
        )

        kind = type(self._config)
        if kind not in MODEL_FOR_CAUSAL_LM_MAPPING or kind in MODEL_FOR_MASKED_LM_MAPPING:
            raise InputError(f"{self._name}: frozen features need a causal language model")
        model, depth = self._loaded(AutoModel), self._config.num_hidden_layers
        for part in model.children():
            if isinstance(part, torch.nn.ModuleList) and len(part) == depth:
                del part[self._layer :]
        if self.int8:
            from synth.scoring.scorers.int8 import CALIBRATION, quantize

            quantize(model, self._tokenizer.encode(CALIBRATION))
        return model


def _line(mean: str, ids: list[int]) -> Vectors:
    return np.append(np.frombuffer(b64decode(mean), np.float16), np.float16(np.log(len(ids))))
