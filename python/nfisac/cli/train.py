"""The command that trains a network."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

import nfisac
from nfisac.cli.progress import progress
from nfisac.errors import InputError
from nfisac.models import job_folder, shipped

if TYPE_CHECKING:
    from nfisac.estimation.training_set import TrainingSet
    from nfisac.recognition.training_set import LabelledSet

NETWORKS = (
    "An estimator: cat-cenet, mat-cenet, mia-gan, score or clusters. "
    "A classifier: focus, stf, stf-no-transformer or fft-cnn."
)


def train(
    network: Annotated[str, Argument(help=NETWORKS, show_default=False)],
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
        Path | None,
        Option(help="A classifier's data set, or a noiseless channel set for an estimator."),
    ] = None,
    frames: Annotated[
        int | None, Option(min=1, help="For a classifier: fewer than its data set has.")
    ] = None,
    subcarriers: Annotated[
        int | None, Option(min=1, help="For a classifier: fewer than its data set has.")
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
    from nfisac.learning.recipes import recipe_for
    from nfisac.models.contract import RECOGNITION

    recipe = recipe_for(network)
    weights = shipped(network) if start == "shipped" else Path(start) if start else None
    samples: TrainingSet | LabelledSet
    if recipe.task == RECOGNITION:
        if not data or scene or paper:
            raise InputError(
                "a classifier trains on --data, from `nfisac dataset`, and on no scene"
            )
        samples = _labelled_set(data, recipe.inputs, frames, subcarriers)
    elif frames or subcarriers:
        raise InputError("--frames and --subcarriers are for classifiers")
    else:
        samples = _training_set(network, scene, data, targets, shards, paper)
    job = Job(network, samples, out or job_folder(network), seed, weights, prune)
    with progress("Preparing data", len(job.shards), job.team.is_leader) as advance:
        job.prepare(advance)
    with progress("Training", 1, job.team.is_leader) as advance:
        job.train(replace(recipe.schedule, seconds=60 * minutes), advance)
    if job.team.is_leader:
        echo(job.model.with_suffix(".md").read_text(encoding="utf-8"))
        echo(f"Model: {job.model}")


def _labelled_set(
    data: Path, inputs: tuple[str, ...], frames: int | None, subcarriers: int | None
) -> "LabelledSet":
    from nfisac.recognition.data.store import DataSet
    from nfisac.recognition.training_set import LabelledSet

    return LabelledSet(DataSet(data), inputs, frames, subcarriers)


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
