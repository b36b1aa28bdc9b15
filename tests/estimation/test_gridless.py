"""Errors are in noise variances: a fit of n complex unknowns must leave about n of them."""

import os
from pathlib import Path

import numpy as np
import pytest

import nfisac
from closed_form import C, error_db
from nfisac.estimation.batches import estimate_all
from nfisac.estimation.estimator import Observations
from scenes import gaussian

CARRIER = np.array([C / 0.01])
BAND = CARRIER + np.linspace(-50e6, 50e6, 64)
NOISE = 0.1
SHIFT = np.array([5, 6, 7])


def line(count, spacing=0.005):
    return np.outer((np.arange(count) - (count - 1) / 2) * spacing, [0, 1, 0])


LINE = line(256)
GRID = (line(16)[None] + line(12)[:, None, [0, 2, 1]]).reshape(-1, 3)


def sources(count, paths=3, ranges=(10, 80), steepest=0.0, seed=1):
    rng = np.random.default_rng(seed)
    azimuths, elevations = rng.uniform(-1, 1, (2, count, paths)) * [[[1.5]], [[steepest]]]
    level = np.exp(1j * azimuths) * np.cos(elevations)
    return np.dstack([level.real, level.imag, np.sin(elevations)]) * rng.uniform(
        *ranges, (count, paths, 1)
    )


def channels_from(points, antennas=LINE, frequencies=CARRIER, reach=1, tapered=False):
    lengths = np.linalg.norm(points[:, :, None] - antennas, axis=-1)
    amplitudes = reach * (lengths.mean(axis=2, keepdims=True) / lengths if tapered else 1)
    gains = gaussian(*points.shape[:2], 1) * amplitudes / np.sqrt(points.shape[1])
    return np.stack(
        [np.sum(gains * np.exp(-2j * np.pi * f * lengths / C), axis=1) for f in frequencies], 1
    )


def run(channels, antennas=LINE, frequencies=CARRIER, noise=NOISE, told=True, **sensing):
    observed = channels + np.sqrt(noise) * gaussian(*channels.shape, seed=9)
    variances = np.full(len(channels), noise) if told else None
    estimator = nfisac.make_estimator("gridless", antennas, frequencies)
    estimates, paths = estimate_all(estimator, Observations(observed, variances, **sensing))
    return np.sum(abs(estimates - channels) ** 2) / noise / len(channels), paths, estimator


@pytest.mark.parametrize("told", [True, False])
@pytest.mark.parametrize("tapered", [True, False])
@pytest.mark.parametrize("noise", [NOISE, 1e-3])
def test_three_paths_cost_six_unknowns(noise, tapered, told):
    assert run(channels_from(sources(400), tapered=tapered), noise=noise, told=told)[0] < 6.8


def test_every_instruction_set_fits_as_well(each_simd_target):
    assert run(channels_from(sources(60), line(77)), line(77))[0] < 7


@pytest.mark.parametrize(
    ("antennas", "points", "most"),
    [
        (line(16), sources(200), 6.5),
        (line(1024), sources(60), 11),
        (LINE, sources(100, ranges=(2, 6)), 8.5),
        (np.random.default_rng(0).permutation(LINE) + SHIFT, sources(100) + SHIFT, 7.5),
        (line(32, 0.04), sources(200), 9),
        (np.outer(np.random.default_rng(0).random(100), [0, 1, 0]), sources(100), 7.5),
        (GRID @ np.linalg.qr(gaussian(3, 3).real)[0], sources(100, steepest=0.7), 8.5),
        (np.random.default_rng(0).uniform(0, 0.035, (96, 3)), sources(20, steepest=0.7), 12),
    ],
    ids=["small", "large", "close", "shuffled", "sparse", "irregular", "turned grid", "volume"],
)
def test_any_array_is_served(antennas, points, most):
    assert run(channels_from(points, antennas), antennas)[0] < most


def test_sensing_helps_as_far_as_it_is_right():
    points = sources(600)
    channels, accuracy = channels_from(points), {"angle_std": 1e-4, "range_std": 1e-2}
    blind = run(channels)[0]
    assert run(channels, targets=points, **accuracy)[0] < 0.65 * blind
    assert run(channels, targets=points + 0.05 * gaussian(600, 3, 3).real, **accuracy)[0] < blind
    assert run(channels, targets=sources(600, seed=2), **accuracy)[0] < 1.03 * blind


def test_paths_that_stop_short_are_fitted_as_such():
    begins = np.random.default_rng(0).integers(128, size=(300, 3, 1))
    reach = (np.arange(256) >= begins) & (np.arange(256) < begins + 128)
    assert run(channels_from(sources(300), reach=np.sqrt(2) * reach))[0] < 22


def test_the_network_recovers_what_points_miss_of_clusters(monkeypatch):
    points = sources(100).repeat(10, axis=1)
    points[..., :2] += 0.5 * gaussian(100, 30, 2).real
    channels = channels_from(points)
    refined = run(channels)[0]
    monkeypatch.setattr("nfisac.estimation.gridless.Gridless._refine_clusters", lambda *_: None)
    assert refined < 0.9 * run(channels)[0]


def test_antenna_errors_are_learned_only_when_there_are_some():
    channels, errors = channels_from(sources(1000)), np.exp(0.1 * gaussian(256, seed=4))
    error, _, estimator = run(channels * errors)
    assert error < 7.5
    assert error_db(estimator.points.antenna_gains, errors) < -30
    assert np.all(run(channels)[2].points.antenna_gains == 1)


@pytest.mark.parametrize("frequencies", [CARRIER, BAND], ids=["one tone", "band"])
def test_a_white_channel_gets_the_wiener_filter_or_is_left_alone(frequencies):
    channels = gaussian(640 // len(frequencies), len(frequencies), 256)
    values = channels[0].size
    assert run(channels, LINE, frequencies)[0] == pytest.approx(values / (1 + NOISE), rel=0.02)
    assert run(channels, LINE, frequencies, told=False)[0] == pytest.approx(values, rel=0.02)


def test_subcarriers_add_only_a_delay_to_each_path():
    assert run(channels_from(sources(40), LINE, BAND), LINE, BAND)[0] < 9


def test_gains_that_differ_on_every_subcarrier_still_share_their_directions():
    waves = channels_from(sources(6, paths=1))[:, 0].reshape(2, 3, 256)
    assert run(gaussian(2, 64, 3) @ waves, LINE, BAND)[0] < 2 * 3 * (64 + 256)


def test_it_reports_the_path_that_it_found():
    point = np.array([[[12.0, -5, 0]]])
    channels = channels_from(point, LINE, BAND, reach=np.arange(256) >= 40)
    targets = np.array([[[np.nan] * 3, [30, 1, 0], [12, -5, 0]]])
    [path] = run(channels, LINE, BAND, noise=1e-3, targets=targets)[1].of(0)
    assert path["direction"] == pytest.approx([12 / 13, -5 / 13, 0], abs=1e-4)
    assert path["distance"] == pytest.approx(13, abs=0.02)
    assert path["delay"] == pytest.approx(13 / C, rel=1e-3)
    assert abs(path["gain"]) == pytest.approx(abs(gaussian(1)[0]), rel=0.01)
    assert (path["antennas"], path["target"]) == ([40, 256], 2)


def test_results_depend_on_neither_scale_nor_batching():
    observed = channels_from(sources(70)) + 0.3 * gaussian(70, 1, 256)
    whole = nfisac.make_estimator(None, LINE, CARRIER)(Observations(observed))
    estimator = nfisac.make_estimator(None, LINE, CARRIER)
    parts = [estimator(Observations(part)) for part in np.split(observed, [1, 33])]
    assert error_db(np.concatenate(parts), whole) < -120
    for scale in 2.0**-60, 2.0**60:
        assert (
            error_db(
                nfisac.make_estimator(None, LINE, CARRIER)(Observations(scale * observed)) / scale,
                whole,
            )
            < -80
        )


@pytest.mark.parametrize("frequencies", [CARRIER, BAND], ids=["one tone", "band"])
@pytest.mark.parametrize("variance", [None, 0.0])
def test_an_empty_noiseless_or_broken_channel_spoils_no_other(frequencies, variance):
    channels = channels_from(sources(5), LINE, frequencies, tapered=True)
    channels[0], channels[2, 0, 7] = 0, np.nan
    variances = None if variance is None else np.full(5, variance)
    estimates = nfisac.make_estimator(None, LINE, frequencies)(Observations(channels, variances))
    assert not estimates[0].any()
    assert error_db(estimates[[1, 3, 4]], channels[[1, 3, 4]]) < -55


@pytest.mark.skipif("NFISAC_EXTERNAL_DATA" not in os.environ, reason="needs measured channels")
@pytest.mark.parametrize("name", ["ula", "ura"])
@pytest.mark.parametrize("tones", [slice(1), slice(None)], ids=["one tone", "band"])
def test_measured_channels_come_out_no_worse(name, tones):
    measured = nfisac.ChannelSet.load(
        Path(os.environ["NFISAC_EXTERNAL_DATA"], f"measured_array/{name}.npz")
    )
    frequencies = measured.frequencies[tones]
    channels = measured.channels.reshape(-1, len(frequencies), 64)[
        :: 1 if len(frequencies) > 1 else 5
    ]
    noise = np.mean(abs(channels) ** 2) / 10
    assert run(channels, measured.antenna_positions, frequencies, noise)[0] < channels[0].size
