"""An object from the side, from above and from the front, resolved well within a beam.

Around its focus, an object's echo varies slowly across the antennas and the tones. So a few
polynomials along each hold all of it, and sparse Bayesian learning on those is cheap.
"""

from functools import lru_cache

import numpy as np

from nfisac._kernels import products, sharpen
from nfisac.aliases import Complex, Real
from nfisac.propagation.wavefront import phasors
from nfisac.recognition.focus.cross import Line, metres_to_cosine
from nfisac.recognition.focus.layout import CLOSEUP, MODES
from nfisac.recognition.focus.ranging import Delays

HEIGHT, WIDTH, DEPTH = 3.2, 4.0, 4.0  # metres
# The beam is kept this wide, in metres, so that the polynomials span a near object too.
NARROWEST_BEAM = 0.57
DISTANCES = (4.0, 60.0)  # beyond these it keeps its angles
SPACE_MODES, FRONT_MODES, TONE_MODES = 8, (6, 7), 5
ROUNDS = 4
VECTOR = 16
CELLS = (np.arange(CLOSEUP) - (CLOSEUP - 1) / 2) / CLOSEUP


class Axis:
    """One line's polynomials, and each cell's response in them.

    Attributes:
        modes: [polynomials, antennas], orthonormal.
        steering: [polynomials, cells].
    """

    def __init__(
        self, line: Line, wavelength: float, cosine: float, distance: float, span: float
    ) -> None:
        count = len(line.offsets)
        unused = round(count * max(0, 1 - line.beamwidth * distance / NARROWEST_BEAM) / 2)
        unused = min(unused, (count - max(MODES) - 2) // 2)
        self.modes = _centred_modes(count, unused)
        step = metres_to_cosine(cosine, min(max(distance, DISTANCES[0]), DISTANCES[1]))
        ramps = phasors(np.outer(line.offsets, CELLS * (-span * step / wavelength)))
        self.steering = products(self.modes, ramps)[0] / np.float32((count - 2 * unused) ** 0.5)


class Closeups:
    def __init__(self, frequencies: Real, delays: Delays) -> None:
        self._delays = delays
        self._tone_modes = polynomials(frequencies, TONE_MODES)
        depths = delays.aligning(DEPTH * CELLS).conj().T / np.float32(len(frequencies) ** 0.5)
        self._depths = self._tone_modes @ depths

    def powers(self, modes: Complex, up: Axis, across: Axis, distance: float, noise: float) -> Real:
        """[height or depth, depth or width, view], from `modes` [tones, up, across].

        They are shares of the whole power, and `noise` is that in one mode.
        """
        tones, (rows, columns) = len(modes), FRONT_MODES
        energy = float(np.vdot(modes, modes).real) + 1e-30
        modes = modes[:, :SPACE_MODES, :SPACE_MODES] / np.float32(energy**0.5)
        aligned = self._tone_modes * self._delays.aligning(np.array([distance]))
        cube = (aligned @ modes.reshape(tones, -1)).reshape(-1, SPACE_MODES, SPACE_MODES)

        def view(down: Complex, along: Complex, snapshots: Complex) -> Real:
            steering = down[:, None, :, None] * along[None, :, None, :]
            channels = len(down) * len(along)
            snapshots = snapshots.reshape(channels, -1)
            found = sharpen(steering.reshape(channels, -1), snapshots, noise / energy, ROUNDS)
            return snapshots.shape[1] * found.reshape(down.shape[1], -1)

        # One tone has no depth, so one cell stands for them all.
        depths = self._depths if tones > 1 else self._depths[:, :1]
        side = view(up.steering[:SPACE_MODES], depths, cube.transpose(1, 0, 2))
        top = view(depths, across.steering[:SPACE_MODES], cube.transpose(0, 2, 1))
        front = view(
            up.steering[:rows],
            across.steering[:columns],
            modes[:, :rows, :columns].transpose(1, 2, 0),
        )
        share = depths.shape[1] / CLOSEUP
        return np.stack(np.broadcast_arrays(share * side, share * top, front), axis=2)


def polynomials(places: Real, count: int) -> Complex:
    """[count, places], orthonormal and of rising degree. There are no more than places."""
    scaled = np.interp(places, [places.min(), places.max()], [-1, 1])
    return np.linalg.qr(np.vander(scaled, count, increasing=True))[0].T.astype(
        np.complex64, order="C"
    )


@lru_cache(maxsize=256)
def _centred_modes(count: int, unused: int) -> Complex:
    """Padded to a whole vector of them, which is quicker."""
    modes = polynomials(np.arange(count - 2.0 * unused), max(MODES))
    return np.pad(modes, [(0, VECTOR - len(modes)), (unused, unused)])
