"""The command that trains a network."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

import nfisac
from nfisac.cli.progress import progress
from nfisac.errors import InputError
from nfisac.models import job_folder, shipped

if TYPE_CHECKING:
    from nfisac.estimation.training_set import TrainingSet


def train(
    network: Annotated[
        str, Argument(help="cat-cenet, mat-cenet, mia-gan, score or clusters.", show_default=False)
    ],
    out: Annotated[
        Path | None,
        Option(help="The job's folder; repeat to resume. By default, where its name finds it."),
    ] = None,
    minutes: Annotated[
        float, Option(min=0.001, max=1e6, help="The budget, counting earlier runs in the folder.")
    ] = 20,
    scene: Annotated[
        Path | None,
        Option(help="Simulate channels for this scene's array. By default, the demo's."),
    ] = None,
    data: Annotated[
        Path | None, Option(help="Train on this noiseless channel set instead.")
    ] = None,
    targets: Annotated[int, Option(min=1, max=64, help="How many sensed targets it takes.")] = 3,
    paper: Annotated[
        bool, Option("--paper", help="Simulate only the CAT-CENet paper's kind of channel.")
    ] = False,
    start: Annotated[
        str | None, Option(help="Start from an exported model, or from `shipped`.")
    ] = None,
    prune: Annotated[
        float, Option(min=0, max=0.99, help="Hold this share of the start's weights at zero.")
    ] = 0,
    shards: Annotated[
        int, Option(min=2, max=1000, help="Of 5,000 simulated samples each. One is held back.")
    ] = 40,
    seed: Annotated[int, Option(min=0, help="For the data and the weights.")] = 0,
) -> None:
    """Train a network within a time budget, and export it to ONNX with a model card."""
    from nfisac.learning.job import Job
    from nfisac.learning.trainer import Schedule

    weights = shipped(network) if start == "shipped" else Path(start) if start else None
    samples = _training_set(network, scene, data, targets, shards, paper)
    job = Job(network, samples, out or job_folder(network), seed, weights, prune)
    with progress("Preparing data", len(job.shards), job.team.is_leader) as advance:
        job.prepare(advance)
    with progress("Training", 1, job.team.is_leader) as advance:
        job.train(Schedule(seconds=60 * minutes, batch=job.recipe.batch), advance)
    if job.team.is_leader:
        echo(job.model.with_suffix(".md").read_text(encoding="utf-8"))
        echo(f"Model: {job.model}")


def _training_set(
    network: str, scene: Path | None, data: Path | None, targets: int, shards: int, paper: bool
) -> "TrainingSet":
    from nfisac.estimation.cluster_set import SimulatedClusters
    from nfisac.estimation.training_set import OwnChannels, SimulatedPoints

    if network == "clusters":
        if scene or data:
            raise InputError("the cluster network is for any array, and takes no --scene or --data")
        return SimulatedClusters(shards)
    if scene and data:
        raise InputError("a channel set has its own array, so give --scene or --data")
    if data:
        return OwnChannels(nfisac.ChannelSet.load(data), targets)
    loaded = nfisac.load_scene(scene or nfisac.DEMO_SCENE)
    return SimulatedPoints(
        loaded.station.rx.antennas(loaded.wavelength), loaded.carrier, targets, shards, paper
    )
