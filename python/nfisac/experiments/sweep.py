"""Comparing channel estimators over SNR, on identical draws."""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from nfisac.aliases import Complex, Real
from nfisac.estimation.batches import estimate_all
from nfisac.estimation.bounds import least_errors
from nfisac.estimation.methods import PERFECT, make_estimator
from nfisac.experiments.trials import Trials
from nfisac.link.modulation import Qam
from nfisac.power import powers_of

SNRS_DB = (-10.0, -5.0, 0.0, 5.0, 10.0, 15.0, 20.0)
BOUND = "bound"
CONFIDENCE_DEVIATIONS = 1.96  # for 95%


@dataclass(frozen=True)
class Point:
    """Means over the channels, each with its 95% interval. The bound has no BER."""

    method: str
    snr_db: float
    channels: int
    nmse: float
    nmse_low: float
    nmse_high: float
    ber: float
    ber_low: float
    ber_high: float


def sweep(
    trials: Trials,
    methods: Mapping[str, str],
    snrs_db: Sequence[float],
    bits_per_symbol: int = 4,
    seed: int = 0,
    advance: Callable[[int], None] = lambda points: None,
) -> list[Point]:
    """Each estimator starts afresh at each SNR, and is told the noise variance.

    Args:
        methods: by label. `perfect` is the true channel.
    """
    clean = trials.channel_set
    truth, setup = clean.channels, (clean.antenna_positions, clean.frequencies)
    for method in set(methods.values()) - {PERFECT}:
        make_estimator(method, *setup)  # so that a wrong name fails before the long work
    noise = (
        np.random.default_rng(seed)
        .standard_normal((*truth.shape, 2), np.float32)
        .view(np.complex64)[..., 0]
    )
    energies, points = _energies(truth), []
    for snr_db in snrs_db:
        variances = trials.powers / 10 ** (snr_db / 10)
        noisy = (truth + noise * np.sqrt(variances / 2)[:, None, None]).astype(truth.dtype)
        observations = replace(clean, channels=noisy, noise_variance=variances).observations
        for label, method in methods.items():
            estimates = (
                truth
                if method == PERFECT
                else estimate_all(make_estimator(method, *setup, threads=0), observations)[0]
            )
            rates = bit_error_rates(truth, estimates, variances, Qam(bits_per_symbol))
            points.append(_point(label, snr_db, _energies(estimates - truth) / energies, rates))
            advance(1)
        if trials.error_modes is not None:
            ratios = least_errors(trials.error_modes, variances) / energies
            points.append(_point(BOUND, snr_db, ratios, np.full(len(truth), np.nan)))
    return points


def bit_error_rates(truth: Complex, estimates: Complex, variances: Real, qam: Qam) -> Real:
    """[N]: of uncoded QAM, combined by the estimate, at the pilots' SNR.

    It is the exact mean over symbols and noise, so it needs no draws and reaches any BER.
    """
    energies = powers_of(estimates).sum(axis=2).clip(1e-300)
    gains = np.einsum("nfm,nfm->nf", estimates.conj(), truth, dtype=complex) / energies
    deviations = np.sqrt(variances[:, None] / (2 * energies))
    order = np.argsort(qam.levels)
    levels = qam.levels[order].astype(float)
    boundaries = (levels[1:] + levels[:-1]) / 2
    wrong_bits = np.array([[int(a ^ b).bit_count() for b in order] for a in order])
    errors = np.zeros(gains.shape)
    for sent, level in enumerate(levels):
        centres = gains.real[..., None] * level - gains.imag[..., None] * levels
        for index, boundary in enumerate(boundaries):
            # Crossing a boundary away from what was sent changes the count of wrong bits.
            side = 1 if index >= sent else -1
            change = side * (wrong_bits[sent, index + 1] - wrong_bits[sent, index])
            errors += change * ndtr(side * (centres - boundary) / deviations[..., None]).mean(
                axis=2
            )
    return errors.mean(axis=1) / (len(levels) * qam.bits_per_symbol / 2)


def write_csv(points: Sequence[Point], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(field.name for field in fields(Point))
        for method, *numbers in map(astuple, points):
            # A spreadsheet would take such a name for a formula.
            text = f"'{method}" if method.startswith(tuple("=+-@\t\r")) else method
            writer.writerow([text, *("" if np.isnan(x) else f"{x:.6g}" for x in numbers)])


def _energies(channels: Complex) -> Real:
    return np.array([powers_of(one).sum() for one in channels])


def _point(method: str, snr_db: float, ratios: Real, rates: Real) -> Point:
    return Point(method, snr_db, len(ratios), *_interval(ratios), *_interval(rates))


def _interval(values: Real) -> tuple[float, float, float]:
    mean = float(values.mean())
    reach = (
        CONFIDENCE_DEVIATIONS * float(values.std(ddof=1)) / len(values) ** 0.5
        if len(values) > 1
        else np.nan
    )
    return mean, max(mean - reach, 0.0), mean + reach
