"""The command that trains a network."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

import nfisac
from nfisac.cli.progress import progress


def train(
    network: Annotated[str, Argument(help="cat-cenet.", show_default=False)],
    out: Annotated[Path, Option(help="The job's folder. Give it again to resume.")],
    minutes: Annotated[
        float, Option(min=0.001, max=1e6, help="The budget, counting earlier runs in the folder.")
    ] = 20,
    scene: Annotated[
        Path | None, Option(help="A scene with the array and the carrier. By default, the demo's.")
    ] = None,
    shards: Annotated[
        int, Option(min=2, max=1000, help="Of 5,000 samples each. One is held back.")
    ] = 40,
    seed: Annotated[int, Option(min=0, help="For the data and the weights.")] = 0,
) -> None:
    """Train a network within a time budget, and export it to ONNX with a model card."""
    from nfisac.learning.job import Job

    job = Job(network, nfisac.load_scene(scene or nfisac.DEMO_SCENE), out, seed, shards)
    with progress("Preparing data", shards) as advance:
        job.prepare(advance)
    with progress("Training", 60 * minutes) as advance:
        model = job.train(60 * minutes, advance)
    echo(model.with_suffix(".md").read_text(encoding="utf-8"))
    echo(f"Model: {model}")
