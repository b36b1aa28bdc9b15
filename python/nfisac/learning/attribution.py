"""Shapley values by expected gradients, as in the CAT-CENet paper's section III-D."""

import numpy as np
import torch
from torch import Tensor, nn

from nfisac.aliases import Real

REFERENCES = 16  # for each sample


def contributions(network: nn.Module, pilots: Tensor, targets: Tensor, seed: int = 0) -> Real:
    """The shares of the pilots and of each target in the estimate, [1 + K]. They sum to one.

    The paper sums the values of every output, and they would cancel with the channel's phase. So
    the outputs are first weighted by the estimate, and the magnitudes of the values are summed.
    References are other samples of the batch.
    """
    generator, count = torch.Generator().manual_seed(seed), len(pilots)
    with torch.no_grad():
        estimates = network.eval()(pilots, targets)
    values = [torch.zeros_like(pilots), torch.zeros_like(targets)]
    for _ in range(REFERENCES):
        others = (
            torch.arange(count) + torch.randint(1, count, (count,), generator=generator)
        ) % count
        along = torch.rand(count, generator=generator)
        steps = [given - given[others] for given in (pilots, targets)]
        between = [
            (given - torch.einsum("n,n...->n...", along, step)).requires_grad_()
            for given, step in zip((pilots, targets), steps, strict=True)
        ]
        slopes = torch.autograd.grad((network(*between) * estimates).sum(), between)
        values = [
            value + slope * step for value, slope, step in zip(values, slopes, steps, strict=True)
        ]
    totals = np.array([values[0].abs().sum(), *values[1].abs().sum(dim=(0, 2, 3))])
    return totals / totals.sum()
