"""The report's close looks at a mesh target. They come from its noiseless echo."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from scipy.constants import speed_of_light

from nfisac.aliases import Real
from nfisac.propagation import meshes
from nfisac.results.outcome import Outcome
from nfisac.scattering import Target, dwell
from nfisac.scattering.antennas import Array
from nfisac.scene import Scene
from nfisac.scene.meshes import MeshTarget
from nfisac.sensing import imaging

MOST_SHOWN = 2
IMAGE_DEPTH_DB, SPECTROGRAM_DEPTH_DB = 45, 70
AXES = ("range (m)", "across (m)", "height (m)")
TIE_BREAK = np.array([0, 1e-9, -1e-9])  # with nothing to choose by, it is seen from above
MOST_PIXELS, MOST_SLICES, MOST_TONES = 160, 5, 64
MOST_FACES_DRAWN = 5_000
# The spectrogram has so many samples, or fewer for a mesh whose wheels have many faces.
WINDOW, MOST_SAMPLES, FACE_SAMPLES = 48, 320, 3_000_000
SPAN = 4  # of the Doppler axis, in the body's own shift at full speed


def shown(scene: Scene, moving: bool = False) -> list[tuple[str, Target]]:
    found = [
        (name, body.placed) for name, body in scene.bodies.items() if isinstance(body, MeshTarget)
    ]
    return [(name, target) for name, target in found if any(target.velocity) or not moving][
        :MOST_SHOWN
    ]


def near_field_images(figure: Figure, outcome: Outcome) -> None:
    targets = shown(outcome.scene)
    _draw_each(figure, (1, len(targets)), outcome.scene, targets, _near_field_image)


def micro_doppler(figure: Figure, outcome: Outcome) -> None:
    targets = shown(outcome.scene, moving=True)
    _draw_each(figure, (len(targets), 1), outcome.scene, targets, _spectrogram)


def _draw_each(
    figure: Figure,
    grid: tuple[int, int],
    scene: Scene,
    targets: list[tuple[str, Target]],
    draw: Callable[[Axes, Scene, Target], None],
) -> None:
    panels = figure.subplots(*grid, squeeze=False).ravel()
    for axes, (name, target) in zip(panels, targets, strict=True):
        draw(axes, scene, target)
        axes.set_title(name[:30])
    figure.colorbar(panels[0].images[0], ax=panels, label="power (dB)", shrink=0.8)


def _near_field_image(axes: Axes, scene: Scene, target: Target) -> None:
    """On the two best resolved of range, across and height, and the brightest along the third."""
    tx, rx = meshes.dipoles(scene.station, scene.wavelength)
    vertices = target.shape.placed(target.position, target.yaw_deg)
    middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    frame = _frame_towards(middle - rx.positions.mean(axis=0))
    local = (vertices - middle) @ frame.T
    reaches = abs(local).max(axis=0) + 0.15 * np.ptp(local)

    band = scene.frequencies[scene.waveform.used]
    apertures = np.ptp(tx.positions @ frame.T, axis=0) + np.ptp(rx.positions @ frame.T, axis=0)
    sharpness = apertures / (scene.wavelength * np.linalg.norm(middle - rx.positions.mean(axis=0)))
    sharpness[0] = 2 * np.ptp(band) / speed_of_light
    cells = 2 * reaches * sharpness
    third = int((sharpness + TIE_BREAK).argmin())
    counts = np.clip(4 * cells, 40, MOST_PIXELS).astype(int)
    counts[third] = np.clip(np.ceil(cells[third]), 1, MOST_SLICES)
    grids = [
        reach * ((2 * np.arange(n) + 1) / n - 1) for reach, n in zip(reaches, counts, strict=True)
    ]

    tones = np.linspace(band[0], band[-1], int(np.clip(2 * cells[0], 2, MOST_TONES)))
    echoes = dwell([target], tx, rx, tones, [0], ground=meshes.ground(scene))[0]
    points = np.stack(np.meshgrid(*grids, indexing="ij"), axis=-1) @ frame + middle
    powers = imaging.focus(echoes, tones, rx.positions, tx.positions, points).max(axis=third)

    x, y = {0: (1, 2), 1: (0, 2), 2: (1, 0)}[third]
    _paint(
        axes,
        powers if y < x else powers.T,
        IMAGE_DEPTH_DB,
        (-reaches[x], reaches[x], -reaches[y], reaches[y]),
    )
    faces = target.shape.faces[:: 1 + len(target.shape.faces) // MOST_FACES_DRAWN]
    axes.add_collection(
        PolyCollection(
            local[faces][..., [x, y]],
            facecolors="none",
            edgecolors="white",
            linewidths=0.2,
            alpha=0.3,
        )
    )
    axes.set(xlabel=AXES[x], ylabel=AXES[y], aspect="equal")


def _spectrogram(axes: Axes, scene: Scene, target: Target) -> None:
    """At the carrier, between the arrays' middles, about the shift of the body as a whole."""
    tx, rx = (
        Array(a.positions.mean(axis=0), a.polarizations[0])
        for a in meshes.dipoles(scene.station, scene.wavelength)
    )
    speed = float(np.linalg.norm(target.velocity))
    interval = scene.wavelength / (2 * SPAN * speed)
    turning = sum(len(wheel.faces) for wheel in target.shape.wheels)
    times = interval * np.arange(np.clip(FACE_SAMPLES // (turning + 1), 2 * WINDOW, MOST_SAMPLES))
    # It passes through its place at time zero, so it stays clear of the antennas for longest.
    times -= times.mean()
    echoes = dwell([target], tx, rx, [scene.carrier], times, ground=meshes.ground(scene))

    away = np.subtract(target.position, rx.positions[0])
    radial = float(away @ target.velocity / np.linalg.norm(away))
    series = (echoes.ravel() * np.exp(4j * np.pi * radial * times / scene.wavelength)).conj()
    first, last = 1e3 * times[[WINDOW // 2, -WINDOW // 2]]
    half = SPAN * speed / 2
    _paint(
        axes,
        imaging.spectrogram(series, WINDOW),
        SPECTROGRAM_DEPTH_DB,
        (first, last, radial - half, radial + half),
    )
    for velocity in 0, 2 * radial:
        axes.axhline(velocity, color="white", linewidth=0.6, linestyle="--")
    axes.set(xlabel="time (ms)", ylabel="radial velocity (m/s)", aspect="auto")


def _frame_towards(direction: Real) -> Real:
    """Rows along the line of sight, to its right, and up."""
    ahead = direction / np.linalg.norm(direction)
    right = np.cross(ahead, [0, 0, 1]) if ahead[:2].any() else np.array([0.0, 1, 0])
    right /= np.linalg.norm(right)
    return np.array([ahead, right, np.cross(right, ahead)])


def _paint(
    axes: Axes, powers: Real, depth_db: float, extent: tuple[float, float, float, float]
) -> None:
    levels = 10 * np.log10(powers / max(powers.max(), 1e-300) + 1e-30)
    axes.imshow(
        levels,
        "magma",
        vmin=-depth_db,
        vmax=0,
        origin="lower",
        extent=extent,
        interpolation="bilinear",
    )
