import csv

import numpy as np
import pytest
from scipy.special import erfc

from nfisac.estimation.bounds import least_errors
from nfisac.experiments.sweep import Point, bit_error_rates, sweep, write_csv
from nfisac.experiments.trials import paper_trials
from nfisac.link.modulation import Qam
from scenes import gaussian


@pytest.mark.parametrize("overlap", [0, 1, 3])
def test_bound_counts_the_unknowns(overlap):
    """Each path has two complex unknowns, and little more than one if it is sensed."""
    errors = least_errors(paper_trials(300, 3, overlap, seed=0).error_modes, np.full(300, 0.1))
    assert errors.mean() / 0.1 == pytest.approx(6 - overlap, abs=0.4)


def test_overlap_changes_the_targets_and_not_the_channels():
    none, every = (paper_trials(50, 3, overlap, seed=0).channel_set for overlap in (0, 3))
    np.testing.assert_array_equal(none.channels, every.channels)
    assert np.mean(abs(none.channels) ** 2) == pytest.approx(1, abs=0.25)
    assert not np.allclose(none.target_positions, every.target_positions)


def test_estimators_rank_as_theory_has_them():
    methods = ["ls", "lmmse", "p-somp", "gridless"]
    points = sweep(paper_trials(300, 3, 1, seed=0), {name: name for name in methods}, [10])
    nmse = [point.nmse for point in points]
    assert [point.method for point in points] == [*methods, "bound"]
    assert nmse == sorted(nmse, reverse=True)
    assert points[0].nmse_low < 0.1 * 3 / 2 < points[0].nmse_high  # the mean of 1/|h|² is L/(L − 1)
    assert nmse[2] < 0.025
    assert nmse[3] < 1.25 * nmse[4]


def test_ber_with_the_true_channel_is_the_textbooks():
    channel = np.ones((1, 1, 4))
    [rate] = bit_error_rates(channel, channel, np.array([0.4]), Qam(4))
    assert rate == pytest.approx((3 * erfc(1) + 2 * erfc(3) - erfc(5)) / 8)


@pytest.mark.parametrize("bits", [2, 6])
def test_ber_with_a_wrong_channel_matches_counting(bits):
    truth, qam = gaussian(1, 1, 8), Qam(bits)
    estimate = truth * np.exp(0.1j) + 0.3 * gaussian(1, 1, 8, seed=1)
    sent = np.random.default_rng(0).integers(2, size=600_000)
    received = np.outer(qam.modulate(sent), truth) + 1.2 * gaussian(len(sent) // bits, 8, seed=2)
    combined = received @ estimate.conj().ravel() / np.sum(abs(estimate) ** 2)
    counted = np.mean((qam.log_likelihoods(combined, np.ones(len(combined))) > 0) != sent)
    assert bit_error_rates(truth, estimate, np.array([1.44]), qam)[0] == pytest.approx(
        counted, rel=0.03
    )


def test_a_name_is_never_a_formula(tmp_path):
    write_csv([Point("=1+1.onnx", -5, 1, *[0.5] * 6)], tmp_path / "sweep.csv")
    [row] = csv.DictReader((tmp_path / "sweep.csv").read_text().splitlines())
    assert (row["method"], row["snr_db"]) == ("'=1+1.onnx", "-5")
