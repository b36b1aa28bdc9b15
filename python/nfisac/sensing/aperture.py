"""What an array can tell about where a point is, and the search for it."""

import numpy as np

from nfisac import _kernels
from nfisac.aliases import Complex, Real
from nfisac.errors import InputError
from nfisac.scene.arrays import FLAT, aperture, front

MOST_DIRECTIONS = 4_000_000
MOST_RINGS = 48
RING_STEP = 1.5  # radians of curvature at the array's edge, between rings


class Aperture:
    """A receive array with its transmit antenna.

    A line or a plane cannot tell a point from its turned or mirrored twin, so points are placed in
    front: towards +x, or +y for an array that lies along x.

    Attributes:
        axes: [dimensions, 3], orthonormal, spanning the space where points are placed.
        directions: unit vectors in that space, half a beam apart.
    """

    def __init__(self, antennas: Real, transmitter: Real, wavelength: float) -> None:
        self.antennas = antennas
        self.transmitter = transmitter
        self.wavelength = wavelength
        self.centre = antennas.mean(axis=0)
        self.size = aperture(antennas)
        offsets = antennas - self.centre
        principal = np.linalg.eigh(offsets.T @ offsets)[1].T
        extents = np.ptp(offsets @ principal.T, axis=0)
        spanned = extents > FLAT * wavelength
        self._front = None if spanned.all() else front(principal[spanned])
        self.axes = (
            principal if self._front is None else np.vstack([principal[spanned], self._front])
        )
        self.directions = _directions(extents[spanned] / wavelength) @ self.axes

    def path_length(self, point: Real) -> float:
        return float(np.linalg.norm(point - self.transmitter) + np.linalg.norm(point - self.centre))

    def points(self, directions: Real, length: float) -> Real:
        """Where the path has this length, along unit directions [..., 3] from the centre."""
        baseline = self.transmitter - self.centre
        length = max(length, float(np.linalg.norm(baseline)) + self.wavelength)
        ranges = (length**2 - baseline @ baseline) / (2 * (length - directions @ baseline))
        return self.centre + ranges[..., None] * directions

    def in_front(self, point: Real) -> Real:
        if self._front is None:
            return point
        return point - 2 * min(0.0, float((point - self.centre) @ self._front)) * self._front

    def focus(self, snapshot: Complex, points: Real, frequency: float) -> Real:
        """The beam's power at each of the points [n, 3]."""
        return _kernels.focus(self.antennas, frequency, snapshot, points)

    def brightest(self, snapshot: Complex, lengths: tuple[float, float], frequency: float) -> Real:
        """The point that best explains a snapshot, between two path lengths."""
        best_power, best = -1.0, self.centre
        for length in self._rings(*lengths):
            points = self.points(self.directions, length)
            powers = self.focus(snapshot, points, frequency)
            if powers.max() > best_power:
                best_power, best = powers.max(), points[powers.argmax()]
        return best

    def _rings(self, shortest: float, longest: float) -> Real:
        """Path lengths evenly spaced in curvature."""
        near, far = (1 / max(length, self.size, self.wavelength) for length in (shortest, longest))
        curvature = np.pi * self.size**2 / (2 * self.wavelength) * (near - far)
        count = int(np.clip(np.ceil(curvature / RING_STEP), 1, MOST_RINGS))
        return 1 / (far + (near - far) * (np.arange(count) + 0.5) / count)


def _directions(extents: Real) -> Real:
    """Unit vectors half a beam apart, for an array of these extents in wavelengths."""
    counts = [2 * int(np.ceil(2 * extent)) + 4 for extent in extents]
    total = 3 * max(counts) ** 2 if len(counts) == 3 else int(np.prod(counts))
    if total > MOST_DIRECTIONS:
        raise InputError(
            f"the radar would have to search {total:,} directions for this receive array, "
            f"and its limit is {MOST_DIRECTIONS:,}"
        )
    if len(counts) == 3:
        heights = 1 - (2 * np.arange(total) + 1) / total
        golden = np.exp(1j * np.pi * (3 - np.sqrt(5)) * np.arange(total)) * np.sqrt(1 - heights**2)
        return np.stack([golden.real, golden.imag, heights], axis=1)
    if not counts:
        return np.ones((1, 1))
    grids = np.meshgrid(*[(2 * np.arange(count) + 1) / count - 1 for count in counts])
    cosines = np.stack([grid.ravel() for grid in grids], axis=1)
    forward = 1 - np.sum(cosines**2, axis=1)
    return np.column_stack([cosines[forward > 0], np.sqrt(forward[forward > 0])])
