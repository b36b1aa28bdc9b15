"""The networks that `nfisac train` knows, each with its task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch import nn

from nfisac.errors import InputError, suggest
from nfisac.learning.classifying import Classifying
from nfisac.learning.denoising import AdversarialDenoising, Denoising
from nfisac.learning.networks.cat_cenet import CatCeNet, mat_cenet
from nfisac.learning.networks.cluster_net import ClusterNet
from nfisac.learning.networks.focus_net import FocusNet
from nfisac.learning.networks.gan import Gan
from nfisac.learning.networks.score import ScoreNetwork
from nfisac.learning.networks.stf import FftCnn, Stf
from nfisac.learning.refining import Refining
from nfisac.learning.trainer import Schedule, Task
from nfisac.models.contract import CHANNEL_ESTIMATION, CLUSTER_REFINEMENT, RECOGNITION
from nfisac.recognition.focus.layout import INPUTS

# The recognition paper's, but for the learning rate, which it does not give.
STF_SCHEDULE = Schedule(
    batch=16, learning_rate=1e-3, only_adam=True, weight_decay=1e-4, is_cosine=True
)
USUAL_SCHEDULE = Schedule()
FOCUS_SCHEDULE = Schedule(batch=256, learning_rate=4e-3, weight_decay=0.25)


@dataclass(frozen=True)
class Recipe:
    """
    Attributes:
        network: from the training set.
        objective: from the shards, the names of the network's inputs, and the training set.
        schedule: all but its budget.
    """

    network: Callable[[Any], nn.Module]
    inputs: tuple[str, ...]
    objective: Callable[[Sequence[Path], Sequence[str], Any], Task]
    task: str
    schedule: Schedule = USUAL_SCHEDULE


def _estimator(
    network: Callable[[Any], nn.Module], *inputs: str, objective: type[Denoising] = Denoising
) -> Recipe:
    return Recipe(
        network, inputs, lambda shards, names, _: objective(shards, names), CHANNEL_ESTIMATION
    )


def _classifier(
    network: Callable[[Any], nn.Module], *inputs: str, schedule: Schedule = STF_SCHEDULE
) -> Recipe:
    def objective(shards: Sequence[Path], names: Sequence[str], data: Any) -> Task:
        return Classifying(shards, names, data.dwell.is_symmetric)

    return Recipe(network, inputs, objective, RECOGNITION, schedule)


RECIPES = {
    "cat-cenet": _estimator(
        lambda data: CatCeNet(len(data.antennas), data.targets), "pilots", "targets"
    ),
    "mat-cenet": _estimator(lambda data: mat_cenet(len(data.antennas)), "pilots"),
    "mia-gan": _estimator(lambda _: Gan(), "pilots", "noise", objective=AdversarialDenoising),
    "score": _estimator(lambda _: ScoreNetwork(), "pilots", "noise"),
    "clusters": Recipe(
        lambda _: ClusterNet(),
        ("beams", "roughness"),
        lambda shards, *_: Refining(shards),
        CLUSTER_REFINEMENT,
        Schedule(batch=512),
    ),
    "focus": _classifier(lambda data: FocusNet(len(data.labels)), *INPUTS, schedule=FOCUS_SCHEDULE),
    "stf": _classifier(lambda data: Stf(data.dwell.shape[:2], len(data.labels)), "echoes"),
    "stf-no-transformer": _classifier(
        lambda data: Stf(data.dwell.shape[:2], len(data.labels), layers=0), "echoes"
    ),
    "fft-cnn": _classifier(lambda data: FftCnn(len(data.labels)), "spectrum"),
}


def recipe_for(name: str) -> Recipe:
    if name not in RECIPES:
        raise InputError(f"there is no network '{name}'; {suggest(name, RECIPES)}")
    return RECIPES[name]
