import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from closed_form import error_db
from dwells import point_echoes, recipe, with_noise
from nfisac import _kernels
from nfisac.recognition.focus.cross import Place
from nfisac.recognition.focus.finder import Finder
from nfisac.recognition.focus.portrait import CELL, Painter
from nfisac.recognition.focus.separation import shares
from nfisac.recognition.scores import accuracy_interval, balanced_accuracy, calibration_error
from nfisac.results.confusion import summary


def seen(dwell, echoes):
    finder = Finder(dwell)
    sightings = list(finder.sightings(echoes))
    positions = np.array([finder.cross.position(each.place) for each in sightings])
    return positions, Painter(dwell, finder).portrait(echoes, sightings[0])


@given(st.floats(5, 50), st.floats(-1, 1), st.floats(-15, 15), st.sampled_from([1, 8]))
def test_a_point_is_found_with_its_speed(distance, azimuth, speed, size):
    dwell, away = recipe(frames=size, subcarriers=size).dwell, np.exp(1j * azimuth)
    direction = np.array([away.real, away.imag, 0])
    position = distance * direction + [0, 0, 2]
    [found], portrait = seen(
        dwell, with_noise(point_echoes(dwell, position, speed * direction), 20)
    )
    assert np.linalg.norm(found - position) < (0.3 if size == 8 else 0.15 + 0.06 * distance)
    assert portrait.radial_velocity == (pytest.approx(speed, abs=0.15) if size == 8 else None)


@pytest.mark.parametrize("distance", [7, 20])
def test_the_image_is_in_metres_at_any_distance(distance):
    dwell = recipe(frames=1, subcarriers=1).dwell
    echoes = sum(point_echoes(dwell, [distance, y, 2 + y / 3]) for y in (-1.35, 1.35))
    _, portrait = seen(dwell, with_noise(echoes, 30))
    left, right = (
        np.unravel_index(half.argmax(), half.shape)
        for half in np.split(portrait.image[..., 0], 2, 1)
    )
    assert CELL * np.subtract(right, left) == pytest.approx([0.9, 2.7 - 16 * CELL], abs=0.31)


def test_what_moves_against_the_body_lights_the_motion_layers():
    dwell = recipe().dwell
    body = point_echoes(dwell, [15, -1, 1], [10, 0, 0])
    brightest = [
        seen(dwell, with_noise(body + 0.3 * point_echoes(dwell, [15, 1, 1], [speed, 0, 0]), 30))[1]
        .image[..., -2:]
        .max()
        for speed in (10, 14)
    ]
    assert brightest[0] < 100 < 190 < brightest[1]


def test_a_weak_neighbour_is_found_beside_a_strong_one():
    dwell = recipe(frames=1).dwell
    echoes = point_echoes(dwell, [30, 5, 1]) + 50 * point_echoes(dwell, [30, -5, 1])
    positions, _ = seen(dwell, with_noise(echoes, 60))
    assert positions == pytest.approx(np.array([[30, -5, 1], [30, 5, 1]]), abs=0.4)


@pytest.mark.parametrize("farther", [(20, 10), (30, 0)], ids=["abreast", "in line"])
@pytest.mark.parametrize("tones", [8, 16])
def test_neighbours_get_their_own_shares_of_the_echoes(farther, tones):
    dwell, rng = recipe(frames=2, subcarriers=tones).dwell, np.random.default_rng(0)
    centres = np.array([[20, 0, 1], [*farther, 1]])
    own = [
        400
        * sum(
            point_echoes(dwell, centre + rng.uniform(-1, 1, 3) * [1.5, 0.8, 0.7]) for _ in range(4)
        )
        for centre in centres
    ]
    places = [Place(np.hypot(x, y), y / np.hypot(x, y), 0) for x, y, _ in centres]
    found = shares(with_noise(sum(own), 50), dwell, Finder(dwell).cross.tx, places, 1e-5)
    assert max(map(error_db, found, own)) < -20


def test_an_echo_from_far_behind_the_focus_is_noticed():
    dwell = recipe(frames=1).dwell
    for behind, is_stray in (3, False), (10, True):
        echoes = point_echoes(dwell, [20, 0, 2]) + 0.2 * point_echoes(dwell, [20 + behind, 0, 2])
        assert seen(dwell, with_noise(echoes, 20))[1].has_strays == is_stray


@pytest.mark.parametrize("scale", [1e-25, 1e12])
def test_a_portrait_does_not_depend_on_the_scale(scale):
    dwell = recipe(frames=4, subcarriers=4).dwell
    echoes = with_noise(point_echoes(dwell, [20, 3, 1], [5, 0, 0]), 10)
    usual, scaled = (seen(dwell, echoes * np.float32(each))[1] for each in (1, scale))
    assert scaled.cues == pytest.approx(usual.cues, abs=0.01)
    assert abs(scaled.image.astype(int) - usual.image).max() <= 1


@pytest.mark.parametrize(("rows", "inner", "columns"), [(1, 1, 1), (3, 8, 100), (19, 37, 21)])
def test_products_match_numpy(each_simd_target, rows, inner, columns):
    rng = np.random.default_rng(0)
    left, right, gains = (
        (rng.normal(size=(*shape, 2)) @ [1, 1j]).astype(np.complex64)
        for shape in ((rows, inner), (inner, 2, columns), (2, inner))
    )
    for stack in right.swapaxes(0, 1), right.swapaxes(0, 1)[:, ::-1, ::-1]:
        expected = left * gains[:, None] @ stack
        assert _kernels.products(left, stack, gains) == pytest.approx(expected, abs=1e-4)
    with pytest.raises(ValueError, match="do not match"):
        _kernels.products(left, np.ones((inner + 1, 2), np.complex64))


def test_scores_match_worked_cases():
    labels, answers = np.array(list("aaaabb")), np.array(list("aaabba"))
    assert balanced_accuracy(labels, answers) == (3 / 4 + 1 / 2) / 2
    confidences, is_right = np.array([0.95, 0.95, 0.6, 0.6]), np.array([1, 1, 1, 0], bool)
    assert calibration_error(confidences, is_right) == pytest.approx((0.05 + 0.1) / 2)


def test_an_interval_counts_shapes_and_not_poses():
    shapes = np.arange(100).repeat(25)
    labels, answers = np.zeros(2500), shapes % 2
    # Half right of n independent cases: ±1.96·√(¼/n).
    assert accuracy_interval(labels, answers, shapes) == pytest.approx([0.402, 0.598], abs=0.015)
    assert accuracy_interval(labels, answers, np.arange(2500)) == pytest.approx(
        [0.48, 0.52], abs=0.004
    )


def test_sharpening_follows_its_equation_and_splits_half_a_beam(each_simd_target):
    rng = np.random.default_rng(0)
    steering = np.exp(2j * np.pi * np.outer(np.arange(21), np.arange(50) / 168)) / 21**0.5
    gains, noise = (rng.normal(size=(count, 5, 2)) @ [1, 1j] for count in (2, 21))
    snapshots = steering[:, [20, 24]] @ gains + 0.003 * noise
    powers = np.mean(abs(steering.conj().T @ snapshots) ** 2, axis=1)
    powers *= np.sum(abs(snapshots) ** 2) / 5 / powers.sum()
    for _ in range(12):
        covariance = steering * powers @ steering.conj().T
        filters = np.linalg.solve(covariance + (1e-4 + 2e-6 * powers.sum()) * np.eye(21), steering)
        beams = np.mean(abs(filters.conj().T @ snapshots) ** 2, axis=1)
        powers *= beams / np.sum(steering.conj() * filters, axis=0).real
    found = _kernels.sharpen(
        steering.astype(np.complex64), snapshots.astype(np.complex64), 1e-4, 12
    )
    assert found == pytest.approx(powers, abs=0.01 * powers.max())
    assert found[22] < 0.1 * min(found[20], found[24])


def test_a_closeup_shows_two_glints_within_one_beam_from_three_sides():
    dwell = recipe(frames=1).dwell  # its beam is 1.3 m wide at 40 m, and 1.5 m deep
    offset = np.array([0.375, 0.375, -0.3])
    echoes = sum(point_echoes(dwell, [40, 0, 2] + side * offset) for side in (1, -1))
    closeup = seen(dwell, with_noise(echoes, 30))[1].closeup
    cells = np.stack(np.mgrid[:16, :16]).reshape(2, -1)
    for side, expected in enumerate([(-0.3, 0.375), (0.375, 0.375), (-0.3, 0.375)]):
        powers = 10 ** (6 / 255 * closeup[..., side].ravel())
        spread = np.cov(cells * [[0.25 if side == 1 else 0.2], [0.25]], aweights=powers, ddof=0)
        assert spread == pytest.approx(np.outer(expected, expected), abs=0.06)


def test_one_shape_of_a_label_gives_no_interval():
    labels, answers = np.array(list("aabb")), list("abbb")
    assert "0.750 (a label has one shape" in summary(labels, answers, np.array([0, 0, 1, 2]))
    assert "0.750 (0.500 to 1.000" in summary(labels, answers, np.arange(4))
