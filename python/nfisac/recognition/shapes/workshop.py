"""The solids that shapes are built from. x is forward and z is up, in metres."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from nfisac.aliases import Integers, Real
from nfisac.scattering.materials import MATERIALS
from nfisac.scattering.shape import Shape
from nfisac.scattering.wheels import Wheel

# How far a facet may lie from the curve that it stands for: from a toy's to a catalogue model's.
COARSEST_SAG, FINEST_SAG = 0.08, 0.0005
SQUARE = np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1]])
SIDES = (1, -1)

Choice = TypeVar("Choice")


class Workshop:
    """Draws a modeller's style, then collects the solids of one shape in that style.

    Attributes:
        roundness: 0 makes boxes, and 1 ellipsoids.
        detail: the chance of each optional part.
    """

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        fineness = rng.beta(1.3, 2.0)
        self.sag = COARSEST_SAG * (FINEST_SAG / COARSEST_SAG) ** fineness
        self.roundness = 0.0 if self.chance(0.7 * (1 - fineness) ** 2) else self.between(0.15, 1)
        self.detail = float(np.clip(1.5 * fineness + rng.normal(0, 0.2), 0, 1))
        # Many files name no parts, so they are all metal and their wheels stand still.
        self._has_materials, self._wheels_turn = self.chance(0.55), self.chance(0.65)
        self._vertices: list[Real] = []
        self._faces: list[Integers] = []
        self._materials: list[str] = []
        self._axles: dict[tuple[float, float], list[int]] = {}

    def between(self, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high))

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def pick(self, choices: Sequence[Choice]) -> Choice:
        return choices[self.rng.integers(len(choices))]

    def wants_detail(self) -> bool:
        return self.chance(self.detail)

    def segments(self, radius: float, least: int = 4) -> int:
        """For a whole circle."""
        return max(least, round(math.pi * math.sqrt(radius / (2 * self.sag))))

    def outline(self, radius: float, roundness: float) -> Real:
        """A superellipse in the unit square, as [points, 2], fine enough for this radius."""
        if not roundness:
            return SQUARE
        count = 2 * ((self.segments(radius) + 1) // 2)
        angles = 2 * np.pi * (np.arange(count) + 0.5) / count
        circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        points = np.sign(circle) * abs(circle).round(12) ** roundness
        return points / points.max(axis=0)

    def loft(self, rings: Real, material: str = "metal", *, capped: bool = True) -> None:
        """A skin over closed rings [rings, points, 3]. Only convex ends can be capped."""
        grid = np.arange(rings.size // 3).reshape(rings.shape[:2])
        beside = np.roll(grid, -1, axis=1)
        corners = [(grid[:-1], beside[:-1], beside[1:]), (grid[:-1], beside[1:], grid[1:])]
        for ring in (grid[0, ::-1], grid[-1]) if capped else ():
            corners.append((np.full(len(ring) - 2, ring[0]), ring[1:-1], ring[2:]))
        first = sum(map(len, self._vertices))
        self._vertices.append(rings.reshape(-1, 3))
        self._faces.append(
            first + np.concatenate([np.stack(three, axis=-1).reshape(-1, 3) for three in corners])
        )
        self._materials.append(material if self._has_materials else "metal")

    def block(
        self,
        centre: ArrayLike,
        size: Sequence[float],
        material: str = "metal",
        *,
        pitch: float = 0.0,
        roundness: float | None = None,
    ) -> None:
        """A box, rounded in this style unless told otherwise. A positive pitch lifts its front."""
        roundness = self.roundness * self.between(0.5, 1) if roundness is None else roundness
        radius = float(np.median(size)) / 2
        profile = self.outline(radius, roundness)
        profile = profile[: len(profile) // 2]
        rings = np.empty((len(profile), 2 * len(profile), 3))
        rings[..., 0] = profile[:, :1]
        rings[..., 1:] = profile[:, 1, None, None] * self.outline(radius, roundness)
        cos, sin = math.cos(pitch), math.sin(pitch)
        turned = (rings * size / 2) @ [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]
        self.loft(turned + centre, material)

    def tube(self, path: ArrayLike, radius: ArrayLike, material: str = "metal") -> None:
        """Through two or more points, with one radius or one at each."""
        points = np.asarray(path, float)
        radii = np.broadcast_to(np.asarray(radius, float), len(points))
        along = np.gradient(points, axis=0)
        aside = np.cross(along, np.eye(3)[abs(along).max(axis=0).argmin()])
        axes = np.stack([aside, np.cross(along, aside)], axis=1)
        axes /= np.linalg.norm(axes, axis=2, keepdims=True)
        section = self.outline(radii.max(), float(self.roundness > 0))
        self.loft(points[:, None] + radii[:, None, None] * (section @ axes), material)

    def wheel(
        self, x: float, y: float, radius: float, width: float, rim: float, spokes: int
    ) -> None:
        """On the ground. `rim` is a share of the radius. With no spokes, a disc fills the rim."""
        first, hub = len(self._faces), np.array([x, y, radius])
        angles = np.linspace(0, 2 * np.pi, self.segments(radius, least=8), endpoint=False)
        circle = np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=1)

        def lathe(radii: Real, offsets: Real) -> Real:
            return hub + np.multiply.outer(radii, circle) + offsets[:, None, None] * [0, 1, 0]

        section = self.outline(width / 4, self.roundness)
        section = np.concatenate([section, section[:1]])
        radii = radius * (1 + rim + (1 - rim) * section[:, 0]) / 2
        self.loft(lathe(radii, section[:, 1] * width / 2), "rubber", capped=False)
        core = radius * (0.2 if spokes else rim + 0.03)
        self.loft(lathe(np.full(2, core), np.array(SIDES) * width * 0.35))
        for angle in np.linspace(0, 2 * np.pi, spokes, endpoint=False):
            tip = hub + (rim + 0.03) * radius * np.array([np.cos(angle), 0, np.sin(angle)])
            self.tube([hub, tip], min(0.3 * width, 1.5 * radius / spokes**2 + 0.001))
        self._axles.setdefault((x, radius), []).extend(range(first, len(self._faces)))

    def clutter(self, centre: ArrayLike, size: Sequence[float], most: int, largest: float) -> None:
        """Small fittings on the sides, the ends and the top of a box."""
        for _ in range(round(most * self.detail * self.rng.random())):
            place = self.rng.uniform(-1, 1, 3)
            axis = self.pick([0, 1, 1, 2])
            place[axis] = 1 if axis == 2 else np.sign(place[axis])
            extents = largest * self.rng.uniform(0.15, 1, 3)
            extents[axis] /= 2
            for side in SIDES:
                self.block(centre + place * [1, side, 1] * size / 2, extents.tolist())

    def finish(self) -> Shape:
        vertices = np.concatenate(self._vertices)
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        origin = np.array([*(low + high)[:2] / 2, low[2]])
        solids = np.repeat(np.arange(len(self._faces)), [len(faces) for faces in self._faces])
        wheels = [
            Wheel(
                np.array([x - origin[0], 0, radius - origin[2]]),
                radius,
                np.flatnonzero(np.isin(solids, own)),
            )
            for (x, radius), own in self._axles.items()
            if self._wheels_turn
        ]
        permittivities = np.array([MATERIALS[name] for name in self._materials], complex)
        return Shape(vertices - origin, np.concatenate(self._faces), permittivities[solids], wheels)
