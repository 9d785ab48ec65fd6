"""Linear layers in 8 bits, for a CPU. It imports torch.

A language model's few huge activations would use up a scale that served a whole input.
So, as in SmoothQuant, large channels hand part of their size to the weights, and then each token
gets a scale of its own. The kernels are oneDNN's: `torch.ao.quantization` is deprecated.
"""

from typing import Any

import torch

from synth.core.errors import InputError

# Any ordinary text shows which channels are large.
CALIBRATION = r"""A cistern holds 1,250 litres and loses 8% of them on Monday. On Tuesday, Mara adds
35 buckets of 12 litres. Water costs $0.04 a litre. What is the water in the cistern worth?

First, we find the loss: 1,250 * 0.08 = 100 litres, which leaves 1,250 - 100 = 1,150.

2. **Add the buckets.** Let \( v \) be the new volume. Then
\[ v = 1150 + 35 \times 12 = 1570, \quad \frac{4}{100} v = \frac{314}{5}. \]

Since $x^2 - 5x + 6 = (x - 2)(x - 3)$ is not needed here, the answer is $\boxed{62.80}$.

"""
# Inputs get 7 bits, since without VNNI a processor adds two products in 16.
_MOST_INPUT, _MOST_WEIGHT = 63, 127
_ZERO = _MOST_INPUT + 1


class _Linear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: Any, largest: Any) -> None:
        super().__init__()
        sizes = largest.clamp(min=1e-3) / layer.weight.abs().amax(0).clamp(min=1e-5)
        self._shrink, self._bias = sizes.rsqrt(), layer.bias
        weight = layer.weight / self._shrink
        scales = _scales(weight, _MOST_WEIGHT)
        packed = torch.ops.onednn.qlinear_prepack((weight / scales).round().to(torch.int8), None)
        self._weight = packed, scales.flatten(), torch.zeros(len(scales), dtype=torch.long)

    def forward(self, inputs: Any) -> Any:
        inputs = inputs * self._shrink
        scales = _scales(inputs, _MOST_INPUT)
        # The half makes the cast round to the nearest.
        rounded = inputs.div_(scales).add_(_ZERO + 0.5).to(torch.int8).view(torch.uint8)
        outputs = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(scales)
        return outputs if self._bias is None else outputs.add_(self._bias)


def _scales(rows: Any, most: int) -> Any:
    return rows.abs().amax(-1, keepdim=True).clamp(min=1e-12) / most


def quantize(model: Any, calibration: list[int]) -> None:
    if not torch.backends.mkldnn.is_available():
        raise InputError("this build of torch has no oneDNN, which int8 needs; run without int8")
    largest = {}

    def note(layer: Any, inputs: Any) -> None:
        # The first token is unlike all others.
        largest[layer] = inputs[0].flatten(0, -2)[1:].abs().amax(0)

    linear = (own for own in model.modules() if type(own) is torch.nn.Linear)
    hooks = [own.register_forward_pre_hook(note) for own in linear]
    with torch.no_grad():
        model(torch.tensor([calibration]), use_cache=False)
        for hook in hooks:
            hook.remove()
        for parent in [*model.modules()]:
            for name, layer in [*parent.named_children()]:
                if layer in largest:
                    setattr(parent, name, _Linear(layer, largest.pop(layer)))
