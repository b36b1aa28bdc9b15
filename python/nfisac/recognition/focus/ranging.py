"""An object's distance: from the curvature of its wavefront, then from its delay."""

from functools import cached_property

import numpy as np
from scipy.constants import speed_of_light

from nfisac._kernels import products
from nfisac.aliases import Complex, Real
from nfisac.power import powers_of
from nfisac.propagation.wavefront import phasors
from nfisac.recognition.focus.cross import Line, transform
from nfisac.sensing.range_doppler import vertex

NEAREST, FARTHEST = 3.0, 100.0
# In 1/m. At the ends of the paper's lines the first ones are a quarter of a radian apart.
CURVATURES = np.append(np.arange(0, 0.06, 0.005), np.geomspace(0.06, 1 / NEAREST, 12))
FOCUS_BETA = 5.5
DARKEST = 2e-5  # of a spectrum's whole power; darker beams count no more
CURVATURE_ERROR = 0.08  # of the distance, typically
FEWEST_TONES = 3
DEPTH, DEPTH_FLOOR, DEPTH_STEP = 0.8, 0.02, 0.25  # an object's rms in metres, and its strays
OBJECT_DEPTH = (-3.0, 4.0)  # metres about its brightest glint, which is mostly at its near end
STRAY_SHARE = 4e-5


class Autofocus:
    """The right curvature leaves the most beams dark, however many glints there are."""

    def __init__(self, line: Line, wavelength: float) -> None:
        self._turns = np.outer(CURVATURES, line.offsets**2) / (-2 * wavelength)
        self._transform = transform(len(line.offsets), FOCUS_BETA)

    def blur(self, snapshots: Complex, cosine: float) -> Real:
        """From [snapshots, antennas], for each of the curvatures."""
        chirps = phasors(self._turns * (1 - cosine**2))
        spectra = products(
            np.broadcast_to(chirps, (len(snapshots), *chirps.shape)), self._transform, snapshots
        )
        pairs = spectra.view(np.float32)
        squares = np.einsum("scb,scb->cb", pairs, pairs)
        powers = squares[:, ::2] + squares[:, 1::2]
        return np.log(powers + DARKEST * powers[0].sum()).sum(axis=1)


def sharpest_distance(blur: Real) -> float:
    best = min(max(int(blur.argmin()), 1), len(blur) - 2)
    index = best + vertex(-blur[best - 1 : best + 2])
    return 1 / max(float(np.interp(index, range(len(blur)), CURVATURES)), 1 / FARTHEST)


class Delays:
    """A few uneven tones fit many distances, so they only refine what the curvature says."""

    def __init__(self, frequencies: Real) -> None:
        self._turns = 2 * (frequencies - frequencies.mean()) / speed_of_light
        apart = 2 * np.pi * np.subtract.outer(self._turns, self._turns)
        covariance = 1 / (1 + (DEPTH * apart) ** 2 / 2) + DEPTH_FLOOR * np.eye(len(frequencies))
        self._precision = np.linalg.inv(covariance).astype(np.float32)

    def aligning(self, distances: Real) -> Complex:
        """[distances, tones]: weights that sum an echo from there in phase."""
        return phasors(-np.outer(distances, self._turns))

    @cached_property
    def _outside(self) -> Complex:
        """[patterns, tones] that no echo from within an object's depth has. Few tones have none."""
        _, strengths, patterns = np.linalg.svd(
            self.aligning(np.linspace(*OBJECT_DEPTH, 256)).conj()
        )
        return patterns[strengths**2 < STRAY_SHARE * np.sum(strengths**2)].conj()

    def has_strays(self, snapshots: Complex, distance: float, noise: float) -> bool:
        """Whether [tones, snapshots] holds more than noise and one short object there."""
        strays = (self._outside * self.aligning(np.array([distance]))) @ snapshots
        least = STRAY_SHARE * np.vdot(snapshots, snapshots).real + 10 * noise * strays.size
        return bool(np.vdot(strays, strays).real > least)

    def refined(self, snapshots: Complex, distance: float) -> float:
        """The likeliest near this distance, from [tones, snapshots]."""
        tones = len(snapshots)
        if tones < FEWEST_TONES:
            return distance
        distances = np.arange(
            0.42 * distance, 1.5 * distance, DEPTH_STEP
        )  # a flat panel doubles it
        weights = self.aligning(distances)
        form = self._precision * (snapshots @ snapshots.conj().T)
        misfits = np.einsum("dk,dk->d", weights @ form, weights.conj()).real
        surprise = 2 * np.log1p((np.log(distances / distance) / CURVATURE_ERROR) ** 2 / 3)
        return float(distances[(2 * tones * np.log(misfits.clip(1e-30)) + surprise).argmin()])


def strongest(beams: Complex, count: int) -> Complex:
    """Of beams [snapshots, antennas], with their strengths evened out so that weak ones count."""
    powers = powers_of(beams).sum(axis=1)
    chosen = np.argsort(-powers)[:count]
    return beams[chosen] * ((powers[chosen, None] + 1e-30) ** -0.25).astype(np.float32)
