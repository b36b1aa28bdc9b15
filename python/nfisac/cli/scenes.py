"""The commands that take a scene."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

import nfisac
from nfisac.cli.options import METHOD_HELP, MODEL_HELP
from nfisac.cli.progress import progress
from nfisac.errors import InputError
from nfisac.files import check_destination

if TYPE_CHECKING:
    from nfisac.blocks.simulation import Simulation
    from nfisac.results.outcome import Outcome

MOST_FRAMES = 1_000_000
LARGEST_TRANSFER = 1 << 30

SceneFile = Annotated[Path, Argument(help="A scene file.", show_default=False)]
Folder = Annotated[Path, Option(help="The folder for report.html and report.json.")]
Frames = Annotated[int, Option(min=1, max=MOST_FRAMES, help="How many frames.")]


def demo(out: Folder = Path("nfisac-demo")) -> None:
    """Run the shipped street scene through the link and the radar, then classify vehicles."""
    from nfisac.blocks.simulation import Simulation

    _check_report(out)
    street = _completed(Simulation(nfisac.load_scene(nfisac.DEMO_SCENE), frames=20))
    street.recognition = _completed(
        Simulation(nfisac.load_scene(nfisac.RECOGNITION_SCENE), frames=8)
    )
    _report(street, out)


def run(
    scene: SceneFile,
    out: Folder,
    frames: Frames = 4,
    seed: Annotated[int, Option(min=0, help="For the noise and the payloads.")] = 0,
    estimator: Annotated[
        str | None,
        Option(help=f"perfect, {METHOD_HELP}"),
    ] = None,
    send: Annotated[
        Path | None,
        Option(help="A file for the first user to send, in as many frames as it takes."),
    ] = None,
    domain: Annotated[
        str, Option(help="frequency, or time to send the OFDM samples themselves.")
    ] = "frequency",
    model: Annotated[str | None, Option(help=f"The classifier: {MODEL_HELP}")] = None,
) -> None:
    """Run a scene through the link and the radar, as a GNU Radio flowgraph."""
    loaded = nfisac.load_scene(scene)
    content = None if send is None else _read_transfer(send)

    from nfisac.blocks.simulation import Simulation

    _check_report(out, scene, send)
    _report(_completed(Simulation(loaded, frames, seed, estimator, domain, content, model)), out)


def simulate(
    scene: SceneFile,
    out: Annotated[Path, Option(help="The channel set to write, .npz or .mat.")],
    frames: Frames = 1,
) -> None:
    """Write a scene's noiseless channels and echoes, without a flowgraph."""
    from nfisac.propagation.snapshots import take_snapshots

    loaded = nfisac.load_scene(scene)
    check_destination(out, sources=[scene])
    with progress("Simulating", frames) as advance:
        channel_set, echoes = take_snapshots(loaded, frames, advance)
    channel_set.save(out, **({"echoes": echoes} if loaded.targets else {}))
    echo(f"Wrote {len(channel_set.channels)} channels and {len(echoes)} echoes to {out}")


def _check_report(out: Path, *sources: Path | None) -> None:
    from nfisac.results import report

    for name in report.FILES:
        check_destination(out / name, sources)


def _completed(simulation: "Simulation") -> "Outcome":
    with progress("Running", simulation.frames) as advance:
        return simulation.complete(advance)


def _report(outcome: "Outcome", out: Path) -> None:
    from nfisac.results import report

    page = report.write(outcome, out)
    echo("\n".join([*report.headlines(outcome), f"Report: {page}"]))


def _read_transfer(path: Path) -> bytes:
    content = bytearray()
    with path.open("rb") as file:  # in parts, because a pipe has no size to check first
        while part := file.read(1 << 24):
            content += part
            if len(content) > LARGEST_TRANSFER:
                raise InputError(f"{path} is larger than {LARGEST_TRANSFER >> 30} GiB")
    return bytes(content)
