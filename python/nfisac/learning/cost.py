"""What a network costs to store and to run."""

import torch
from torch import Tensor, nn
from torch.utils.flop_counter import FlopCounterMode


def nonzero_parameters(network: nn.Module) -> int:
    """A GAN's critic is left out, as it is from the exported model."""
    used = (p for name, p in network.named_parameters() if not name.startswith("critic."))
    return sum(int(p.count_nonzero()) for p in used)


def operations(network: nn.Module, example: dict[str, Tensor]) -> int:
    """For one estimate, with a multiply-add as two."""
    with torch.no_grad(), FlopCounterMode(display=False) as counter:
        network(**{name: values[:1] for name, values in example.items()})
    return counter.get_total_flops()
