"""Where and when a tensor of echoes is taken."""

from dataclasses import dataclass, replace

import numpy as np

from nfisac.aliases import Complex, Integers, Real
from nfisac.errors import InputError

UNKNOWN = "unknown"
# Shares of the band, from its middle. A dwell of K tones takes the first K, so a larger dwell holds
# every smaller one. They were searched for low range sidelobes out to 60 m, at 100 MHz.
TONES = np.array([0, -50, 43, -17, -41, 12, 5, -14, -5, -21, -36, -24, -29, 22, 29, -10]) / 100
GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True, eq=False)
class Dwell:
    """The axes of echoes [frames, subcarriers, receive antennas, transmit antennas]."""

    times: Real
    frequencies: Real
    rx_positions: Real
    tx_positions: Real
    carrier: float

    @property
    def shape(self) -> tuple[int, int, int, int]:
        return (
            len(self.times),
            len(self.frequencies),
            len(self.rx_positions),
            len(self.tx_positions),
        )

    @property
    def is_symmetric(self) -> bool:
        """Whether a mirrored scene gives the same echoes with the transmit antennas reversed."""
        across = self.tx_positions[-1] - self.tx_positions[0]
        normal = across * [1, 1, 0] / (np.linalg.norm(across) or 1)
        middle = self.tx_positions.mean(axis=0)
        mirrored = [
            positions - 2 * np.outer((positions - middle) @ normal, normal)
            for positions in (self.tx_positions[::-1], self.rx_positions)
        ]
        return all(map(np.allclose, mirrored, (self.tx_positions, self.rx_positions)))

    def chosen_tones(self, frames: int, subcarriers: int) -> Integers:
        """Those that a smaller dwell would have had."""
        if not (0 < frames <= self.shape[0] and 0 < subcarriers <= self.shape[1]):
            raise InputError(
                f"a dwell of {frames} frames and {subcarriers} subcarriers cannot be taken from "
                f"echoes with {self.shape[0]} and {self.shape[1]}"
            )
        own = spread(self.shape[1])
        ranks = own.argsort().argsort()
        return np.sort(self.frequencies.argsort()[ranks[:subcarriers]])

    def part(self, frames: int, tones: Integers) -> "Dwell":
        return replace(self, times=self.times[:frames], frequencies=self.frequencies[tones])

    def check(self, echoes: Complex) -> None:
        if echoes.shape != self.shape:
            raise InputError(f"the echoes must have the shape {self.shape}, not {echoes.shape}")


def spread(count: int) -> Real:
    """So many uneven places in a band, from −½ to ½."""
    return np.append(TONES, np.arange(1, count) * GOLDEN % 1 - 0.5)[:count]
