import itertools

import numpy as np
import pytest

from nfisac.link.modulation import Qam
from nfisac.link.tracking import track
from scenes import gaussian

each_order = pytest.mark.parametrize("bits", [2, 4, 6, 8])


def constellation(bits):
    labels = np.array(list(itertools.product([0, 1], repeat=bits)), np.uint8)
    return labels, Qam(bits).modulate(labels)[:, 0]


@each_order
def test_qam_has_unit_power_and_neighbours_differ_in_one_bit(bits):
    labels, points = constellation(bits)
    assert np.mean(abs(points) ** 2) == pytest.approx(1, rel=1e-6)
    apart = abs(points[:, None] - points) + 9 * np.eye(len(points))
    one, other = np.nonzero(apart < 1.01 * apart.min())
    assert set((labels[one] != labels[other]).sum(axis=1)) == {1}


@each_order
def test_decisions_match_a_search_of_the_whole_constellation(bits):
    (labels, points), symbols = constellation(bits), gaussian(300)
    squares = abs(symbols[:, None] - points) ** 2
    ratios = [squares[:, bit == 0].min(1) - squares[:, bit == 1].min(1) for bit in labels.T]
    actual = Qam(bits).log_likelihoods(symbols, np.full(300, 0.5))
    np.testing.assert_allclose(actual, 2 * np.transpose(ratios).ravel(), atol=1e-4)
    np.testing.assert_allclose(Qam(bits).nearest(symbols), points[squares.argmin(1)], atol=1e-6)


def test_tracking_undoes_a_gain_and_a_turning_phase():
    sent = np.random.default_rng(0).choice(constellation(4)[1], (13, 800))
    received = sent * (0.8 * np.exp(0.15j * np.arange(1, 14)))[:, None] + 0.03 * gaussian(13, 800)
    tracked = track(received.astype(np.complex64), np.full(sent.shape, 1e-3), Qam(4))
    np.testing.assert_allclose(Qam(4).nearest(tracked), sent, atol=1e-6)
