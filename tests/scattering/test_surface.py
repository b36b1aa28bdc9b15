import numpy as np
import pytest
import trimesh

import nfisac
from nfisac.scattering import Body, Ground, load_shape, radar_cross_section, response
from shapes import (
    CARRIER,
    WAVELENGTH,
    box,
    cross,
    dipole_field,
    error,
    exact_case,
    external,
    mie_backscatter,
    sphere,
    split_at_random_points,
)

K = 2 * np.pi / WAVELENGTH
CAR = load_shape(nfisac.CAR_MESH)


def test_conducting_sphere_matches_the_exact_series(each_simd_target):
    arguments, truth = exact_case("conducting_sphere")
    assert error(response(*arguments), truth) < 0.003


def test_large_lossy_sphere_goes_to_the_surface_solver_and_matches_mie():
    body = Body(sphere([0, 0, 0], 0.4, 5), 6 - 1j)
    truth = mie_backscatter(0.4, 6 - 1j, WAVELENGTH)
    assert radar_cross_section([body], CARRIER, [10]) == pytest.approx(truth, rel=0.02)


@pytest.mark.parametrize("dipole", [[0, 0, 1], [1, 1, 0], [0, 1, 1j]])
def test_wall_that_fills_the_view_gives_the_image_of_the_dipole(dipole):
    wall = Body(
        box([0.3, 14, 14], [1.15, 0, 0]).apply_transform(
            trimesh.transformations.rotation_matrix(0.5, [1, 0, 0])
        )
    )
    tx, rx = nfisac.Array([0, 0.1, 0], dipole), nfisac.Array([0.1, -0.2, 0.1], [0.2, 0.6, 0.8])
    image = dipole_field([2, 0.1, 0], tx.polarizations[0] * [1, -1, -1], rx.positions[0], K)
    assert response([wall], tx, rx, [CARRIER]).item() == pytest.approx(
        rx.polarizations[0] @ image, rel=0.03
    )


@pytest.mark.parametrize("within_plane", [False, True])
def test_dielectric_reflects_by_fresnels_law(within_plane):
    angle, material = np.radians(40), 6 - 1j
    places = 3 * np.array([[-np.cos(angle), sign * np.sin(angle), 0] for sign in (1, -1)])
    tx, rx = (
        nfisac.Array(p, np.cross(p, [0, 0, 1]) if within_plane else [0, 0, 1]) for p in places
    )
    ball = sphere([1, 0, 0], 1, 6)
    rubber, metal = (
        response([Body(ball, m)], tx, rx, [CARRIER], solver="surface") for m in (material, "metal")
    )
    root, cosine = np.sqrt(material - np.sin(angle) ** 2), np.cos(angle)
    truth = (
        (material * cosine - root) / (material * cosine + root)
        if within_plane
        else (root - cosine) / (root + cosine)
    )
    assert (rubber / metal).item() == pytest.approx(truth, rel=0.02)


@pytest.mark.parametrize(("dipole", "strength"), [([0, 0, 1], 1), ([0, 1, 0], 0)])
def test_sheet_seen_edge_on_diffracts_as_a_half_plane(dipole, strength):
    corners = [[0, 0, -0.5], [0, 0, 0.5], [3, 0, 0.5], [3, 0, -0.5]]
    sheet = Body(trimesh.Trimesh(corners, [[0, 1, 2], [0, 2, 3]]))
    radar = nfisac.Array([-2e4, 20, 0], dipole)
    area = (4 * np.pi) ** 3 * 2e4**4 * abs(response([sheet], radar, radar, [CARRIER]).item()) ** 2
    assert area == pytest.approx(strength / np.pi, abs=0.005)  # length²/π, with E along the edge


def test_shadows_of_intersecting_spheres_match_ray_casting():
    centres, radii = np.array([[6, 0, 0], [5.75, 0.32, 0.05]]), [0.4, 0.3]
    truth = 0
    heights, turns = np.linspace(0, 1, 1501)[1::2], np.linspace(0, 2 * np.pi, 1500, endpoint=False)
    for centre, radius, other, other_radius in zip(
        centres, radii, centres[::-1], radii[::-1], strict=True
    ):
        rings = np.outer(np.sqrt(1 - heights**2), np.exp(1j * turns))
        normals = np.stack(np.broadcast_arrays(-heights[:, None], rings.real, rings.imag), axis=-1)
        points = centre + radius * normals
        ranges = np.linalg.norm(points, axis=-1)
        rays = points / ranges[..., None]
        passing = other_radius**2 - other @ other + (rays @ other) ** 2
        is_lit = (passing < 0) | (rays @ other - np.sqrt(abs(passing)) > ranges)
        cosines = np.maximum(-(normals * rays).sum(axis=-1), 0)
        waves = np.exp(-2j * K * ranges) / (4 * np.pi * ranges) ** 2 * (1 - rays[..., 2] ** 2)
        truth += -2j * K * (is_lit * cosines * waves).mean() * 2 * np.pi * radius**2
    radar = nfisac.Array([0, 0, 0])
    bodies = [
        Body(sphere(centre, radius, 6)) for centre, radius in zip(centres, radii, strict=True)
    ]
    apart = sum(response([body], radar, radar, [CARRIER]) for body in bodies)
    assert error(response(bodies, radar, radar, [CARRIER]), truth) < 0.04 < error(apart, truth) / 4


@pytest.mark.parametrize("carrier", [4.9e9, 30e9, 77e9])
@pytest.mark.parametrize(("distance", "yaw_deg"), [(5, 33), (20, 101), (50, 222)])
def test_echo_does_not_depend_on_the_triangles_or_on_what_is_hidden(carrier, distance, yaw_deg):
    vertices, arrays = CAR.placed([distance, 0, 0], yaw_deg), cross(8, carrier, height=0.7)
    whole = response([CAR.body([distance, 0, 0], yaw_deg)], *arrays, [carrier])
    split = Body(
        split_at_random_points(vertices, CAR.faces, 0, lift=2e-6), np.tile(CAR.permittivities, 3)
    )
    hidden = [
        Body(box([0.2] * 3, [distance + 4, 0, 0.7])),
        Body(box([0.02] * 3, [distance + 5, 0, 0.7]), 3),
    ]
    assert error(response([split, *hidden], *arrays, [carrier]), whole) < 0.02


def test_faces_of_no_area_along_a_fold_leave_it_a_fold():
    whole = box([1, 0.8, 0.6], [7, 2, 1])
    truth = response([Body(whole)], *cross(), [CARRIER])
    a, b, c = whole.faces.T
    middles = len(whole.vertices) + np.arange(12)
    faces = np.concatenate([np.c_[a, middles, c], np.c_[middles, b, c], np.c_[a, b, middles]])
    vertices = np.r_[whole.vertices, 0.3 * whole.vertices[a] + 0.7 * whole.vertices[b]]
    for seed in range(20):
        split = split_at_random_points(vertices, faces, seed)
        assert error(response([Body(split)], *cross(), [CARRIER]), truth) < 0.003


def test_seams_flips_and_repeats_change_nothing():
    whole = box([1, 0.8, 0.6], [7, 2, 1])
    a, b, c = whole.triangles.swapaxes(0, 1)
    cut = a + np.random.default_rng(0).uniform(0.2, 0.8, (12, 1)) * (b - a)
    triangles = np.r_[np.stack([a, cut, c], 1), np.stack([b, cut, c], 1), np.stack([c, cut, a], 1)]
    soup = trimesh.Trimesh(triangles.reshape(-1, 3), np.arange(108).reshape(-1, 3), process=False)
    halves = [Body(whole.submesh([part], append=True)) for part in (range(5), range(5, 12))]
    truth = response([Body(whole)], *cross(), [CARRIER])
    assert error(response([Body(soup)], *cross(), [CARRIER]), truth) < 0.003
    assert error(response(halves, *cross(), [CARRIER]), truth) < 0.003


@pytest.mark.parametrize("ground", [None, Ground()])
def test_reciprocity_holds_for_any_polarisation(ground):
    rng = np.random.default_rng(1)
    tx, rx = (
        nfisac.Array(a.positions + rng.normal(0, 0.05, 3), rng.normal(size=(5, 3, 2)) @ [1, 1j])
        for a in cross(5)
    )
    there, back = (
        response([CAR.body([9, 3, 0], 50)], *pair, [CARRIER], ground=ground)
        for pair in ((tx, rx), (rx, tx))
    )
    assert error(there, back.swapaxes(1, 2)) < 1e-3


def test_interpolated_antennas_and_tones_match_those_solved_alone():
    rng, bodies = np.random.default_rng(2), [CAR.body([12, -3, 0], 70)]
    cloud = rng.uniform(-1, 1, (300, 3)) * [0.02, 0.3, 0.1]
    tx, rx = nfisac.Array(np.r_[cloud, -cloud] + np.array([0, 0, 2])), cross(64)[1]
    tones = np.r_[np.linspace(4.8e9, 5e9, 41), 10e9]
    whole = response(bodies, tx, rx, tones)
    # Each pair is about the same middle, so it has the same shadows.
    ends = nfisac.Array(tx.positions[[7, 307]]), nfisac.Array(rx.positions[[5, 58]])
    for tone in 3, 41:
        assert (
            error(whole[tone][np.ix_([5, 58], [7, 307])], response(bodies, *ends, tones[tone])[0])
            < 0.01
        )


@pytest.mark.parametrize("axis", [1, 2])
def test_ground_adds_the_three_reflected_paths(axis):
    ball, material = [Body(sphere([20, 0, 1], 0.15))], 5 - 0.5j
    radar, image = (nfisac.Array([0, 0, height], np.eye(3)[axis]) for height in (2, -2))
    cosine = 3 / np.hypot(20, 3)
    root, outside = np.sqrt(material - 1 + cosine**2), cosine * (material if axis == 2 else 1)
    paths = (radar, 1), (image, (outside - root) / (outside + root))
    truth = sum(g * h * response(ball, tx, rx, [CARRIER]) for tx, g in paths for rx, h in paths)
    assert error(response(ball, radar, radar, [CARRIER], ground=Ground(0, material)), truth) < 0.01


def test_metal_plate_matches_its_measurement():
    case = np.load(external("rcs/plate_metal.npz"))
    plate = Body(trimesh.load(external("rcs/plate_metal.stl")))
    dbsm = 10 * np.log10(radar_cross_section([plate], case["frequencies"][1], case["azimuth_deg"]))
    for ours, measured, limit in zip(
        dbsm, (case["measured_vv"][1], case["measured_hh"][1]), (1.5, 4), strict=True
    ):
        assert abs(ours - measured).mean() < limit
        assert abs(ours - measured)[measured > measured.max() - 20].mean() < 0.8
