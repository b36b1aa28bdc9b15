"""One training job in its folder: shards, a checkpoint, and at the end a model with its card."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from nfisac.errors import InputError
from nfisac.estimation.training_set import TrainingSet
from nfisac.files import replacing
from nfisac.learning.classifying import Classifying
from nfisac.learning.cost import nonzero_parameters
from nfisac.learning.curve import Curve
from nfisac.learning.exporter import load_weights, write_checked
from nfisac.learning.pruning import Pruning
from nfisac.learning.recipes import recipe_for
from nfisac.learning.team import Team
from nfisac.learning.trainer import Progress, Schedule, fit
from nfisac.models.contract import Contract
from nfisac.recognition.training_set import LabelledSet

FINE_TUNING_RATE = 1 / 3  # of the learning rate, so that a start's weights are not shaken out


class Job:
    """A folder that holds an earlier job carries it on, provided that it is the same job.

    Args:
        start: a model of the same network, to start from.
        pruning: the share of its convolutional and fully connected weights to hold at zero.
        shard_folder: for jobs that share their data.
    """

    def __init__(
        self,
        name: str,
        data: TrainingSet | LabelledSet,
        folder: Path,
        seed: int = 0,
        start: Path | None = None,
        pruning: float = 0.0,
        shard_folder: Path | None = None,
    ) -> None:
        if pruning and not start:
            raise InputError("pruning needs trained weights to start from")
        self.name, self.recipe, self.data = name, recipe_for(name), data
        self.folder, self.seed, self.start, self.pruning = folder, seed, start, pruning
        self.model = folder / f"{name}.onnx"
        self.shards = [
            (shard_folder or folder) / f"shard-{index:03}.npy" for index in range(data.shards)
        ]
        self.contract = (
            data.contract(self.recipe.inputs)
            if isinstance(data, LabelledSet)
            else Contract.describing(
                self.recipe.task, self.recipe.inputs, data.antennas, data.carrier
            )
        )
        self.objective = self.recipe.objective(self.shards, self.recipe.inputs, data)
        self.progress, self.team = Progress(), Team()
        torch.manual_seed(seed)
        self.network = self.recipe.network(data)
        if start:
            load_weights(self.network, start, self.contract.labels)
        self._claim_folder()

    def prepare(self, advance: Callable[[int], None] = lambda shards: None) -> None:
        for index, shard in enumerate(self.shards):
            if index % self.team.size == self.team.rank and not shard.exists():
                with replacing(shard) as draft:
                    np.save(draft, self.data.shard(self.seed, index))
            advance(1)
        self.team.mean(0)

    def train(
        self, schedule: Schedule, advance: Callable[[float], None] = lambda share: None
    ) -> None:
        self.fit(schedule, advance)
        self.publish()

    def fit(self, schedule: Schedule, advance: Callable[[float], None]) -> None:
        """A classifier ends with the weights that did best on held-back shapes."""
        objective = self.objective
        if self.start:
            schedule = replace(schedule, learning_rate=schedule.learning_rate * FINE_TUNING_RATE)
        pruning = Pruning(self.network, self.pruning) if self.pruning else None
        checkpoint = self.folder / "checkpoint.pt"
        curve = None
        if isinstance(objective, Classifying) and not pruning:
            curve = Curve(self.folder, self.network, objective, objective.selects_by)
        self.progress = fit(
            self.network,
            objective,
            checkpoint,
            schedule,
            self.seed,
            advance,
            pruning,
            curve.review if curve else None,
        )
        if pruning:
            pruning.finish()
        if curve and self.team.is_leader:
            curve.restore_best()

    def publish(self) -> None:
        """Writes `model`, and its card beside it."""
        if not self.team.is_leader:
            return
        with torch.no_grad():
            scores = self.objective.validate(self.network, most=self.progress.samples)
        difference = write_checked(
            self.network, self.objective.example(), self.contract, self.model
        )
        with replacing(self.model.with_suffix(".md")) as draft:
            draft.write_text(self._card(scores, difference), encoding="utf-8")

    def _claim_folder(self) -> None:
        identity = {
            "seed": self.seed,
            "data": self.data.description,
            "start": self.start and hashlib.sha256(self.start.read_bytes()).hexdigest(),
            "pruning": self.pruning,
            "network": self.name,
            **self.contract.model_dump(mode="json"),
        }
        path = self.folder / "job.json"
        earlier = json.loads(path.read_bytes()) if path.exists() else identity
        if changed := ", ".join(key for key in identity if earlier.get(key) != identity[key]):
            raise InputError(f"{self.folder} holds another job, which differs in: {changed}")
        with replacing(path) as draft:
            draft.write_text(json.dumps(identity))

    def _card(self, scores: dict[str, float], difference: float) -> str:
        progress = self.progress
        device = f"{torch.get_num_threads()} CPU thread(s)"
        if self.team.device.type == "cuda":
            device = torch.cuda.get_device_name()
        if self.team.size > 1:
            device = f"{self.team.size} × {device}"
        array = "any line of evenly spaced antennas"
        if carrier := self.contract.carrier:
            array = f"{len(self.contract.antenna_positions)} antennas at {carrier / 1e9:g} GHz"
        facts = {
            "Task": self.recipe.task,
            "Array": array,
            **({"Labels": ", ".join(self.contract.labels)} if self.contract.labels else {}),
            "Non-zero parameters": f"{nonzero_parameters(self.network):,}",
            "Start": f"{self.start.name}, {self.pruning:.0%} pruned" if self.start else "random",
            "Training": f"{progress.seconds / 60:.1f} minutes on {device}, seed {self.seed}",
            "Samples seen": f"{progress.samples:,}, from {len(self.shards) - 1} shard(s)",
            "ONNX against torch": f"{difference:.0e} of the largest output",
            **{f"Held-back {name}": f"{score:.3g}" for name, score in scores.items()},
        }
        rows = "".join(f"| {name} | {value} |\n" for name, value in facts.items())
        return f"# {self.name}\n\n{self.data.description}\n\n| | |\n|---|---|\n{rows}"
