"""The networks that `nfisac train` knows, each with its data, its task and its contract."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import nn

from nfisac.aliases import Real
from nfisac.estimation import training_set
from nfisac.learning.cat_cenet import CatCeNet
from nfisac.learning.denoising import Denoising
from nfisac.learning.trainer import Task
from nfisac.models.contract import CHANNEL_ESTIMATION


@dataclass(frozen=True)
class Recipe:
    """
    Attributes:
        network: from the number of antennas.
        write_shard: from its path, the seed, its index, the antennas and the wavelength.
        data: a description, for the model card.
    """

    network: Callable[[int], nn.Module]
    write_shard: Callable[[Path, int, int, Real, float], None]
    objective: Callable[[Sequence[Path]], Task]
    task: str
    inputs: dict[str, list[str]]
    data: str


RECIPES = {
    "cat-cenet": Recipe(
        network=lambda antennas: CatCeNet(antennas, training_set.TARGETS),
        write_shard=training_set.write_shard,
        objective=Denoising,
        task=CHANNEL_ESTIMATION,
        inputs={
            "pilots": ["batch", "antenna", "complex"],
            "targets": ["batch", "target", "antenna", "complex"],
        },
        data=(
            "Simulated spherical-wave channels only: 1 to 6 point paths at 3 to 80 m in the "
            "horizontal half-plane in front, with 0 to 3 sensed targets, any number of which are "
            "paths. Every batch has fresh noise, at −10 to 25 dB per antenna."
        ),
    )
}
