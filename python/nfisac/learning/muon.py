"""Momentum with orthogonalised updates.

torch.optim.Muon refuses convolution kernels, and always works in bfloat16, which is many times
slower than float32 on a CPU that lacks it.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.95
# A quintic Newton-Schulz step that drives every singular value to about one in five rounds.
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ADAM_UPDATE_RMS = 0.2  # matching it lets both optimisers share a learning rate


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight))
                velocity.lerp_(weight.grad, 1 - MOMENTUM)
                update = _orthogonalise(weight.grad.lerp(velocity, MOMENTUM).flatten(1))
                size = group["lr"] * ADAM_UPDATE_RMS * max(update.shape) ** 0.5
                weight.data.mul_(1 - group["lr"] * group["weight_decay"])
                weight.data.sub_(update.reshape(weight.shape), alpha=size)


def _orthogonalise(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix
