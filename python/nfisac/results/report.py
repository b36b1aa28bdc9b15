"""Writing an outcome: as a page, as JSON, and as a few lines for the terminal."""

import base64
import io
import json
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure

from nfisac.files import replacing
from nfisac.results import plots
from nfisac.results.outcome import Outcome
from nfisac.scene.arrays import aperture, rayleigh_distance

VERSION = 1
PAGE, SUMMARY, RECEIVED = FILES = "report.html", "report.json", "received.bin"


def write(outcome: Outcome, folder: Path) -> Path:
    """Replaces the folder's files only once all are written. Returns the page's path."""
    contents = {
        PAGE: _page(outcome).encode(),
        SUMMARY: json.dumps(summary(outcome), indent=1, allow_nan=False).encode(),
    }
    if outcome.transfer:
        contents[RECEIVED] = outcome.transfer.received
    with ExitStack() as drafts:
        for name, content in contents.items():
            drafts.enter_context(replacing(folder / name)).write_bytes(content)
    return folder / PAGE


def summary(outcome: Outcome) -> dict[str, Any]:
    scene = outcome.scene
    return {
        "version": VERSION,
        "estimator": outcome.estimator,
        "classifier": outcome.classifier,
        "unlabelled": outcome.unlabelled,
        "domain": outcome.domain,
        "seed": outcome.seed,
        "rayleigh_distance": rayleigh_distance(scene.rx_antennas, scene.wavelength),
        "transfer": outcome.transfer.summary() if outcome.transfer else None,
        "users": [user.summary() for user in outcome.users],
        "frames": outcome.frames,
        **({"recognition": summary(outcome.recognition)} if outcome.recognition else {}),
    }


def headlines(outcome: Outcome) -> list[str]:
    lines = [
        "{name}: BER {ber:.2g} in {bits:,} bits; NMSE {nmse_db:.1f} dB with {0}, "
        "{ls_nmse_db:.1f} dB with ls".format(outcome.estimator, **user.summary())
        for user in outcome.users
    ]
    if outcome.picture:
        found = sum(len(frame["detections"]) for frame in outcome.frames)
        lines.append(f"Radar: {found} detections in {len(outcome.frames)} frames")
    if outcome.unlabelled and outcome.scene.mesh_targets:
        lines.append(f"No labels, because {outcome.unlabelled}")
    if classified := _classified(outcome):
        lines += [
            "{label} ({confidence:.0%}) at x = {position[0]:.1f} m, y = {position[1]:.1f} m".format(
                **found
            )
            for found in classified.frames[0]["detections"]
        ] or ["The classifier found nothing above the noise"]
    if outcome.transfer:
        lines.append(
            "Sent {bytes:,} bytes; {wrong_bytes:,} arrived wrong".format(
                **outcome.transfer.summary()
            )
        )
    return lines


def _classified(outcome: Outcome) -> Outcome | None:
    return outcome if outcome.classifier else outcome.recognition


def _page(outcome: Outcome) -> str:
    template = jinja2.Template(
        Path(__file__).with_name("report.html").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    portraits = import_module("nfisac.results.portraits") if outcome.scene.mesh_targets else None
    return template.render(
        summary(outcome),
        scene=outcome.scene,
        aperture=aperture(outcome.scene.rx_antennas),
        has_radar=outcome.picture is not None,
        plots=plots,
        portraits=portraits,
        classified=_classified(outcome),
        image=lambda draw, shown: _image(draw, shown or outcome),
    )


def _image(draw: Callable[[Figure, Outcome], None], outcome: Outcome) -> str:
    png = io.BytesIO()
    with matplotlib.rc_context(plots.STYLE):
        figure = Figure(figsize=(5.6, 4), dpi=160, layout="constrained")
        draw(figure, outcome)
        figure.savefig(png, format="png", metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
