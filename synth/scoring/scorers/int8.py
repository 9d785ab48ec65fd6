"""Linear layers in 8 bits, for a CPU. It imports torch.

torch's dynamic quantization has one scale for a whole input, which a language model's few huge
activations use up. So, as in SmoothQuant, large channels hand part of their size to the weights,
and then each token gets a scale of its own.
"""

import warnings
from typing import Any

import torch

# Any ordinary text shows which channels are large.
CALIBRATION = r"""A cistern holds 1,250 litres and loses 8% of them on Monday. On Tuesday, Mara adds
35 buckets of 12 litres. Water costs $0.04 a litre. What is the water in the cistern worth?

First, we find the loss: 1,250 * 0.08 = 100 litres, which leaves 1,250 - 100 = 1,150.

2. **Add the buckets.** Let \( v \) be the new volume. Then
\[ v = 1150 + 35 \times 12 = 1570, \quad \frac{4}{100} v = \frac{314}{5}. \]

Since $x^2 - 5x + 6 = (x - 2)(x - 3)$ is not needed here, the answer is $\boxed{62.80}$.

"""


class _Linear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: Any, largest: Any) -> None:
        super().__init__()
        sizes = largest.clamp(min=1e-3) / layer.weight.abs().amax(0).clamp(min=1e-5)
        self._shrink = sizes.rsqrt()
        layer.weight /= self._shrink
        # It must not be scaled with the token.
        self._bias, layer.bias = layer.bias, None
        how = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        self._layer = torch.ao.quantization.quantize_dynamic(torch.nn.Sequential(layer), how)

    def forward(self, inputs: Any) -> Any:
        inputs = inputs * self._shrink
        scale = inputs.abs().amax(-1, keepdim=True).clamp(min=1e-12)
        outputs = self._layer(inputs.div_(scale)).mul_(scale)
        return outputs if self._bias is None else outputs.add_(self._bias)


def quantize(model: Any, calibration: list[int]) -> None:
    largest = {}

    def note(layer: Any, inputs: Any) -> None:
        # The first token is unlike all others.
        largest[layer] = inputs[0].flatten(0, -2)[1:].abs().amax(0)

    linear = (own for own in model.modules() if type(own) is torch.nn.Linear)
    hooks = [own.register_forward_pre_hook(note) for own in linear]
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        model(torch.tensor([calibration]), use_cache=False)
        for hook in hooks:
            hook.remove()
        for parent in [*model.modules()]:
            for name, layer in [*parent.named_children()]:
                if layer in largest:
                    setattr(parent, name, _Linear(layer, largest.pop(layer)))
