"""From a dwell's echoes to a label for each object."""

import os
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from nfisac.aliases import Complex, Values
from nfisac.errors import InputError, ModelError
from nfisac.recognition.dwell import UNKNOWN, Dwell
from nfisac.recognition.fitting import FOCUSED_INPUTS, fit_model
from nfisac.recognition.focus.finder import Finder
from nfisac.recognition.focus.objects import Survey
from nfisac.recognition.focus.portrait import Painter
from nfisac.recognition.inputs import WHOLE_DWELL_INPUTS
from nfisac.recognition.recognised import Recognised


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
        self._finder, self._survey = None, None
        is_focused = set(self._fit.model.shapes) == FOCUSED_INPUTS
        try:
            self._finder = Finder(dwell)
        except InputError as error:
            if is_focused:
                raise ModelError(f"the model {self.method} does not fit: {error}") from None
        if self._finder and is_focused:
            self._survey = Survey(
                dwell,
                self._finder,
                Painter(dwell, self._finder),
                lambda portrait: self._judge(**portrait.inputs),
                dict(zip(self.labels, contract.recognition.lengths, strict=False)),
            )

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
        return self._survey.objects(echoes) if self._survey else self._whole(echoes)

    def classify(self, echoes: Complex) -> Recognised:
        """The strongest object, or `unknown` if nothing stands above the noise."""
        nothing = Recognised(UNKNOWN, 1.0, {**dict.fromkeys(self.labels, 0.0), UNKNOWN: 1.0})
        return next(iter(self.recognise(echoes)), nothing)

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
