"""Gray-coded square QAM at unit mean power. Each axis carries half of a symbol's bits."""

import numpy as np

from nfisac.aliases import Bytes, Complex, Real


class Qam:
    """`levels` holds the amplitude on one axis, for each value of its bits."""

    def __init__(self, bits_per_symbol: int) -> None:
        self.bits_per_symbol = bits_per_symbol
        side = 2 ** (bits_per_symbol // 2)
        self._half_step = np.float32(np.sqrt(1.5 / (side**2 - 1)))
        self._largest = side - 1
        ranks = np.arange(side)
        self.levels = np.empty(side, np.float32)
        self.levels[ranks ^ (ranks >> 1)] = (2 * ranks - self._largest) * self._half_step
        self._place_values = 1 << np.arange(bits_per_symbol // 2)[::-1]

    def modulate(self, bits: Bytes) -> Complex:
        """From [..., n·bits_per_symbol] to [..., n]."""
        labels = bits.reshape(*bits.shape[:-1], -1, len(self._place_values)) @ self._place_values
        return self.levels[labels].view(np.complex64)

    def nearest(self, symbols: Complex) -> Complex:
        steps = 2 * np.floor(_axes(symbols) / (2 * self._half_step)) + 1
        return (steps.clip(-self._largest, self._largest) * self._half_step).view(np.complex64)

    def log_likelihoods(self, symbols: Complex, variances: Real) -> Real:
        """Max-log ratios, positive for a one, from [..., n] to [..., n·bits_per_symbol].

        `variances` is each symbol's complex noise variance.
        """
        axes = _axes(symbols)
        squares = (axes - self.levels.reshape(-1, *[1] * axes.ndim)) ** 2
        is_one = [np.arange(len(self.levels)) & place > 0 for place in self._place_values]
        margins = np.stack([squares[~one].min(0) - squares[one].min(0) for one in is_one], axis=-1)
        ratios = margins.reshape(*symbols.shape, -1) / variances[..., None]
        return ratios.reshape(*symbols.shape[:-1], -1)


def _axes(symbols: Complex) -> Real:
    return np.ascontiguousarray(symbols, np.complex64).view(np.float32)
