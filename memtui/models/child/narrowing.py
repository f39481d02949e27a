"""Eight-bit weights for writing a token at a time, which a CPU spends mostly on fetching them."""

from collections.abc import Callable
from typing import Any

import torch

# The kernel is written for rows of whole vectors.
_VECTOR = 32


def narrow(model: Any) -> None:
    """Make the model's linear layers use 8-bit weights when it writes a token.

    A prompt is still read with the full weights, for which this kernel is slow.
    """
    kernel = getattr(torch.ops.aten, "_weight_int8pack_mm", None)
    for layer in model.modules() if kernel else ():
        if isinstance(layer, torch.nn.Linear) and layer.bias is None and not layer.in_features % _VECTOR:
            layer.forward = _narrowed(layer, kernel)


def _narrowed(layer: Any, kernel: Any) -> Callable[[Any], Any]:
    full, weights = layer.forward, layer.weight.detach()
    scales = (weights.abs().amax(1) / 127).clamp(min=1e-8).bfloat16()
    small = (weights / scales.float()[:, None]).round().clamp(-127, 127).to(torch.int8)

    def forward(inputs: Any) -> Any:
        if inputs.numel() > layer.in_features:
            return full(inputs)
        return kernel(inputs.reshape(1, -1).bfloat16(), small, scales).float().reshape(*inputs.shape[:-1], -1)

    return forward
