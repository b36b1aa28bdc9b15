"""One training job in its folder: shards, a checkpoint, and at the end a model with its card."""

import json
from collections.abc import Callable
from pathlib import Path

import torch

from nfisac.errors import InputError, suggest
from nfisac.files import replacing
from nfisac.learning.export import export
from nfisac.learning.recipes import RECIPES
from nfisac.learning.trainer import Progress, fit
from nfisac.models.contract import Contract
from nfisac.scene import Scene


class Job:
    """A folder that holds an earlier job carries it on, provided that it is the same job."""

    def __init__(self, name: str, scene: Scene, folder: Path, seed: int, shards: int) -> None:
        if name not in RECIPES:
            raise InputError(f"there is no network '{name}'; {suggest(name, RECIPES)}")
        self.name, self.recipe, self.scene = name, RECIPES[name], scene
        self.folder, self.seed = folder, seed
        self.shards = [folder / f"shard-{index:03}.npy" for index in range(shards)]
        self.antennas = scene.station.rx.antennas(scene.wavelength)
        self.contract = Contract(
            task=self.recipe.task,
            carrier=scene.carrier,
            antenna_positions=self.antennas.tolist(),
            inputs=self.recipe.inputs,
        )
        torch.manual_seed(seed)
        self.network = self.recipe.network(len(self.antennas))
        self._claim_folder()

    def prepare(self, advance: Callable[[int], None]) -> None:
        for index, shard in enumerate(self.shards):
            if not shard.exists():
                self.recipe.write_shard(
                    shard, self.seed, index, self.antennas, self.scene.wavelength
                )
            advance(1)

    def train(self, seconds: float, advance: Callable[[float], None]) -> Path:
        """Returns the model's path. Its card lies beside it."""
        objective = self.recipe.objective(self.shards)
        progress = fit(
            self.network, objective, self.folder / "checkpoint.pt", seconds, self.seed, advance
        )
        with torch.no_grad():
            scores = objective.validate(self.network)
        path = self.folder / f"{self.name}.onnx"
        difference = export(self.network, objective.example(), self.contract, path)
        with replacing(path.with_suffix(".md")) as draft:
            draft.write_text(self._card(progress, scores, difference), encoding="utf-8")
        return path

    def _claim_folder(self) -> None:
        identity = {
            "network": self.name,
            "seed": self.seed,
            **self.contract.model_dump(mode="json"),
        }
        path = self.folder / "job.json"
        if path.exists() and json.loads(path.read_bytes()) != identity:
            raise InputError(f"{self.folder} holds the training of another network, array or seed")
        with replacing(path) as draft:
            draft.write_text(json.dumps(identity))

    def _card(self, progress: Progress, scores: dict[str, float], difference: float) -> str:
        device = f"{torch.get_num_threads()} CPU thread(s)"
        if torch.cuda.is_available():
            device = torch.cuda.get_device_name()
        facts = {
            "Task": self.recipe.task,
            "Array": f"{len(self.antennas)} antennas ({self.scene.station.rx.type})",
            "Carrier": f"{self.scene.carrier / 1e9:g} GHz",
            "Parameters": f"{sum(p.numel() for p in self.network.parameters()):,}",
            "Training": f"{progress.seconds / 60:.1f} minutes on {device}, seed {self.seed}",
            "Samples seen": f"{progress.samples:,}, from {len(self.shards) - 1} shards",
            "ONNX against torch": f"{difference:.0e} of the largest output",
            **{f"Held-back {name}": f"{score:.3g}" for name, score in scores.items()},
        }
        rows = "".join(f"| {name} | {value} |\n" for name, value in facts.items())
        return f"# {self.name}\n\n{self.recipe.data}\n\n| | |\n|---|---|\n{rows}"
