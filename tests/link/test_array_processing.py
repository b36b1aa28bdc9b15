import numpy as np
import pytest

from closed_form import error_db
from nfisac.link.array_processing import combine, demodulate, modulate
from scenes import gaussian


@pytest.mark.parametrize(("count", "prefix", "antennas"), [(64, 16, 1), (75, 9, 37), (1, 0, 70)])
def test_ofdm_is_a_sum_of_centred_tones(each_simd_target, count, prefix, antennas):
    tones = gaussian(3, count, antennas)
    turns = np.outer(np.arange(-prefix, count), np.arange(count) - count / 2) / count
    samples = np.exp(2j * np.pi * turns) @ tones / np.sqrt(count)
    assert error_db(modulate(tones, prefix), samples) < -120
    assert error_db(demodulate(samples, prefix), tones) < -120


@pytest.mark.parametrize("scale", [1, 1e-7])
def test_combiner_is_the_unbiased_mmse_solution(each_simd_target, scale):
    channels, received, noise = gaussian(1, 3, 21), gaussian(5, 1, 21, seed=1), 4.0
    matrix = channels[0].T.astype(complex)
    weights = np.linalg.solve(matrix @ matrix.conj().T + noise * np.eye(21), matrix)
    gains = np.sum(weights.conj() * matrix, axis=0).real

    symbols, variances = combine(scale * received, scale * channels, scale**2 * noise)
    assert error_db(symbols, received @ weights.conj() / gains) < -100
    np.testing.assert_allclose(variances[0], 1 / gains - 1, rtol=1e-4)


def test_combiner_gives_nothing_for_a_user_with_no_channel():
    channels = gaussian(1, 2, 8) * [[1], [0]]
    symbols, variances = combine(channels[None, :, 0], channels, 0.0)
    np.testing.assert_allclose(symbols.ravel(), [1, 0], atol=1e-5)
    assert variances[0, 1] == np.inf
