"""What a classifier is trained on: a data set's samples, as its network reads them."""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np

from nfisac.aliases import Values
from nfisac.errors import InputError
from nfisac.models.contract import Contract
from nfisac.recognition.data.store import TEST, TRAINING, VALIDATION, DataSet
from nfisac.recognition.dwell import UNKNOWN
from nfisac.recognition.fitting import contract_for
from nfisac.recognition.focus.layout import INPUTS, VIEWS_BYTES
from nfisac.recognition.inputs import WHOLE_DWELL_INPUTS

SHARD_BYTES = 256 << 20
USUAL_LENGTH = 5.0  # metres, where a data set does not say


class LabelledSet:
    """The first shard holds the validation shapes. Echoes of test shapes are in none.

    Args:
        frames, subcarriers: the dwell to train for. By default, the data set's.
    """

    def __init__(
        self,
        data: DataSet,
        inputs: Sequence[str],
        frames: int | None = None,
        subcarriers: int | None = None,
    ) -> None:
        self._data, self._inputs = data, inputs
        self._is_focused = inputs[0] not in WHOLE_DWELL_INPUTS
        parts = data.split()
        assert data.labels is not None
        if data.kept == "images":  # which cannot be classified, so a test needs another set
            parts[parts == TEST] = TRAINING
        if self._is_focused:  # its detector, not its network, answers `unknown`
            parts[data.labels == UNKNOWN] = -1
        self.labels = sorted(set(data.labels[parts >= 0].tolist()))
        if len(self.labels) < 2:
            raise InputError(f"{data.path} has fewer than two labels to tell apart")
        for label in self.labels:
            if label not in data.labels[parts == VALIDATION]:
                raise InputError(
                    f"{data.path} has one shape of '{label}'; training holds shapes back, so it "
                    "needs two or more of each label"
                )
        if data.kept == "images" and (frames or subcarriers or not self._is_focused):
            raise InputError(f"{data.path} keeps only the images of the default classifier")
        frames = frames or data.dwell.shape[0]
        self._tones = data.dwell.chosen_tones(frames, subcarriers or data.dwell.shape[1])
        self.dwell = data.dwell.part(frames, self._tones)

        rng = np.random.default_rng(0)
        training, validation = (
            rng.permutation(np.flatnonzero(parts == part)) for part in (TRAINING, VALIDATION)
        )
        most = max(1, SHARD_BYTES // self._sample_bytes())
        self._samples = [validation[:most], *np.array_split(training, -(-len(training) // most))]
        self.shards = len(self._samples)
        identity = (
            data.fingerprint
            or hashlib.sha256(
                data.row("cues" if data.kept == "images" else "echoes", 0).tobytes()
                + data.labels.tobytes()
            ).hexdigest()
        )
        self.description = (
            f"{len(training):,} echoes of {len(set(data.shape_ids[training])):,} shapes, "
            f"from the data set {identity[:12]}."
        )

    def contract(self, inputs: Sequence[str]) -> Contract:
        lengths, labels = self._data.column("lengths"), self._data.labels
        longest = [
            USUAL_LENGTH if lengths is None else np.nan_to_num(lengths[labels == label]).max()
            for label in self.labels
        ]
        return contract_for(self.dwell, inputs, self.labels, longest)

    def shard(self, seed: int, index: int) -> Values:
        """Records of a label and the inputs."""
        assert self._data.labels is not None
        records = []
        for sample in self._samples[index]:
            label = np.uint16(self.labels.index(self._data.labels[sample]))
            views = (
                self._portraits(sample, seed) if self._is_focused else self._whole_dwells(sample)
            )
            for view in views:
                fields = {"label": np.array(label), **view}
                layout = [(name, values.dtype, values.shape) for name, values in fields.items()]
                records.append(np.array([tuple(fields.values())], layout))
        if not records:
            raise InputError(f"{self._data.path} holds no echo that stands above its noise")
        return np.concatenate(records)

    def _portraits(self, sample: int, seed: int) -> Iterator[dict[str, Values]]:
        """Those that found the object."""
        if self._data.kept == "images":
            rows = {name: self._data.row(name, sample) for name in INPUTS}
        else:
            from nfisac.recognition.data.views import views  # which needs the kernels

            rng = np.random.default_rng([seed, sample])
            rows = views(
                self._data.echoes(sample), self._data.dwell, rng, most=self.dwell.shape[:2]
            )
        for view in np.flatnonzero(np.isfinite(rows["cues"]).all(axis=1)):
            yield {name: values[view] for name, values in rows.items()}

    def _whole_dwells(self, sample: int) -> Iterator[dict[str, Values]]:
        echoes = self._data.echoes(sample, self.dwell.shape[0])
        for tones in self._tone_sets():
            yield {
                name: WHOLE_DWELL_INPUTS[name](echoes[:, tones]).astype(np.float16)
                for name in self._inputs
            }

    def _tone_sets(self) -> Values:
        """A network for one subcarrier learns from each in turn."""
        return np.c_[: self._data.dwell.shape[1]] if len(self._tones) == 1 else self._tones[None]

    def _sample_bytes(self) -> int:
        if self._is_focused:
            return VIEWS_BYTES
        return 4 * int(np.prod(self.dwell.shape)) * len(self._tone_sets())
