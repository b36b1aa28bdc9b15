import numpy as np
import pytest

import nfisac
from closed_form import echo_paths, response, tone_grid
from nfisac.link.array_processing import demodulate, modulate
from nfisac.sensing import cfar
from nfisac.sensing.probe import probe
from nfisac.sensing.range_doppler import DopplerTransform, RangeTransform
from scenes import gaussian, polar, small_street, street, ula


def echoes(scene, domain="frequency"):
    sent, echo = probe(scene), nfisac.Echo(scene, domain)
    symbols, subcarriers, transmitters = sent.shape
    if domain == "frequency":
        return echo.process(sent.reshape(-1, transmitters)).reshape(symbols, subcarriers, -1)
    prefix = scene.waveform.cyclic_prefix
    samples = np.pad(modulate(sent, prefix).reshape(-1, transmitters), [(0, echo.latency), (0, 0)])
    received = echo.process(samples)[echo.latency :]
    return demodulate(received.reshape(symbols, subcarriers + prefix, -1), prefix)


def assert_finds_every_target(scene, received=None, domain="frequency", within=0.02):
    radar = nfisac.Radar(scene, domain=domain)
    found = radar.detect(echoes(scene, domain) if received is None else received)
    assert len(found) == len(scene.targets)
    for target in scene.targets:
        place = np.array(target.position) + radar.middle_time * np.array(target.velocity)
        nearest = min(found, key=lambda one: np.linalg.norm(one.position - place))
        assert np.linalg.norm(nearest.position - place) < within
        away = place - scene.station.position
        speed = away @ target.velocity / np.linalg.norm(away)
        assert nearest.radial_velocity == pytest.approx(speed, abs=0.3)


def traffic(seed, ranges=None, angles=None, **changes):
    rng = np.random.default_rng(seed)
    places = zip(ranges or rng.uniform(10, 70, 5), angles or rng.uniform(-60, 60, 5), strict=True)
    targets = [
        {"position": polar(*place), "velocity": [*rng.uniform(-25, 25, 2), 0], "rcs_dbsm": rcs}
        for place, rcs in zip(places, [15, -5, 15, 5, -5], strict=False)
    ]
    return street(**{"targets": targets, "users": [], "echo_snr_db": 0} | changes)


@pytest.mark.parametrize("domain", ["frequency", "time"])
@pytest.mark.parametrize("snr_db", [0, None])
@pytest.mark.parametrize("seed", range(3))
def test_five_targets_are_found_and_nothing_else(seed, snr_db, domain):
    assert_finds_every_target(traffic(seed, echo_snr_db=snr_db), domain=domain)


@pytest.mark.parametrize(
    "scene",
    [
        traffic(0, ranges=[10, 70, 10.5, 40, 69], angles=[60, -60, -60, 0, 59]),
        traffic(1, ranges=[35] * 5),
        traffic(2, ranges=[34.31, 29.82, 44.48, 40.38, 43.85], angles=[8] * 5),
        traffic(3, ranges=[2.13, 4.16, 2.33], angles=[5, 13, 27]),
        traffic(4, [29.6, 62, 29.1], [-13, -2, -15], station={"rx": ula(16)}, echo_snr_db=20),
        traffic(5, station={"rx": ula(256), "tx": ula(4), "position": [-3, 2, 0]}),
    ],
    ids=["extremes", "one range", "one angle", "very near", "in one beam", "station elsewhere"],
)
def test_hard_arrangements_leave_no_ghosts(scene):
    assert_finds_every_target(scene)


def test_a_planar_array_finds_height():
    targets = [{"position": [20, 5, 7]}, {"position": [31, -9, -4], "velocity": [9, 0, 1]}]
    station = {"rx": {"type": "upa", "elements": [16, 12]}}
    assert_finds_every_target(traffic(0, targets=targets, station=station))


def test_echoes_from_the_closed_form_are_found_at_any_scale():
    scene = small_street()
    items = np.arange(8 * 128)
    truth = response(echo_paths, scene, 1, *tone_grid(scene, items)).reshape(8, 128, -1)
    for scale in 1e-12, 1e20:
        assert_finds_every_target(scene, scale * truth * probe(scene), within=1e-3)


def test_noise_crosses_the_threshold_at_the_stated_rate(each_simd_target):
    scene = street(station={"rx": ula(5)})
    duration = scene.waveform.symbol_duration
    ranges, doppler = (
        RangeTransform(scene),
        DopplerTransform(np.arange(7) * duration, 30e9, duration),
    )
    maps = [doppler.powers(ranges(gaussian(7, 1024, 5, seed=seed))) for seed in range(60)]
    crossings = [np.mean(p > cfar.threshold(cfar.noise_level(p, 5), 5, 1e-3)) for p in maps]
    assert np.mean(crossings) == pytest.approx(1e-3, rel=0.25)


def test_noise_or_silence_gives_no_detection():
    radar = nfisac.Radar(small_street())
    assert not any(radar.detect(scale * gaussian(8, 128, 32, seed=scale)) for scale in range(20))
