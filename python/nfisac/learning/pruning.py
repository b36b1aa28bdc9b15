"""Weight pruning, as in the CAT-CENet paper's section III-C."""

from torch import nn
from torch.nn.utils import prune

from nfisac.learning.networks.cat_cenet import Attention


def start_pruning(network: nn.Module, ratio: float) -> None:
    """Hold the smallest weights of the convolutional and fully connected layers at zero."""
    weights = [(layer, "weight") for layer in _prunable(network)]
    prune.global_unstructured(weights, prune.L1Unstructured, amount=ratio)


def finish_pruning(network: nn.Module) -> None:
    for layer in _prunable(network):
        prune.remove(layer, "weight")  # type: ignore[no-untyped-call]


def _prunable(module: nn.Module) -> list[nn.Module]:
    if isinstance(module, nn.Linear | nn.Conv1d | nn.Conv2d):
        return [module]
    children = [] if isinstance(module, Attention) else module.children()
    return [layer for child in children for layer in _prunable(child)]
