"""Following a user's gain and phase through a frame, from its own data."""

import numpy as np

from nfisac.aliases import Complex, Real
from nfisac.link.modulation import Qam

ROUNDS = 3
SIGNIFICANT = 3  # standard errors


def track(symbols: Complex, variances: Real, qam: Qam) -> Complex:
    """Undo Doppler since the pilots, and the bias of a noisy channel estimate.

    Args:
        symbols: [data symbols, subcarriers], from the combiner.
        variances: of their errors, in the same shape.
    """
    weights = 1 / np.maximum(variances, 1e-3)  # a faded subcarrier has little say
    correction, turn = complex(1 / _blind_gain(symbols, variances, weights)), 1 + 0j
    tracked = np.empty_like(symbols)
    for index, (row, row_weights) in enumerate(zip(symbols, weights, strict=True)):
        earlier, correction = correction, correction * turn
        for _ in range(ROUNDS):
            decided = qam.nearest(row * correction)
            if overlap := complex(np.vdot(decided * row_weights, row)):
                correction = abs(correction) * abs(overlap) / overlap
        tracked[index] = row * correction
        turn = correction / earlier if index else turn
    return tracked


def _blind_gain(symbols: Complex, variances: Real, weights: Real) -> float:
    """Scrambled data has unit power, so what the noise does not explain is the gain."""
    usable = variances < 1
    if usable.sum() < 2:
        return 1.0
    powers, shares = (
        (abs(symbols) ** 2 - variances)[usable],
        weights[usable] / weights[usable].sum(),
    )
    power = float(shares @ powers)
    standard_error = np.linalg.norm(shares * (powers - power))
    return max(power, 0.01) ** 0.5 if abs(power - 1) > SIGNIFICANT * standard_error else 1.0
