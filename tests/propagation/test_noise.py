import numpy as np
import pytest
from scipy import stats

import nfisac
from scenes import polar, street, ula

ITEMS, ANTENNAS = 1 << 14, 300  # two panels


def draw(medium=nfisac.Channel, domain="frequency", seed=0):
    scene = street(station={"rx": ula(ANTENNAS)}, snr_db=10, echo_snr_db=0)
    subject = medium(scene, domain, seed)
    return subject.process(np.zeros((ITEMS, 1))) / np.sqrt(subject.noise_variance)


@pytest.fixture(scope="module")
def noise():
    return draw().astype(complex)


@pytest.mark.parametrize("domain", ["frequency", "time"])
def test_snr_is_per_antenna_for_an_input_of_unit_power(domain):
    scene = street(
        users=[{"position": [20, 5, 0]}],
        targets=[{"position": polar(50, 20)}],
        snr_db=7,
        echo_snr_db=-3,
    )
    for medium, snr_db in (nfisac.Channel, 7), (nfisac.Echo, -3):
        noisy = medium(scene, domain).process(np.ones((4000, 1)))[100:]
        quiet = scene.model_copy(update={"snr_db": None, "echo_snr_db": None})
        clean = medium(quiet, domain).process(np.ones((4000, 1)))[100:]
        ratio = np.mean(abs(clean) ** 2) / np.mean(abs(noisy - clean) ** 2)
        assert 10 * np.log10(ratio) == pytest.approx(snr_db, abs=0.03)


def test_noise_is_circular_with_unit_variance_at_every_antenna(noise):
    assert np.mean(abs(noise) ** 2) == pytest.approx(1, abs=4 / np.sqrt(noise.size))
    assert abs(np.mean(abs(noise) ** 2, axis=0) - 1).max() < 5 / np.sqrt(ITEMS)
    assert abs(noise.mean()) < 4 / np.sqrt(noise.size)
    assert abs(np.mean(noise**2)) < 5 / np.sqrt(noise.size)


def test_noise_is_gaussian_out_to_its_tails(noise):
    for part in noise.real, noise.imag:
        assert stats.kstest(part.ravel()[:1_000_000] * np.sqrt(2), "norm").pvalue > 1e-3
    for power in 4, 8, 12:
        expected = noise.size * np.exp(-power)
        assert np.sum(abs(noise) ** 2 > power) == pytest.approx(expected, abs=4 * np.sqrt(expected))


@pytest.mark.parametrize(
    "feature", [lambda n: n, lambda n: abs(n) ** 2 - 1], ids=["value", "power"]
)
def test_noise_is_independent_across_antennas_and_time(noise, feature):
    values = feature(noise)
    between_antennas = values.conj().T @ values / ITEMS
    np.fill_diagonal(between_antennas, 0)
    assert abs(between_antennas).max() < 5.5 / np.sqrt(ITEMS)
    at_every_lag = np.fft.ifft2(abs(np.fft.fft2(values)) ** 2).ravel()[1:] / values.size
    assert abs(at_every_lag).max() < 6 / np.sqrt(values.size)


def test_seeds_and_media_have_their_own_noise(noise):
    np.testing.assert_array_equal(draw(), noise)
    for other in draw(seed=1), draw(nfisac.Echo):
        assert abs(noise.conj().T @ other).max() / ITEMS < 5 / np.sqrt(ITEMS)
