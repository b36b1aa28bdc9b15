"""Weight pruning, as in the CAT-CENet paper's section III-C."""

from torch import nn
from torch.nn.utils import prune

from nfisac.learning.networks.cat_cenet import Attention

SMALL_LAYER = 5_000  # weights; the few that meet the input and the output matter most
MOST_PRUNED = 0.99


def start_pruning(network: nn.Module, ratio: float) -> None:
    """Hold that share of the convolutional and fully connected weights at zero.

    Each large layer loses its own smallest. One ranking over all would empty a layer whose weights
    are merely small.
    """
    sizes = {layer: layer.get_parameter("weight").numel() for layer in _prunable(network)}
    large = {layer: size for layer, size in sizes.items() if size > SMALL_LAYER}
    share = min(ratio * sum(sizes.values()) / sum(large.values()), MOST_PRUNED)
    for layer in large:
        prune.l1_unstructured(layer, "weight", share)  # type: ignore[no-untyped-call]


def finish_pruning(network: nn.Module) -> None:
    for layer in filter(prune.is_pruned, _prunable(network)):
        prune.remove(layer, "weight")  # type: ignore[no-untyped-call]


def _prunable(module: nn.Module) -> list[nn.Module]:
    if isinstance(module, nn.Linear | nn.Conv1d | nn.Conv2d):
        return [module]
    children = [] if isinstance(module, Attention) else module.children()
    return [layer for child in children for layer in _prunable(child)]
