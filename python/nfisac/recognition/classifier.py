"""From a dwell's echoes to a label for each object."""

import math
import os
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from nfisac.aliases import Complex, Values
from nfisac.errors import InputError, ModelError
from nfisac.recognition.dwell import UNKNOWN, Dwell
from nfisac.recognition.fitting import FOCUSED_INPUTS, fit_model
from nfisac.recognition.focus.finder import Finder
from nfisac.recognition.focus.portrait import Painter
from nfisac.recognition.inputs import WHOLE_DWELL_INPUTS

SURE = 0.9  # within another object's length, a different label needs this confidence


@dataclass(frozen=True)
class Recognised:
    """`position` is the middle of the echo, in the middle of the dwell.

    Radial velocity is positive away from the station. Either is None where it cannot be measured.
    """

    label: str
    confidence: float
    probabilities: dict[str, float]
    position: tuple[float, float, float] | None = None
    radial_velocity: float | None = None


class Classifier:
    """Raises `ModelError` unless the model fits the dwell.

    Args:
        model: `focus`, `stf`, `stf-no-transformer`, `fft-cnn` or an ONNX file.

    Attributes:
        method: the model that was chosen.
        spoiled: how many dwells held samples that are not finite. They gave no objects.
    """

    def __init__(self, dwell: Dwell, model: str | os.PathLike[str] | None = None) -> None:
        self.dwell, self._fit = dwell, fit_model(model, dwell)
        self.method, self.spoiled = self._fit.name, 0
        contract = self._fit.model.contract
        assert contract.recognition
        self.labels = contract.labels
        self._lengths = dict(zip(self.labels, contract.recognition.lengths, strict=False))
        self._finder, self._painter = None, None
        is_focused = set(self._fit.model.shapes) == FOCUSED_INPUTS
        try:
            self._finder = Finder(dwell)
        except InputError as error:
            if is_focused:
                raise ModelError(f"the model {self.method} does not fit: {error}") from None
        if self._finder and is_focused:
            self._painter = Painter(dwell, self._finder)

    @property
    def can_locate(self) -> bool:
        return self._finder is not None

    def recognise(self, echoes: Complex) -> list[Recognised]:
        """From [frames, subcarriers, R, T] at any scale. The strongest object comes first."""
        self.dwell.check(echoes)
        echoes = np.ascontiguousarray(echoes, np.complex64)
        with np.errstate(invalid="ignore", over="ignore"):
            if not np.isfinite(np.vdot(echoes, echoes)) and not np.isfinite(echoes).all():
                self.spoiled += 1
                return []
        return self._focused(echoes) if self._painter else self._whole(echoes)

    def classify(self, echoes: Complex) -> Recognised:
        """The strongest object, or `unknown` if nothing stands above the noise."""
        nothing = Recognised(UNKNOWN, 1.0, {**dict.fromkeys(self.labels, 0.0), UNKNOWN: 1.0})
        return next(iter(self.recognise(echoes)), nothing)

    def _focused(self, echoes: Complex) -> list[Recognised]:
        assert self._finder and self._painter
        sightings = list(self._finder.sightings(echoes))
        objects: list[Recognised] = []
        for sighting in sightings:
            nulling = self._finder.nulling(
                self._finder.neighbours(sighting, sightings), sighting.power
            )
            portrait = self._painter.portrait(echoes, sighting, nulling)
            found = replace(
                self._judge(**portrait.inputs),
                position=tuple(self._finder.cross.position(sighting.place).tolist()),
                radial_velocity=portrait.radial_velocity,
            )
            if not any(self._is_part_of(found, other) for other in objects):
                objects.append(found)
        return objects

    def _whole(self, echoes: Complex) -> list[Recognised]:
        """The paper's networks take the whole dwell for one object."""
        position = None
        if self._finder:
            if not (sighting := next(self._finder.sightings(echoes), None)):
                return []
            position = tuple(self._finder.cross.position(sighting.place).tolist())
        part = echoes[np.ix_(self._fit.frames, self._fit.tones)]
        inputs = {name: WHOLE_DWELL_INPUTS[name](part) for name in self._fit.model.shapes}
        return [replace(self._judge(**inputs), position=position)]

    def _judge(self, **inputs: Values) -> Recognised:
        batch = {
            name: np.ascontiguousarray(values[None], np.float32) for name, values in inputs.items()
        }
        logits = self._fit.model(**batch)[0].astype(float)
        if logits.shape != (len(self.labels),) or not np.isfinite(logits).all():
            raise ModelError(f"the model {self.method} does not give a finite logit for each label")
        probabilities = dict(zip(self.labels, softmax(logits).tolist(), strict=True))
        label = self.labels[logits.argmax()]
        return Recognised(label, probabilities[label], {UNKNOWN: 0.0} | probabilities)

    def _is_part_of(self, part: Recognised, whole: Recognised) -> bool:
        assert part.position and whole.position
        is_within = math.dist(part.position, whole.position) < self._lengths.get(whole.label, 0)
        return is_within and (part.label == whole.label or part.confidence < SURE)
