"""The layers that every classifier shares."""

import torch
from torch import Tensor, nn


class Verdict(nn.Linear):
    """The logits. Outside training they are divided by a temperature that calibrates them."""

    temperature: Tensor

    def __init__(self, features: int, labels: int) -> None:
        super().__init__(features, labels)
        self.register_buffer("temperature", torch.ones(()))

    def forward(self, input: Tensor) -> Tensor:
        logits = super().forward(input)
        return logits if self.training else logits / self.temperature


def convolution(inputs: int, outputs: int, stride: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()
    )
