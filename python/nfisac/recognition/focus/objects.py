"""From sightings to objects. Two cars in a row look like a bus, and a bus like two things."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from nfisac.aliases import Complex, Real
from nfisac.recognition.dwell import Dwell
from nfisac.recognition.focus.finder import Finder, Sighting
from nfisac.recognition.focus.portrait import Painter, Portrait
from nfisac.recognition.focus.separation import REACH, shares
from nfisac.recognition.recognised import Recognised

SURE = 0.8
MOST_MOVES = 4
APART = 6.0  # metres; closer sightings are one object's
FAINTEST_HIDDEN = 1e-4  # of what hides it


@dataclass(frozen=True)
class Survey:
    """`judge` labels a portrait, and `lengths` gives each label's longest object."""

    dwell: Dwell
    finder: Finder
    painter: Painter
    judge: Callable[[Portrait], Recognised]
    lengths: Mapping[str, float]

    def objects(self, echoes: Complex) -> list[Recognised]:
        """The strongest comes first."""
        sightings = self._apart(list(self.finder.sightings(echoes)))
        if not sightings:
            return []
        portrait = self.painter.portrait(echoes, sightings[0])
        whole = self._judged(portrait, sightings[0])
        if len(sightings) == 1 and self._is_short(whole) and not portrait.has_strays:
            return [whole]
        echoes = echoes * np.float32(sightings[0].scale)
        if len(sightings) == 1:
            sightings = self._apart(sightings + self._hidden(echoes, sightings[0]))
        if len(sightings) == 1:
            return [whole]
        parts = self._parts(echoes, sightings)
        is_several = self._is_short(parts[0]) and any(map(self._is_short, parts[1:]))
        objects = [whole if self._is_long(whole) and not is_several else parts[0]]
        for part in parts[1:]:
            if not any(self._belongs(part, other) for other in objects):
                objects.append(part)
        return objects

    def _judged(self, portrait: Portrait, sighting: Sighting) -> Recognised:
        return replace(
            self.judge(portrait),
            position=tuple(self.finder.cross.position(sighting.place).tolist()),
            radial_velocity=portrait.radial_velocity,
        )

    def _shares(self, echoes: Complex, sightings: list[Sighting]) -> list[Complex]:
        tx, places = self.finder.cross.tx, [sighting.place for sighting in sightings]
        return shares(echoes, self.dwell, tx, places, sightings[0].noise / tx.gain)

    def _hidden(self, echoes: Complex, first: Sighting) -> list[Sighting]:
        """What is left before or behind the first."""
        left = echoes[:1] - self._shares(echoes[:1], [first])[0]
        other = next(self.finder.sightings(left), None)
        is_strong = other and other.power / other.scale**2 > FAINTEST_HIDDEN * first.power
        return [other] if other and is_strong else []

    def _parts(self, echoes: Complex, sightings: list[Sighting]) -> list[Recognised]:
        """Each is found again without the others, which moves its patch, until all have settled."""
        noise = sightings[0].noise
        for _ in range(MOST_MOVES):
            before = np.array([sighting.place.distance for sighting in sightings])
            pairs = zip(self._alone(echoes[:1], sightings), sightings, strict=True)
            sightings = [self.finder.again(own, sighting, noise) for own, sighting in pairs]
            if np.allclose(before, [sighting.place.distance for sighting in sightings], atol=1):
                break
        portraits = map(self.painter.portrait, self._alone(echoes, sightings), sightings)
        return list(map(self._judged, portraits, sightings))

    def _alone(self, echoes: Complex, sightings: list[Sighting]) -> list[Complex]:
        """What fits no patch is mostly the strongest one's."""
        found = self._shares(echoes, sightings)
        left, sizes = echoes - sum(found), [np.linalg.norm(share[0]) for share in found]
        return [share + size / max(sizes) * left for share, size in zip(found, sizes, strict=True)]

    def _apart(self, sightings: list[Sighting]) -> list[Sighting]:
        kept: dict[Sighting, Real] = {}
        for sighting in sightings:
            position = self.finder.cross.position(sighting.place)
            if all(math.dist(position, other) > APART for other in kept.values()):
                kept[sighting] = position
        return list(kept)

    def _is_long(self, found: Recognised) -> bool:
        return self.lengths.get(found.label, 0) > 2 * REACH

    def _is_short(self, found: Recognised) -> bool:
        """Surely, whichever label is right."""
        chances = found.probabilities.items()
        return sum(p for label, p in chances if self.lengths.get(label, 0) <= 2 * REACH) > SURE

    def _belongs(self, part: Recognised, whole: Recognised) -> bool:
        assert part.position and whole.position
        distance = math.dist(part.position, whole.position)
        is_within = distance < self.lengths.get(whole.label, 0)
        return distance < APART or (is_within and not self._is_short(part))
