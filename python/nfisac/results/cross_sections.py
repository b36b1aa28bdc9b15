"""A radar cross section over azimuth, as a polar plot and a table."""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from nfisac.aliases import Real
from nfisac.files import replacing
from nfisac.results.plots import STYLE, TARGET, USER

PLOT, TABLE = FILES = "rcs.png", "rcs.csv"
DEPTH_DB = 80


def write(azimuths_deg: Real, dbsm: Real, title: str, folder: Path) -> None:
    """`dbsm` is [2, azimuths]: VV, and then HH."""
    top = 10 * np.ceil(dbsm.max() / 10)
    with (
        matplotlib.rc_context(STYLE),
        replacing(folder / PLOT) as plot,
        replacing(folder / TABLE) as table,
    ):
        figure = Figure(figsize=(6, 6.2), dpi=160, layout="constrained")
        axes = figure.add_subplot(projection="polar")
        closed = np.arange(len(azimuths_deg) + 1) % len(azimuths_deg)
        for levels, label, colour in zip(dbsm, ("VV", "HH"), (USER, TARGET), strict=True):
            axes.plot(
                np.radians(azimuths_deg[closed]),
                np.maximum(levels[closed], top - DEPTH_DB),
                color=colour,
                linewidth=0.8,
                label=label,
            )
        ticks = np.arange(top - DEPTH_DB + 20, top + 1, 20)
        axes.set_yticks(ticks, [f"{tick + 0:g} dBsm" for tick in ticks])
        axes.set(ylim=(top - DEPTH_DB, top), title=title, xlabel="azimuth from its front")
        figure.legend(loc="lower right")
        figure.savefig(plot, format="png")
        np.savetxt(
            table,
            np.c_[azimuths_deg, dbsm.T],
            "%.6g",
            ",",
            header="azimuth_deg,vv_dbsm,hh_dbsm",
            comments="",
        )
