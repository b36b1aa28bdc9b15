"""What a reproduction of the CAT-CENet paper found, beside what the paper claims."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nfisac.experiments.channel_estimation import (
    AIDED,
    CLASSICAL,
    NETWORKS,
    PRUNED,
    Findings,
)
from nfisac.experiments.curves import COLOURS, draw_curves, save_figure
from nfisac.experiments.sweep import BOUND, SNRS_DB, write_csv
from nfisac.files import replacing
from nfisac.results.tables import markdown

# Millions of non-zero parameters and of operations.
TABLE_I = {
    "MAT-CENet": (1.03, 37.01),
    "CAT-CENet": (0.70, 28.93),
    PRUNED.format(0.5): (0.64, 28.93),
    PRUNED.format(0.8): (0.61, 28.93),
}
CLAIMED_SHARE = 0.3748  # of the one overlapped target in Fig. 3(b)
OURS = AIDED.format("CAT-CENet", 1)
BASELINES = [*CLASSICAL, *list(NETWORKS)[1:]]


def write(findings: Sequence[Findings], training: str, folder: Path) -> Path:
    """`training` says how long each network was trained. Returns the page that holds the rest."""
    for one in findings:
        with replacing(folder / f"nmse-{one.paths}-paths.csv") as draft:
            write_csv(one.points, draft)
    wide = (7.0 * len(findings), 4.2)
    save_figure(partial(_attribution, findings[0], training), (8, 2.6), folder / "figure-3")
    save_figure(partial(_curves, findings, training, False), wide, folder / "figure-4")
    save_figure(partial(_curves, findings, training, True), wide, folder / "figure-5")
    sections = [
        f"# The CAT-CENet paper, reproduced\n\n{training}.",
        f"## Table I\n\n{_table(findings[0])}",
        *(f"## Claims, for L = K = {one.paths}\n\n{_claims(one)}" for one in findings),
        *(f"## Figure {number}\n\n![](figure-{number}.png)" for number in (3, 4, 5)),
    ]
    with replacing(folder / "README.md") as draft:
        draft.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
    return folder / "README.md"


def _table(findings: Findings) -> str:
    rows = [
        [
            label,
            f"{size.parameters / 1e6:.2f}",
            f"{TABLE_I[label][0]:.2f}" if label in TABLE_I else "",
            f"{size.operations / 1e6:.0f}",
            f"{TABLE_I[label][1]:.2f}" if label in TABLE_I else "",
            f"{size.compressed_bytes / 1e6:.2f}",
        ]
        for label, size in findings.sizes.items()
    ]
    return markdown(
        ["Model", "Non-zero parameters (M)", "Paper", "MFLOP", "Paper", "Zipped ONNX (MB)"], rows
    )


def _claims(findings: Findings) -> str:
    nmse = {(point.method, point.snr_db): point.nmse for point in findings.points}
    aided = {
        label: value
        for (label, snr), value in nmse.items()
        if snr == 10 and label.startswith("CAT-CENet,")
    }
    ours, bound = aided[OURS], nmse[AIDED.format(BOUND, 1), 10]
    best = min(BASELINES, key=lambda label: nmse[label, 10])
    wins = sum(all(nmse[OURS, snr] < nmse[label, snr] for label in BASELINES) for snr in SNRS_DB)
    classical, learned = (
        min(nmse[label, 10] for label in group) for group in (BASELINES[:3], BASELINES[3:])
    )
    pruning_db = 10 * math.log10(nmse[AIDED.format(PRUNED.format(0.8), 1), 10] / ours)
    overlapped, other = findings.shares[1, 1], max(findings.shares[1, 2:], default=0)
    errors = list(aided.values())
    claims = [
        (
            "With X = 1, CAT-CENet beats every baseline at every SNR",
            f"at {wins} of {len(SNRS_DB)}; at 10 dB, {ours:.3g} and {best} {nmse[best, 10]:.3g}",
            wins == len(SNRS_DB),
        ),
        (
            "At 10 dB its NMSE approaches the order of 1e-3",
            f"{ours:.3g}; the bound is {bound:.3g}",
            ours < 10**-2.5,
        ),
        (
            "More overlapped targets lower it",
            ", ".join(f"{value:.3g} at {label.split(', ')[1]}" for label, value in aided.items()),
            bool(np.all(np.diff(errors) < 0)),
        ),
        (
            "Networks beat the classical estimators",
            f"the best of each at 10 dB: {learned:.3g} and {classical:.3g}",
            learned < classical,
        ),
        ("Pruning at 0.8 changes it little", f"by {pruning_db:+.2f} dB at 10 dB", pruning_db < 0.5),
        (
            "Attribution singles out an overlapped target",
            f"its share is {overlapped:.3f} (paper: {CLAIMED_SHARE}), and another's {other:.3f}",
            overlapped > 2 * other,
        ),
    ]
    return markdown(
        ["Claim", "Measured", "Holds"], [[*row, "yes" if holds else "no"] for *row, holds in claims]
    )


def _attribution(findings: Findings, training: str, figure: Figure) -> None:
    names = ["C", *(f"$S_{n + 1}$" for n in range(findings.paths))]
    panels = figure.subplots(1, len(findings.shares), sharey=True)
    for overlap, (axes, shares) in enumerate(zip(panels, findings.shares, strict=True)):
        colours = [COLOURS[0], *[COLOURS[1]] * overlap, *[COLOURS[-1]] * (findings.paths - overlap)]
        axes.bar_label(axes.bar(names, shares, color=colours), fmt="%.3f", fontsize=7)
        axes.set(title=f"{overlap} overlapped", ylim=(0, 1.1))
    panels[0].set_ylabel("share of the Shapley values")
    figure.suptitle(training, fontsize=8)


def _curves(findings: Sequence[Findings], training: str, of_pruning: bool, figure: Figure) -> None:
    for index, one in enumerate(findings):
        aided = ["CAT-CENet", *([PRUNED.format(0.8)] if of_pruning else ["Gridless", BOUND])]
        shown = [AIDED.format(label, overlap) for label in aided for overlap in (1, one.paths)]
        shown += [] if of_pruning else BASELINES
        axes = figure.add_subplot(1, len(findings), index + 1, title=f"L = K = {one.paths}")
        draw_curves(axes, [point for point in one.points if point.method in shown], "nmse")
    figure.suptitle(training, fontsize=8)
