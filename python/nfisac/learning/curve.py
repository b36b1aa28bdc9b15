"""A job's learning curve, and the weights that did best on held-back samples."""

import csv
from pathlib import Path

import torch
from torch import nn

from nfisac.files import replacing
from nfisac.learning.trainer import Progress, Task

FEWEST_REVIEWED = 64


class Curve:
    """Keeps `curve.csv` and `best.pt` in a folder. The highest `score` is the best."""

    def __init__(self, folder: Path, network: nn.Module, task: Task, score: str) -> None:
        self._table, self._best = folder / "curve.csv", folder / "best.pt"
        self._network, self._task, self._score = network, task, score
        self.rows = read(self._table) if self._table.exists() else []

    def review(self, progress: Progress, loss: float) -> None:
        # The same samples each time, and so few that a short budget is not spent on reviews.
        most = max(FEWEST_REVIEWED, int(self.rows[0]["samples"]) if self.rows else progress.samples)
        with torch.no_grad():
            scores = self._task.validate(self._network.eval(), most)
        self._network.train()
        if all(scores[self._score] >= row[self._score] for row in self.rows):
            with replacing(self._best) as draft:
                torch.save(self._network.state_dict(), draft)
        spent = {"minutes": progress.seconds / 60, "samples": progress.samples}
        self.rows.append({**spent, "training loss": loss, **scores})
        with replacing(self._table) as draft, draft.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(self.rows[0]))
            writer.writeheader()
            writer.writerows(self.rows)

    def restore_best(self) -> None:
        self._network.load_state_dict(torch.load(self._best, "cpu", weights_only=True))


def read(path: Path) -> list[dict[str, float]]:
    with path.open(newline="") as file:
        return [{name: float(text) for name, text in row.items()} for row in csv.DictReader(file)]
