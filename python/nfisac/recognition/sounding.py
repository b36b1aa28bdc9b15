"""Orthogonal pilots for every transmit antenna, and the channel matrices that their echoes give.

A symbol carries a few neighbouring antennas, interleaved on a comb of subcarriers around each
chosen tone, and the next symbol carries the next few. Each antenna's comb is interpolated to the
tone itself. Time then runs evenly along the array, so a target's motion within the probe only
shifts its direction, by a twentieth of a beam at 15 m/s in the default waveform.
"""

import numpy as np
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Integers
from nfisac.errors import InputError
from nfisac.propagation.wavefront import phasors
from nfisac.recognition.dwell import Dwell, spread
from nfisac.scene import Scene
from nfisac.sensing.probe import chirp

BANDWIDTH = 100e6  # over which the tones are spread, if the waveform has as much
TEETH = 6
LEAST_REACH = 60.0  # metres; it also covers any echo within the cyclic prefix
FULLEST_COMB = 0.55  # of the delays that a comb can tell apart
SMOOTHING = 1e-5


class Sounding:
    """Follows the scene's arrays, waveform and `sensing`.

    Attributes:
        dwell: the axes of so many frames' matrices.
    """

    def __init__(self, scene: Scene) -> None:
        waveform, antennas = scene.waveform, len(scene.tx_antennas)
        self._abreast = abreast = -(-antennas // waveform.symbols)
        self._shape = (waveform.symbols, waveform.subcarriers, len(scene.rx_antennas))
        tones = _tones(scene, margin=0 if abreast == 1 else TEETH * abreast // 2 + 1)
        self._teeth = _teeth(tones, abreast)
        self._sent = chirp(waveform)
        weights = _interpolation(scene, self._teeth - tones[:, None, None], abreast)
        self._weights = (weights * self._sent[self._teeth].conj()).astype(np.complex64)

        self._symbols = -(-antennas // abreast)
        times = np.arange(scene.sensing.frames) * scene.frame_period
        times += (self._symbols - 1) / 2 * waveform.symbol_duration
        self.dwell = Dwell(
            times, scene.frequencies[tones], scene.rx_antennas, scene.tx_antennas, scene.carrier
        )

    def pilots(self) -> Complex:
        """One frame's probe, [symbols, subcarriers, transmit antennas]."""
        grid = np.zeros((*self._shape[:2], self.dwell.shape[3]), np.complex64)
        for antenna in range(grid.shape[2]):
            own = self._teeth[:, antenna % self._abreast].ravel()
            grid[antenna // self._abreast, own, antenna] = self._sent[own]
        return grid

    def matrices(self, echoes: Complex) -> Complex:
        """From one probe's echoes [symbols, subcarriers, R] to [tones, R, T]."""
        if echoes.shape != self._shape:
            raise InputError(f"the echoes must have the shape {self._shape}, not {echoes.shape}")
        combs = echoes[: self._symbols].take(self._teeth, axis=1)
        at_tones = (self._weights[:, :, None] @ combs)[..., 0, :]  # [symbols, tones, abreast, R]
        _, tones, receivers, transmitters = self.dwell.shape
        return at_tones.transpose(1, 3, 0, 2).reshape(tones, receivers, -1)[..., :transmitters]


def _tones(scene: Scene, margin: int) -> Integers:
    waveform, count = scene.waveform, scene.sensing.subcarriers
    free = np.arange(waveform.used.start + margin, waveform.used.stop - margin)
    if len(free) < count:
        raise InputError(
            f"{waveform.subcarriers} subcarriers leave no room to sound {len(scene.tx_antennas)} "
            f"antennas on {count} of them; raise waveform.subcarriers or waveform.symbols"
        )
    width = min(len(free) - 1, BANDWIDTH / waveform.spacing)
    tones = []
    for share in spread(count):
        nearest = abs(free - (waveform.subcarriers / 2 + share * width)).argmin()
        tones.append(free[nearest])
        free = np.delete(free, nearest)
    return np.sort(tones)


def _teeth(tones: Integers, abreast: int) -> Integers:
    """[tones, abreast, teeth]. The combs are the whole band's, so close tones share theirs."""
    if abreast == 1:
        return tones[:, None, None]
    first = tones[:, None] - TEETH * abreast // 2
    return (first + (np.arange(abreast) - first) % abreast)[..., None] + abreast * np.arange(TEETH)


def _interpolation(scene: Scene, offsets: Integers, abreast: int) -> Complex:
    """Weights for subcarriers [..., teeth], least in error over all delays within reach."""
    if abreast == 1:
        return np.ones(offsets.shape, np.complex64)
    waveform = scene.waveform
    least = 2 * LEAST_REACH / speed_of_light * waveform.spacing
    if least * abreast > FULLEST_COMB:
        needed = -(-len(scene.tx_antennas) // max(1, int(FULLEST_COMB / least)))
        raise InputError(
            f"sounding {len(scene.tx_antennas)} antennas at this spacing needs waveform.symbols "
            f"of {needed} or more"
        )
    reach = np.clip(waveform.cyclic_prefix / waveform.subcarriers, least, FULLEST_COMB / abreast)
    among = np.sinc(reach * (offsets[..., None] - offsets[..., None, :])) + SMOOTHING * np.eye(
        TEETH
    )
    weights = np.linalg.solve(among, np.sinc(reach * offsets)[..., None])[..., 0]
    return weights * phasors(-reach / 2 * offsets)
