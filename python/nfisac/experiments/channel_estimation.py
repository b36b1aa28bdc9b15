"""Table I and Figures 3 to 5 of the CAT-CENet paper, from networks trained here."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from nfisac.aliases import Real
from nfisac.estimation.network import target_responses
from nfisac.estimation.point_channels import cartesian, draw_point_channels
from nfisac.estimation.training_set import SimulatedPoints
from nfisac.experiments.sweep import BOUND, SNRS_DB, Point, sweep
from nfisac.experiments.trials import (
    PAPER_ANTENNAS,
    PAPER_CARRIER,
    PAPER_WAVELENGTH,
    TEST_STREAM,
    paper_trials,
)
from nfisac.learning.attribution import contributions
from nfisac.learning.cost import nonzero_parameters, operations
from nfisac.learning.denoising import Batch
from nfisac.learning.job import Job
from nfisac.learning.trainer import Schedule
from nfisac.progress import Bars

# 200 epochs of 45,000 samples.
PAPER_SCHEDULE = Schedule(
    samples=200 * 45_000, batch=128, learning_rate=1e-3, only_adam=True, weight_decay=0
)
PAPER_SHARDS = 10
FINE_TUNING_SHARE = 0.25  # of the training, for a pruned network
NETWORKS = {
    "CAT-CENet": "cat-cenet",
    "MAT-CENet": "mat-cenet",
    "MIA-GAN": "mia-gan",
    "SBGM": "score",
}
CLASSICAL = {"LS": "ls", "LMMSE": "lmmse", "P-SOMP": "p-somp"}
PRUNED = "PCAT-CENet, κ = {}"
AIDED = "{}, X = {}"


@dataclass(frozen=True)
class Size:
    parameters: int
    operations: int
    compressed_bytes: int


@dataclass(frozen=True)
class Findings:
    """For L = K = `paths`. A method that senses has a label for each overlap X.

    Attributes:
        shares: [X, 1 + K], the attribution at each overlap from none to all.
    """

    paths: int
    sizes: dict[str, Size]
    shares: Real
    points: list[Point]


def reproduce(
    paths: int, schedule: Schedule, samples: int, folder: Path, bar: Bars, start: Path | None = None
) -> Findings:
    """Jobs in `folder` are resumed, so only what is missing is trained.

    Args:
        start: weights for CAT-CENet to start from.
    """
    jobs = _train(paths, schedule, folder, bar, start)
    sizes = {label: _size(job) for label, job in jobs.items()}
    shares = [
        _attribute(jobs["CAT-CENet"], paths, overlap, min(samples // 10 + 2, 100))
        for overlap in range(paths + 1)
    ]
    return Findings(paths, sizes, np.array(shares), _compare(jobs, paths, samples, bar))


def _train(
    paths: int, schedule: Schedule, folder: Path, bar: Bars, start: Path | None
) -> dict[str, Job]:
    data = SimulatedPoints(PAPER_ANTENNAS, PAPER_CARRIER, paths, PAPER_SHARDS, as_in_paper=True)
    shorter = replace(
        schedule,
        seconds=schedule.seconds * FINE_TUNING_SHARE,
        samples=schedule.samples * FINE_TUNING_SHARE,
    )

    def trained(label: str, job: Job, budget: Schedule) -> Job:
        with bar(f"Training {label} for {paths} paths", 1) as advance:
            job.prepare()
            job.train(budget, advance)
        return job

    jobs = {}
    for label, name in NETWORKS.items():
        weights = start if name == "cat-cenet" else None
        place = folder / f"{name}-{paths}{'-continued' if weights else ''}"
        jobs[label] = trained(label, Job(name, data, place, start=weights), schedule)
    start = jobs["CAT-CENet"].model
    for ratio in 0.5, 0.8:
        # Training further changes the start, and so makes this another job.
        place = folder / f"pruned-{ratio}-{paths}-{zlib.crc32(start.read_bytes()):08x}"
        label = PRUNED.format(ratio)
        jobs[label] = trained(
            label, Job("cat-cenet", data, place, start=start, pruning=ratio), shorter
        )
    return jobs


def _size(job: Job) -> Size:
    example = job.objective.example()
    compressed = len(zlib.compress(job.model.read_bytes()))
    return Size(nonzero_parameters(job.network), operations(job.network, example), compressed)


def _attribute(job: Job, paths: int, overlap: int, samples: int) -> Real:
    """At 10 dB, with the overlapped targets first."""
    rng, each = np.random.default_rng([overlap, TEST_STREAM]), np.full((samples, 1), paths)
    own, other = (
        draw_point_channels(rng, PAPER_ANTENNAS, PAPER_WAVELENGTH, each, each, 0 * each)
        for _ in range(2)
    )
    points = cartesian(
        np.concatenate([own.sources[:, :overlap], other.sources[:, overlap:]], axis=1)
    )
    responses = target_responses(points, paths, PAPER_ANTENNAS, PAPER_WAVELENGTH)
    batch = Batch(
        np.concatenate([own.channels[:, None], responses], axis=1),
        np.array(10),
        rng,
        torch.device("cpu"),
    )
    return contributions(job.network, batch.pilots, batch.targets)


def _compare(jobs: dict[str, Job], paths: int, samples: int, bar: Bars) -> list[Point]:
    models = {label: str(job.model) for label, job in jobs.items()}
    sensing = {
        label: models.pop(label) for label in ("CAT-CENet", PRUNED.format(0.5), PRUNED.format(0.8))
    }
    sensing["Gridless"] = "gridless"
    overlaps = sorted({0, 1, (paths + 1) // 2, paths})
    points = []
    with bar(
        f"Testing on {paths} paths",
        len(SNRS_DB) * (len(CLASSICAL | models) + len(overlaps) * len(sensing)),
    ) as advance:
        for overlap in overlaps:
            methods = (CLASSICAL | models if overlap == 0 else {}) | sensing
            for point in sweep(
                paper_trials(samples, paths, overlap, seed=0), methods, SNRS_DB, advance=advance
            ):
                is_aided = point.method in (*sensing, BOUND)
                points.append(
                    replace(point, method=AIDED.format(point.method, overlap))
                    if is_aided
                    else point
                )
    return points
