"""The networks that `nfisac train` knows, each with its task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import nn

from nfisac.learning.denoising import AdversarialDenoising, Denoising
from nfisac.learning.networks.cat_cenet import CatCeNet, mat_cenet
from nfisac.learning.networks.cluster_net import ClusterNet
from nfisac.learning.networks.gan import Gan
from nfisac.learning.networks.score import ScoreNetwork
from nfisac.learning.refining import Refining
from nfisac.learning.trainer import Task
from nfisac.models.contract import CHANNEL_ESTIMATION, CLUSTER_REFINEMENT


@dataclass(frozen=True)
class Recipe:
    """
    Attributes:
        network: from the numbers of antennas and of targets.
        objective: from the shards and the names of the network's inputs.
    """

    network: Callable[[int, int], nn.Module]
    inputs: tuple[str, ...]
    objective: Callable[[Sequence[Path], Sequence[str]], Task] = Denoising
    task: str = CHANNEL_ESTIMATION
    batch: int = 32


RECIPES = {
    "cat-cenet": Recipe(CatCeNet, ("pilots", "targets")),
    "mat-cenet": Recipe(lambda antennas, _: mat_cenet(antennas), ("pilots",)),
    "mia-gan": Recipe(lambda *_: Gan(), ("pilots", "noise"), AdversarialDenoising),
    "score": Recipe(lambda *_: ScoreNetwork(), ("pilots", "noise")),
    "clusters": Recipe(
        lambda *_: ClusterNet(), ("beams", "roughness"), Refining, CLUSTER_REFINEMENT, batch=512
    ),
}
