"""Curves over SNR, drawn for print."""

from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nfisac.experiments.sweep import BOUND, Point
from nfisac.files import replacing

STYLE = {"font.size": 9, "legend.fontsize": 8, "legend.frameon": False, "pdf.fonttype": 42}
# Colours that colour-blind readers can tell apart, and markers for print in grey.
COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#882255",
    "#332288",
    "#999933",
    "#777777",
)
MARKERS = "osD^vPX<>*"
LEAST_BER = 1e-7


def draw_curves(axes: Axes, points: Sequence[Point], measure: str) -> None:
    """`measure` is `nmse` or `ber`. Bands are the 95% intervals."""
    looks = zip(cycle(COLOURS), cycle(MARKERS))
    bound_dashes = cycle(["--", ":"])
    for method in dict.fromkeys(point.method for point in points):
        own = sorted((point for point in points if point.method == method), key=lambda p: p.snr_db)
        snrs = [point.snr_db for point in own]
        mean, low, high = (
            [getattr(p, measure + end) for p in own] for end in ("", "_low", "_high")
        )
        is_bound = method.startswith(BOUND)
        colour, marker = ("black", "") if is_bound else next(looks)
        dashes = next(bound_dashes) if is_bound else "-"
        if np.any(np.greater(mean, 0)):
            line = {"linestyle": dashes, "linewidth": 1.1, "markersize": 4}
            axes.semilogy(
                snrs, mean, color=colour, marker=marker, label=f" {plain(method)}", **line
            )
            axes.fill_between(
                snrs,
                np.maximum(low, np.divide(mean, 10)),
                high,
                color=colour,
                alpha=0.15,
                linewidth=0,
            )
    axes.set(xlabel="SNR per antenna (dB)", ylabel=measure.upper())
    if measure == "ber":
        axes.set_ylim(max(axes.get_ylim()[0], LEAST_BER), 1)
    axes.grid(which="major", linewidth=0.4, alpha=0.6)
    if axes.lines:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def save_figure(draw: Callable[[Figure], None], size: tuple[float, float], stem: Path) -> None:
    """As PDF and as PNG. The size is in inches."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=size, dpi=200, layout="constrained")
        draw(figure)
        for suffix in ".pdf", ".png":
            with replacing(stem.with_suffix(suffix)) as draft:
                figure.savefig(draft)


def plain(text: str) -> str:
    """Matplotlib would read what lies between dollar signs as mathematics."""
    return text.replace("$", r"\$")
