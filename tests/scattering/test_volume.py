import numpy as np
import pytest
import trimesh

import nfisac
from nfisac.errors import ConvergenceError
from nfisac.scattering import Body, radar_cross_section, response
from nfisac.scattering.volume import equation
from shapes import (
    CARRIER,
    WAVELENGTH,
    box,
    cross,
    dipole_field,
    error,
    exact_case,
    mie_backscatter,
    sphere,
)

COARSE = {"cell": 4e-3}


@pytest.mark.parametrize("name", ["lossy_sphere", "two_spheres"])
def test_spheres_match_the_exact_series(name):
    (bodies, tx, rx, frequencies), truth = exact_case(name)
    assert error(response(bodies, tx, rx, frequencies[2:]), truth[2:]) < 0.005


def test_small_dense_sphere_matches_mie():
    areas = radar_cross_section([Body(sphere([0, 0, 0], 0.008), 12 - 3j)], CARRIER, [0, 50])
    assert areas == pytest.approx(mie_backscatter(0.008, 12 - 3j, WAVELENGTH), rel=0.03)


def test_null_between_crossed_dipoles_converges():
    tx, rx = (nfisac.Array([0, 0, 0], dipole) for dipole in np.eye(3)[1:])
    ball = [Body(sphere([3, 0, 0], 0.01), 3)]
    assert abs(response(ball, tx, rx, [CARRIER])) < 1e-3 * abs(response(ball, tx, tx, [CARRIER]))


def test_reciprocity_holds():
    body = [Body(box([0.05, 0.02, 0.03], [2, 0.5, 2]), 4 - 0.2j)]
    tx, rx = (
        nfisac.Array(a.positions, p) for a, p in zip(cross(), ([0, 1, 1j], [1, 2, 3]), strict=True)
    )
    there, back = (response(body, *pair, [CARRIER], **COARSE)[0] for pair in ((tx, rx), (rx, tx)))
    assert error(there, back.T) < 1e-5


def test_64_transmitters_take_few_solutions_and_lose_nothing(monkeypatch):
    body, (tx, rx) = [Body(sphere([5, 1, 2], 0.03), 3 - 0.3j)], cross(64)
    alone = response(body, nfisac.Array(tx.positions[3]), rx, [CARRIER], **COARSE)
    solved, cocr = [], equation.cocr
    monkeypatch.setattr(equation, "cocr", lambda *a: solved.append(1) or cocr(*a))
    assert error(response(body, tx, rx, [CARRIER], **COARSE)[..., 3:4], alone) < 2e-3
    assert len(solved) <= 5


def test_many_tones_are_interpolated_within_the_tolerance():
    body, tones = [Body(sphere([3, 0, 2], 0.03), 3 - 0.3j)], np.linspace(4.85e9, 4.95e9, 200)
    whole = response(body, *cross(3), tones, **COARSE)
    assert error(whole[77], response(body, *cross(3), tones[77], **COARSE)[0]) < 3e-3


def test_flipped_faces_and_a_small_hole_change_little():
    whole, rng = sphere([2, 0, 2], 0.03, 3), np.random.default_rng(0)
    faces = np.where(rng.random((len(whole.faces), 1)) < 0.5, whole.faces, whole.faces[:, ::-1])
    damaged = trimesh.Trimesh(whole.vertices, np.delete(faces, [5, 700], axis=0))
    good, bad = (response([Body(m, 3)], *cross(3), [CARRIER], **COARSE) for m in (whole, damaged))
    assert error(bad, good) < 5e-3


def test_core_displaces_its_coating():
    outer, inner = (sphere([2, 0, 2], radius, 3) for radius in (0.03, 0.015))
    hollow = Body(outer + inner, 3)
    hollow.faces[len(outer.faces) :] = hollow.faces[len(outer.faces) :, ::-1].copy()
    nested, fitted = (
        response([coating, Body(inner, 6 - 1j)], *cross(3), [CARRIER], **COARSE)
        for coating in (Body(outer, 3), hollow)
    )
    assert error(nested, fitted) < 5e-3


def test_unconverged_solution_is_an_error(monkeypatch):
    monkeypatch.setattr(equation, "MOST_ITERATIONS", 5)
    with pytest.raises(ConvergenceError, match="residual"):
        response([Body(sphere([2, 0, 2], 0.03), 6)], *cross(2), [CARRIER])


def test_two_coupled_dipoles_match_their_closed_form():
    side, k, places = 2e-3, 2 * np.pi / WAVELENGTH, np.array([[3, 0, 1.2e-3], [3, 0, -1.2e-3]])
    radar = nfisac.Array([0, 0, 0])
    polarisability = k**2 * side**3 * 3 * (9 - 1) / (9 + 2)
    incident = dipole_field([0, 0, 0], [0, 0, 1], places[0], k)[2]
    coupling = dipole_field(places[0], [0, 0, 1], places[1], k)[2]
    truth = 2 * incident**2 * polarisability / (1 - polarisability * coupling)
    cloud = [Body(trimesh.PointCloud(places), 9)]
    echo = response(cloud, radar, radar, [CARRIER], solver="dipoles", cell=side)
    assert echo.item() == pytest.approx(truth, rel=0.02)
