"""What a reproduction of the STF paper found, beside the paper's own figures."""

import csv
import math
from collections.abc import Sequence
from dataclasses import astuple, fields
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nfisac.experiments.curves import COLOURS, MARKERS, save_figure
from nfisac.experiments.target_recognition import Budget, Findings, Score
from nfisac.files import replacing
from nfisac.results.tables import markdown

BUDGETS = [(1, 1), (1, 8), (4, 4), (8, 1), (8, 8)]
# Accuracy, recall and F1 at each, in thousandths.
TABLE_II = {
    "STF": [(939, 920, 939), (984, 976, 984), (973, 984, 974), (961, 960, 962), (986, 988, 986)],
    "STF w/o TF": [
        (904, 909, 907),
        (949, 937, 950),
        (945, 940, 946),
        (963, 972, 965),
        (978, 976, 978),
    ],
    "FFT-CNN": [
        (512, 1000, 677),
        (813, 770, 808),
        (880, 865, 880),
        (703, 742, 719),
        (907, 881, 906),
    ],
    "FFT-SVM": [
        (512, 1000, 677),
        (728, 675, 717),
        (728, 683, 720),
        (555, 516, 543),
        (657, 595, 640),
    ],
}
HELD = 4  # frames in Fig. 5, and subcarriers in Fig. 6
SHAPES_DIFFER = (
    "The shapes and the solver differ from the paper's, which used ShapeNet's point clouds, so the "
    "figures do not compare directly."
)

Scores = dict[str, dict[Budget, Score]]


def write(findings: Findings, folder: Path) -> Path:
    """Returns the page that holds the rest."""
    scores: Scores = {}
    for score in findings.scores:
        scores.setdefault(score.method, {})[score.frames, score.subcarriers] = score
    with replacing(folder / "scores.csv") as draft, draft.open("w", newline="") as file:
        rows = [
            [x if isinstance(x, str) else f"{x:.4g}" for x in astuple(s)] for s in findings.scores
        ]
        csv.writer(file).writerows([[field.name for field in fields(Score)], *rows])
    along = {"subcarriers": 5, "frames": 6}
    save_figure(
        partial(_lines, scores, BUDGETS, "frames, subcarriers"), (7, 3.6), folder / "figure-3"
    )
    save_figure(partial(_surfaces, scores), (10, 5), folder / "figure-4")
    for axis, (name, number) in enumerate(along.items()):
        budgets = [budget for budget in scores["STF"] if budget[axis] == HELD]
        save_figure(partial(_lines, scores, budgets, name), (7, 3.6), folder / f"figure-{number}")
    save_figure(partial(_learning, findings), (8, 3.2), folder / "learning-curves")

    sections = [
        "# The STF paper, reproduced",
        f"Car against motorcycle: {findings.training_samples:,} echoes for training, and "
        f"{findings.test_samples:,} of other shapes for the test. {SHAPES_DIFFER}",
        f"## Table II\n\nBalanced accuracy, then the cars' recall and F1.\n\n{_table(scores)}",
        f"## Intervals and training\n\nResampled by shape, at 95%.\n\n{_intervals(scores)}",
        *(f"## Figure {number}\n\n![](figure-{number}.png)" for number in (3, 4, 5, 6)),
        "## The STF's learning curves\n\n![](learning-curves.png)",
    ]
    with replacing(folder / "README.md") as draft:
        draft.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
    return folder / "README.md"


def _table(scores: Scores) -> str:
    rows = []
    for method, own in scores.items():
        ours = [(own[each].accuracy, own[each].recall, own[each].f1) for each in BUDGETS]
        rows.append([method, *(" ".join(f"{x:.3f}" for x in cell) for cell in ours)])
        if method in TABLE_II:
            theirs = (" ".join(f"{x / 1000:.3f}" for x in cell) for cell in TABLE_II[method])
            rows.append(["… in the paper", *theirs])
    return markdown(["Frames, subcarriers", *map(str, BUDGETS)], rows)


def _intervals(scores: Scores) -> str:
    def cell(score: Score) -> str:
        training = "" if math.isnan(score.minutes) else f", {score.minutes:.2g} min"
        return f"{score.low:.3f}–{score.high:.3f}{training}"

    rows = [[method, *(cell(own[each]) for each in BUDGETS)] for method, own in scores.items()]
    return markdown(["Frames, subcarriers", *map(str, BUDGETS)], rows)


def _lines(scores: Scores, budgets: Sequence[Budget], varied: str, figure: Figure) -> None:
    axes, places = figure.add_subplot(), np.arange(len(budgets))
    for (method, own), colour, marker in zip(scores.items(), COLOURS, MARKERS, strict=False):
        row = [own[budget] for budget in budgets]
        axes.plot(
            places,
            [s.accuracy for s in row],
            color=colour,
            marker=marker,
            markersize=4,
            label=method,
        )
        axes.fill_between(
            places,
            [s.low for s in row],
            [s.high for s in row],
            color=colour,
            alpha=0.15,
            linewidth=0,
        )
        paper = dict(zip(BUDGETS, TABLE_II.get(method, ()), strict=False))
        claimed = [paper.get(budget, [math.nan])[0] / 1000 for budget in budgets]
        axes.plot(places, claimed, marker, color=colour, fillstyle="none", markersize=8)
    axes.plot(
        [], "o", color="black", fillstyle="none", markersize=8, label="the paper, on other shapes"
    )
    axes.set_xticks(places, map(str, budgets))
    axes.set(
        xlabel=f"(frames, subcarriers), by {varied}" if "," not in varied else f"({varied})",
        ylabel="balanced accuracy",
    )
    axes.grid(linewidth=0.4, alpha=0.6)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _surfaces(scores: Scores, figure: Figure) -> None:
    sizes = sorted({frames for frames, _ in scores["STF"]})
    for index, (method, own) in enumerate(scores.items()):
        axes = figure.add_subplot(
            2, 4, index + 1, title=method, xlabel="subcarriers", ylabel="frames"
        )
        grid = np.array([[own[frames, tones].accuracy for tones in sizes] for frames in sizes])
        axes.imshow(grid, vmin=0.5, vmax=1, origin="lower")
        for (row, column), value in np.ndenumerate(grid):
            colour = "black" if value > 0.8 else "white"
            axes.text(column, row, f"{value:.3f}", ha="center", va="center", color=colour, size=7)
        axes.set_xticks(range(len(sizes)), map(str, sizes))
        axes.set_yticks(range(len(sizes)), map(str, sizes))


def _learning(findings: Findings, figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    for budget, colour in zip(BUDGETS, COLOURS, strict=False):
        rows = findings.curves[budget]
        column = {name: [row[name] for row in rows] for name in rows[0]}
        left.plot(column["minutes"], column["training loss"], color=colour, label=str(budget))
        left.plot(column["minutes"], column["cross-entropy"], "--", color=colour)
        right.plot(column["minutes"], column["balanced accuracy"], color=colour)
    left.set(xlabel="minutes", ylabel="cross-entropy (dashed: validation)")
    right.set(xlabel="minutes", ylabel="balanced accuracy in validation")
    left.legend()
