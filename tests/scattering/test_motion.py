from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.constants import speed_of_light

import nfisac
from nfisac.scattering import Ground, Target, dwell, load_shape, response
from nfisac.scattering.shape import Cylinder
from shapes import (
    CARRIER,
    WAVELENGTH,
    box,
    cross,
    error,
    sphere,
)

CAR = load_shape(nfisac.CAR_MESH)


@pytest.mark.parametrize("ground", [None, Ground()])
def test_dwell_matches_the_body_solved_at_each_place(ground):
    rigid, velocity, times = (
        load_shape(nfisac.CAR_MESH, wheels=[]),
        np.array([9, 12, 0]),
        5e-4 * np.arange(16),
    )
    tones = [4.85e9, 4.95e9]
    echoes = dwell([Target(rigid, [15, 2, 0], velocity, 53)], *cross(), tones, times, ground=ground)
    for frame in 0, 7, 15:
        body = rigid.body([15, 2, 0] + times[frame] * velocity, 53)
        assert error(echoes[frame], response([body], *cross(), tones, ground=ground)) < 0.005


def test_wheels_reach_twice_the_bodys_doppler_and_no_further():
    radar, speed, count = nfisac.Array([0, 0, 0.4]), 10, 512
    shift = 2 * speed / (WAVELENGTH / 6)
    times = (np.arange(count) - count / 2) / (6 * shift)
    # A wheel of the body's kind, with the body itself made of air.
    wheels = load_shape(nfisac.CAR_MESH, materials={"*": "metal", "body": 1, "windows": 1})
    target = Target(wheels, [60, 0, 0], [-speed, 0, 0], 180)
    series = dwell([target], radar, radar, [6 * CARRIER], times).ravel()
    powers = abs(np.fft.fft(series * np.kaiser(count, 8))) ** 2
    shifts = (np.fft.fftfreq(count, 1 / 6) + 2) % 6 - 2
    assert powers[(shifts > 1.7) & (shifts < 2)].max() > 1e-4 * powers.max()
    assert powers[(shifts < -0.1) | (shifts > 2.1)].max() < 3e-5 * powers.max()


def test_top_of_a_wheel_moves_faster_than_the_body(tmp_path):
    stud = sphere([0, 0, 0.9], 0.1)
    parts = {"axle": box([2.5, 0.01, 0.01], [0, 1, 0.005]), "stud": stud}
    trimesh.Scene(parts).export(tmp_path / "a.glb")
    shape = load_shape(
        tmp_path / "a.glb",
        up="+z",
        forward="+x",
        materials={"axle": 1},
        wheels=[Cylinder([0, -0.45, 0.5], 0.5, 0.3)],
    )
    radar = nfisac.Array([-100, 0, 0.9])
    first, second = dwell(
        [Target(shape, [0, 0, 0], [10, 0, 0])], radar, radar, [30e9], [0, 1e-5]
    ).ravel()
    velocity = -np.angle(second / first) / (4 * np.pi * 30e9 / speed_of_light * 1e-5)
    assert velocity == pytest.approx(10 * 0.9 / 0.5, rel=0.02)


def test_passing_car_shadows_a_parked_one():
    radar = nfisac.Array([0, 0, 0.7])
    parked, passing = Target(CAR, [40, 0, 0], yaw_deg=90), Target(CAR, [8, -10, 0], [0, 10, 0], 90)
    both, alone = (
        dwell(targets, radar, radar, [CARRIER], [0, 1]).ravel()
        for targets in ([parked, passing], [passing])
    )
    own = dwell([parked], radar, radar, [CARRIER], [0]).item()
    assert (both - alone) / own == pytest.approx([1, 0], abs=0.01)


def test_python_example_of_the_manual_runs():
    page = (Path(__file__).parents[2] / "docs" / "scattering.md").read_text(encoding="utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert error(names["moving"][0], names["still"]) < 0.01
