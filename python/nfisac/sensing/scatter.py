"""One frame, split into the points found so far and what they leave unexplained."""

from nfisac.aliases import Complex
from nfisac.sensing import cfar
from nfisac.sensing.point_echo import PointEcho
from nfisac.sensing.range_doppler import DopplerTransform
from nfisac.sensing.refinement import bins_of, refine, restore, subtract

MOST_NEIGHBOURS = 5  # the cost of a joint fit grows as the square of its points


class Scatter:
    """
    Attributes:
        residual: the range profiles [bins, symbols, antennas], less the points.
        powers: its range-Doppler map.
        noise: the mean power of an empty cell there.
    """

    def __init__(self, profiles: Complex, doppler: DopplerTransform) -> None:
        self.points: list[PointEcho] = []
        self.residual = profiles
        self.powers = doppler.powers(profiles)
        self.noise = cfar.noise_level(self.powers, antennas=profiles.shape[2])
        self._doppler = doppler
        self._by_cell = profiles.reshape(len(profiles), -1)

    def add(self, point: PointEcho) -> PointEcho:
        subtract(self._by_cell, [point])
        self.points.append(point)
        return point

    def leaking_into(self, other: PointEcho) -> list[PointEcho]:
        """The points that share its range bins, and are most alike and strongest."""
        leaks = {point: abs(point.gain) * point.likeness(other) for point in self.points}
        return sorted(filter(leaks.get, leaks), key=leaks.__getitem__)[-MOST_NEIGHBOURS:]

    def refit(self, points: list[PointEcho], weakest: float) -> None:
        """Fit these together, and drop any whose amplitude falls to `weakest`."""
        if not points:
            return
        fitted = refine(self._by_cell, points, self.noise * self.residual.shape[1])
        kept = [point for point in fitted if abs(point.gain) > weakest]
        restore(self._by_cell, [point for point in fitted if point not in kept])
        self.points = [point for point in self.points if point not in points] + kept
        changed = bins_of(points + fitted)
        self.powers[changed] = self._doppler.powers(self.residual[changed])
