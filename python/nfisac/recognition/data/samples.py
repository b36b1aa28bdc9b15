"""Simulating samples. Each depends on the recipe, its shape and its number alone."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from nfisac.aliases import Complex, Values
from nfisac.errors import InputError
from nfisac.propagation.media import reference_echo
from nfisac.propagation.meshes import dipoles
from nfisac.recognition.data.catalogue import Generated
from nfisac.recognition.data.recipe import Recipe, draw, within
from nfisac.recognition.data.views import views
from nfisac.recognition.dwell import Dwell
from nfisac.scattering import Ground, Shape, Target, dwell, response

CLEARANCE = 1.5  # metres from a footprint to the antennas
MOST_TRIES = 1000
# Motion is most of a sample's cost, and the smallest dwells need the most poses.
SINGLE_FRAME_SHARE = 0.75


def simulate(
    recipe: Recipe, numbers: range, shapes: Sequence[Shape | Generated]
) -> dict[str, Values]:
    """These samples' rows of a data set's arrays, from the shape of each."""
    rows, build = [], cache(Generated.build)
    for number, shape in zip(numbers, shapes, strict=True):
        built = build(shape) if isinstance(shape, Generated) else shape
        rows.append(_sample(recipe, built, np.random.default_rng([recipe.seed, 1, number])))
    return {name: np.stack([row[name] for row in rows]) for name in rows[0]}


def _sample(recipe: Recipe, shape: Shape | None, rng: np.random.Generator) -> dict[str, Values]:
    target = _pose(recipe, shape, rng) if shape else None
    has_ground = rng.random() < recipe.ground_share
    if target and target.position[2] >= recipe.lowest_antenna:
        has_ground = False
    row = {
        "positions": np.array(target.position if target else [math.nan] * 3, float),
        "velocities": np.array(target.velocity if target else [math.nan] * 3, float),
        "yaws_deg": np.array(target.yaw_deg if target else math.nan),
        "lengths": np.array(shape.extents[0] if shape else math.nan),
    }
    sounded = recipe.dwell
    if recipe.keep == "echoes":
        return row | {
            "echoes": _received(recipe, _echoes(recipe, sounded, target, has_ground), rng)
        }

    frames = 1 if rng.random() < SINGLE_FRAME_SHARE else rng.integers(recipe.frames) + 1
    sounded = sounded.part(frames, np.arange(recipe.subcarriers))
    clean = _echoes(recipe, sounded, target, has_ground)
    return row | views(clean, sounded, rng, receive=lambda part: _received(recipe, part, rng))


def _pose(recipe: Recipe, shape: Shape, rng: np.random.Generator) -> Target:
    """It drives the way it faces, and keeps clear of the antennas."""
    antennas = np.concatenate(recipe.station.antennas(recipe.wavelength)) @ [1, 1j, 0]
    floor = recipe.ground.height if recipe.ground else 0.0
    for _ in range(MOST_TRIES):
        distance, azimuth, yaw, speed, height = (
            draw(span, rng)
            for span in (
                recipe.range,
                recipe.azimuth_deg,
                recipe.yaw_deg,
                recipe.speed,
                recipe.height,
            )
        )
        place = complex(*recipe.station.position[:2]) + distance * np.exp(1j * np.radians(azimuth))
        heading = np.exp(1j * np.radians(yaw))
        own = (antennas - place) / heading
        half_length, half_width, _ = shape.extents / 2
        gaps = np.hypot((abs(own.real) - half_length).clip(0), (abs(own.imag) - half_width).clip(0))
        if gaps.min() >= min(CLEARANCE, 0.3 * distance):
            velocity = speed * heading
            position = place.real, place.imag, floor + height
            return Target(shape, position, (velocity.real, velocity.imag, 0), yaw)
    raise InputError(
        f"a shape {shape.extents[0]:.3g} m long reaches the antennas; check `range` and `length`"
    )


def _echoes(recipe: Recipe, sounded: Dwell, target: Target | None, has_ground: bool) -> Complex:
    """At physical amplitude, as in a scene."""
    if target is None:
        return np.zeros(sounded.shape, np.complex64)
    tx, rx = dipoles(recipe.station, recipe.wavelength)
    if recipe.solver == "dipoles":
        clouds = [target.cloud_at(time) for time in sounded.times]
        echoes = np.stack(
            [response([cloud], tx, rx, sounded.frequencies, solver="dipoles") for cloud in clouds]
        )
    else:
        under = recipe.ground if has_ground else None
        ground = Ground(target.position[2], under.material) if under else None
        echoes = dwell([target], tx, rx, sounded.frequencies, sounded.times, ground=ground)
    echoes *= recipe.wavelength
    return echoes


def _received(recipe: Recipe, echoes: Complex, rng: np.random.Generator) -> Complex:
    """Through antennas with errors of gain and phase, and with noise."""
    poorness = rng.random()  # of the calibration, in gain and in phase alike
    gain, phase = (
        within(span, poorness) for span in (recipe.gain_error_db, recipe.phase_error_deg)
    )
    spreads = [gain * math.log(10) / 20, 1j * math.radians(phase)]
    rx, tx = (np.exp(rng.normal(size=(count, 2)) @ spreads) for count in echoes.shape[2:])
    received = echoes * np.outer(rx, tx).astype(np.complex64)
    if recipe.echo_snr_db:
        level = reference_echo(recipe.wavelength) * 10 ** (-draw(recipe.echo_snr_db, rng) / 20)
        pairs = rng.standard_normal((*echoes.shape, 2), np.float32)
        received += np.float32(level / math.sqrt(2)) * pairs.view(np.complex64)[..., 0]
    return received
