"""Weight pruning, as in the CAT-CENet paper's section III-C."""

from torch import nn
from torch.nn.utils import prune

from nfisac.learning.networks.cat_cenet import Attention

SMALL_LAYER = 5_000  # weights; the few that meet the input and the output matter most
MOST_PRUNED = 0.99
RAMP = 0.6  # of the training; the rest lets the network settle on its last mask


class Pruning:
    """Brings `ratio` of the convolutional and fully connected weights to zero, little by little.

    Each large layer loses its own smallest. One ranking over all would empty a layer whose weights
    are merely small.
    """

    def __init__(self, network: nn.Module, ratio: float) -> None:
        sizes = {layer: layer.get_parameter("weight").numel() for layer in _prunable(network)}
        large = {layer: size for layer, size in sizes.items() if size > SMALL_LAYER}
        self._layers = list(large)
        self._share = min(ratio * sum(sizes.values()) / sum(large.values()), MOST_PRUNED)
        for layer in self._layers:
            prune.identity(layer, "weight")  # type: ignore[no-untyped-call]

    def tighten(self, training_done: float) -> None:
        """By Zhu and Gupta's cubic schedule, which is fastest while most weights are spare."""
        share = self._share * (1 - max(1 - training_done / RAMP, 0) ** 3)
        for layer in self._layers:
            mask = layer.get_buffer("weight_mask").view(-1)
            magnitudes = layer.get_parameter("weight_orig").detach().flatten().abs() * mask
            mask[magnitudes.topk(round(share * len(mask)), largest=False, sorted=False).indices] = 0

    def finish(self) -> None:
        self.tighten(1)
        for layer in self._layers:
            prune.remove(layer, "weight")  # type: ignore[no-untyped-call]


def _prunable(module: nn.Module) -> list[nn.Module]:
    if isinstance(module, nn.Linear | nn.Conv1d | nn.Conv2d):
        return [module]
    children = [] if isinstance(module, Attention) else module.children()
    return [layer for child in children for layer in _prunable(child)]
