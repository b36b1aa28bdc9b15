"""Running a model file in ONNX Runtime."""

import json
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime

from nfisac.aliases import Complex, Real
from nfisac.errors import ModelError
from nfisac.models.contract import METADATA_KEY, VERSION, Contract

BATCH = 16  # larger batches leave the cache, and are no faster


class Model:
    """An ONNX model whose contract says that it does `task`.

    Args:
        threads: for one batch; 0 uses every core. Inside a flowgraph the scheduler owns the rest.
    """

    def __init__(self, path: Path, task: str, threads: int = 1, batch: int = BATCH) -> None:
        self.path, self._batch = path, batch
        self._session = _open(path, threads)
        self.contract = _contract(path, self._session.get_modelmeta().custom_metadata_map)
        if self.contract.task != task:
            raise ModelError(f"{path} is a model for {self.contract.task}, not for {task}")
        self.shapes = {tensor.name: tensor.shape for tensor in self._session.get_inputs()}
        for name, shape in self.shapes.items():
            if not shape or isinstance(shape[0], int):
                raise ModelError(f"{path}: the input '{name}' needs a batch axis of any size")

    def __call__(self, **inputs: Real) -> Real:
        """The first output, for inputs that share their first axis."""
        count = len(next(iter(inputs.values())))
        parts = [
            self._run(
                {name: values[first : first + self._batch] for name, values in inputs.items()}
            )
            for first in range(0, count, self._batch)
        ]
        return np.concatenate(parts)

    def _run(self, batch: dict[str, Real]) -> Real:
        try:
            return self._session.run(None, batch)[0]
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"{self.path} failed to run: {error}") from None


def as_pairs(values: Complex) -> Real:
    """Complex values as a model takes them."""
    return np.ascontiguousarray(values, np.complex64)[..., None].view(np.float32)


def _open(path: Path, threads: int) -> onnxruntime.InferenceSession:
    if not path.is_file():
        raise ModelError(f"there is no model file {path}")
    return _session(path.resolve(), path.stat().st_mtime_ns, threads)


@lru_cache(maxsize=8)
def _session(path: Path, modified: int, threads: int) -> onnxruntime.InferenceSession:
    """Shared, because each user of a link has an estimator."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # what it would log, it also raises
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:
        raise ModelError(f"{path} is not an ONNX model that can be run: {error}") from None


def _contract(path: Path, metadata: dict[str, str]) -> Contract:
    if METADATA_KEY not in metadata:
        raise ModelError(f"{path} has no '{METADATA_KEY}' metadata; see docs/formats.md")
    try:
        fields = json.loads(metadata[METADATA_KEY])
        if fields["version"] <= VERSION:
            return Contract.model_validate(fields)
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} has faulty '{METADATA_KEY}' metadata: {error}") from None
    raise ModelError(f"{path} has format version {fields['version']}, which needs a newer nfisac")
