import numpy as np
import pytest

import nfisac
from closed_form import C, error_db
from nfisac.errors import InputError, ModelError
from nfisac.estimation.estimator import Observations
from scenes import gaussian, polar, small_street, street

ANTENNAS = street().rx_antennas


@pytest.fixture(scope="module")
def cat_cenet():
    return nfisac.make_estimator("cat-cenet", ANTENNAS, 30e9)


def three_paths(count, frequencies=(30e9,)):
    """Channels [count, F, 256] of unit mean power, and their paths' sources."""
    rng = np.random.default_rng(11)
    points = np.array(
        [[polar(rng.uniform(10, 80), rng.uniform(-60, 60)) for _ in range(3)] for _ in range(count)]
    )
    delays = np.linalg.norm(points[:, :, None, None] - ANTENNAS, axis=-1) / C
    waves = np.exp(-2j * np.pi * delays * np.array(frequencies)[:, None])
    return np.einsum("nl,nlfm->nfm", gaussian(count, 3), waves) / np.sqrt(3), points


def noisy(channels):
    return channels + np.sqrt(0.1) * gaussian(*channels.shape, seed=5)


def test_cat_cenet_beats_least_squares_and_gains_from_sensing(cat_cenet):
    channels, points = three_paths(100)
    blind = error_db(cat_cenet(Observations(noisy(channels))), channels)
    aided = error_db(cat_cenet(Observations(noisy(channels), targets=points)), channels)
    assert blind < -15
    assert aided < blind - 0.7


@pytest.mark.parametrize("scale", [1e-12, 1e9])
def test_estimates_are_free_of_scale(cat_cenet, scale):
    observed = noisy(three_paths(4)[0])
    assert (
        error_db(
            cat_cenet(Observations(scale * observed)) / scale, cat_cenet(Observations(observed))
        )
        < -80
    )


def test_only_the_strongest_targets_count_and_gaps_are_skipped(cat_cenet):
    channels, points = three_paths(3)
    gap = np.full((3, 1, 3), np.nan)
    padded = np.concatenate([gap, points, points + 5], axis=1)
    np.testing.assert_array_equal(
        *(cat_cenet(Observations(channels, targets=t)) for t in (points, padded))
    )


def test_subcarriers_are_estimated_together(cat_cenet):
    channels, _ = three_paths(3, 30e9 + 120e3 * np.arange(400))
    assert error_db(cat_cenet(Observations(noisy(channels))), channels) < -24


@pytest.mark.parametrize("subcarriers", [1, 20])
def test_a_noiseless_or_empty_channel_is_left_alone(cat_cenet, subcarriers):
    channels = gaussian(2, subcarriers, 256) * [[[1]], [[0]]]
    assert error_db(cat_cenet(Observations(channels, np.zeros(2))), channels) < -45


def test_only_the_default_falls_back():
    antennas = small_street().rx_antennas
    assert nfisac.make_estimator(None, antennas, 30e9).name == "gridless"
    assert nfisac.make_estimator(None, antennas[:1], 30e9).name == "ls"
    with pytest.raises(ModelError, match="antennas that lie apart"):
        nfisac.make_estimator("gridless", antennas[:1], 30e9)
    with pytest.raises(ModelError, match="it is for 256 antennas, and this array has 32"):
        nfisac.make_estimator("cat-cenet", antennas, 30e9)
    with pytest.raises(InputError, match="did you mean 'cat-cenet'"):
        nfisac.make_estimator("catcenet", antennas, 30e9)
