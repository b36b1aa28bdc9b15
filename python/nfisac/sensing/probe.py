"""The OFDM probe, and where and when it is sent."""

import numpy as np

from nfisac.aliases import Complex
from nfisac.propagation.wavefront import phasors
from nfisac.scene import Scene
from nfisac.scene.waveform import Waveform


def chirp(waveform: Waveform) -> Complex:
    """One symbol's subcarriers. In time it sweeps the band upwards at a nearly constant envelope.

    The sweep is centred in the symbol, so the symbol's ends are quiet, and an echo somewhat later
    than the cyclic prefix leaves no ghost.
    """
    count = waveform.subcarriers
    offsets = (np.arange(count) - count / 2)[waveform.used]
    tones = np.zeros(count, np.complex64)
    tones[waveform.used] = phasors(offsets**2 / (2 * count) + offsets / 2)
    return tones


def probing_antenna(scene: Scene) -> int:
    """The transmit antenna nearest to the receive array's centre: it lights every direction."""
    return int(np.linalg.norm(scene.tx_antennas - scene.rx_antennas.mean(axis=0), axis=1).argmin())


def probe(scene: Scene) -> Complex:
    """One frame's probe, [symbols, subcarriers, transmit antennas]."""
    waveform = scene.waveform
    grid = np.zeros((waveform.symbols, waveform.subcarriers, len(scene.tx_antennas)), np.complex64)
    grid[..., probing_antenna(scene)] = chirp(waveform)
    return grid
