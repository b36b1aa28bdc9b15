"""An array in its own axes, and points as the gridless kernel takes and gives them."""

import numpy as np

from nfisac.aliases import Real
from nfisac.scene.arrays import FLAT, front

ON_LATTICE = 0.03  # wavelengths
# An irregular array is searched as if on a lattice this fine, by its number of axes. Rounding to
# it costs the search 0.2 to 1 dB, and the fit nothing.
ROUNDING_STEPS = (1 / 8, 1 / 4, 1 / 4)


class ArrayFrame:
    """A place is a direction cosine along each axis, then an inverse distance in wavelengths.

    Attributes:
        axes: [1 to 3, 3], orthonormal, spanning the antennas. A single antenna has none.
        coordinates: [antennas, axes], in wavelengths from the centre.
        steps: [axes], of a lattice on or near which they lie.
    """

    def __init__(self, antennas: Real, wavelength: float) -> None:
        self._centre, self._wavelength = antennas.mean(axis=0), wavelength
        offsets = (antennas - self._centre) / wavelength
        principal = np.linalg.eigh(offsets.T @ offsets)[1].T[::-1]
        self.axes = principal[np.ptp(offsets @ principal.T, axis=0) > FLAT]
        self.steps = np.array([ROUNDING_STEPS[len(self.axes) - 1]] * len(self.axes))
        along_rows = _row_axes(offsets @ self.axes.T) @ self.axes
        steps = np.array([lattice_step(offsets @ axis, ON_LATTICE) for axis in along_rows])
        if np.all(steps > self.steps):
            # A wider step would hide directions from the search.
            self.axes, self.steps = along_rows, steps / np.ceil(2 * steps - 0.03)
        self.coordinates = offsets @ self.axes.T

    def targets(self, points: Real, angle_std: float | None, range_std: float | None) -> Real:
        """From points [..., 3] to [..., 2, axes + 1]: their places, and those places' deviations.

        An accuracy that is not given is taken to be high. The kernel learns how much worse it is.
        """
        offsets = (points - self._centre) / self._wavelength
        inverse = 1 / np.linalg.norm(offsets, axis=-1, keepdims=True).clip(1)
        cosines = offsets @ self.axes.T * inverse
        beam = 1 / np.ptp(self.coordinates, axis=0).max()
        angle = max(beam / 200 if angle_std is None else angle_std, beam * 1e-5)
        distance = max(1.0 if range_std is None else range_std / self._wavelength, 1e-3)
        sideways = angle * (np.sqrt((1 - cosines**2).clip(0)) + angle)
        places = np.concatenate([cosines, inverse], axis=-1)
        return np.stack([places, np.concatenate([sideways, distance * inverse**2], axis=-1)], -2)

    def directions(self, places: Real) -> Real:
        """Unit vectors [n, 3]. Where the array cannot tell, they are in front of it."""
        cosines = (places[:, :-1] + 0.5 / self.steps) % (1 / self.steps) - 0.5 / self.steps
        vectors = cosines @ self.axes
        if len(self.axes) < 3:
            vectors += np.outer(np.sqrt((1 - np.sum(cosines**2, axis=1)).clip(0)), front(self.axes))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def distances(self, places: Real) -> Real:
        """Infinite for a wave that is plane, or that noise has bent the other way."""
        with np.errstate(divide="ignore"):
            return self._wavelength / places[:, -1].clip(0)


def lattice_step(values: Real, tolerance: float) -> float:
    """The spacing of the lattice on which the values lie, if that is their least gap. Or else 0."""
    gaps = np.diff(np.sort(values))
    gaps = gaps[gaps > 2 * tolerance]
    if not len(gaps):
        return 0.0
    step = np.ptp(values) / np.rint(gaps / gaps.min()).sum()
    places = (values - values.min()) / step
    return float(step) if abs(places - np.rint(places)).max() * step <= tolerance else 0.0


def _row_axes(coordinates: Real) -> Real:
    """Towards the first antenna's nearest neighbours. A square grid's principal axes are not."""
    left, axes = coordinates - coordinates[0], []
    order = np.argsort(np.linalg.norm(left, axis=1))
    for _ in range(coordinates.shape[1]):
        lengths = np.linalg.norm(left[order], axis=1)
        nearest = np.argmax(lengths > min(2 * ON_LATTICE, lengths.max() / 2))
        axes.append(left[order[nearest]] / lengths[nearest])
        left = left - np.outer(left @ axes[-1], axes[-1])
    return np.reshape(axes, (len(axes), coordinates.shape[1]))
