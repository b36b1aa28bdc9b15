"""The command that compares channel estimators."""

import math
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

import nfisac
from nfisac.cli.options import METHOD_HELP
from nfisac.cli.progress import progress
from nfisac.errors import InputError, suggest
from nfisac.files import check_destination, replacing
from nfisac.results.tables import markdown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from nfisac.experiments.sweep import Point
    from nfisac.experiments.trials import Trials


def sweep(
    source: Annotated[
        str, Argument(help="A scene, a noiseless channel set, or `paper`.", show_default=False)
    ],
    out: Annotated[Path, Option(help="The folder for sweep.csv and the plots.")],
    methods: Annotated[list[str] | None, Option(help=f"Any of perfect, {METHOD_HELP}")] = None,
    snr_db: Annotated[
        list[float] | None, Option(help="Per antenna. By default, -10 to 20.")
    ] = None,
    samples: Annotated[
        int | None,
        Option(min=1, max=200_000, help="The paper's channels (2,000), or a scene's frames (10)."),
    ] = None,
    paths: Annotated[
        int, Option(min=1, max=32, help="In the paper's channels, and as many targets.")
    ] = 3,
    overlap: Annotated[int, Option(min=0, help="How many of those targets are paths.")] = 1,
    modulation: Annotated[str, Option(help="For the BER: qpsk, 16qam, 64qam or 256qam.")] = "16qam",
    seed: Annotated[int, Option(min=0, help="For the channels and the noise.")] = 0,
) -> None:
    """Compare channel estimators on identical draws: NMSE and BER over SNR, as CSV and plots."""
    from nfisac.experiments import sweep as experiment
    from nfisac.experiments.curves import save_figure
    from nfisac.scene.waveform import BITS_PER_SYMBOL

    snrs = list(dict.fromkeys(snr_db or experiment.SNRS_DB))
    if modulation not in BITS_PER_SYMBOL:
        raise InputError(
            f"there is no modulation '{modulation}'; {suggest(modulation, BITS_PER_SYMBOL)}"
        )
    if not all(math.fabs(snr) <= 100 for snr in snrs):
        raise InputError("an SNR must lie between -100 and 100 dB")
    check_destination(out / "sweep.csv", sources=[Path(source)])
    trials = _trials(source, samples, paths, overlap, seed)
    setup = trials.channel_set.antenna_positions, trials.channel_set.frequencies
    named = {name: name for name in methods or [nfisac.make_estimator(None, *setup).name, "ls"]}
    with progress("Sweeping", len(named) * len(snrs)) as advance:
        points = experiment.sweep(trials, named, snrs, BITS_PER_SYMBOL[modulation], seed, advance)

    with replacing(out / "sweep.csv") as draft:
        experiment.write_csv(points, draft)
    title = f"{trials.title}; {len(trials.powers):,} channels"
    save_figure(partial(_draw, points, "nmse", title), (5.5, 3.6), out / "nmse")
    save_figure(
        partial(_draw, points, "ber", f"{title}; uncoded {modulation.upper()}"),
        (5.5, 3.6),
        out / "ber",
    )
    rows = [
        [name, *(f"{p.nmse:.3g}" for p in points if p.method == name)]
        for name in dict.fromkeys(p.method for p in points)
    ]
    echo(markdown(["NMSE", *(f"{snr:g} dB" for snr in snrs)], rows))


def _trials(source: str, samples: int | None, paths: int, overlap: int, seed: int) -> "Trials":
    from nfisac.experiments import trials

    path = Path(source)
    if source == "paper":
        return trials.paper_trials(samples or 2000, paths, overlap, seed)
    if path.suffix.lower() in (".npz", ".mat"):
        return trials.stored_trials(path.name, nfisac.ChannelSet.load(path))
    return trials.scene_trials(path.name, nfisac.load_scene(path), samples or 10, seed)


def _draw(points: list["Point"], measure: str, title: str, figure: "Figure") -> None:
    from nfisac.experiments.curves import draw_curves, plain

    axes = figure.add_subplot(title=plain(title))
    draw_curves(axes, points, measure)
