"""A data set on disk: a Zarr group. See docs/formats.md."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import zarr
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Integers, Values
from nfisac.errors import InputError
from nfisac.recognition.dwell import Dwell

VERSION = 1
CHUNK_BYTES = 1 << 16
AXES = ("times", "frequencies", "rx_positions", "tx_positions")
TRAINING, VALIDATION, TEST = range(3)
# Each label's shapes take these parts in turn. Three shapes are enough for all three.
TURNS = np.full(20, TRAINING)
TURNS[[1, 10]], TURNS[[2, 9, 16]] = VALIDATION, TEST


class DataSet:
    """Labelled echoes, read a sample at a time.

    Attributes:
        labels: of each sample, or None if it has none.
        shape_ids: of each sample. Without any, every sample is a shape of its own.
        kept: `echoes`, or `images` if it holds only what the default classifier reads.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        with _reading(self.path):
            self._group = group = _open(self.path)
            self._arrays: dict[str, Any] = {}
            self.kept = "images" if "cues" in group and "echoes" not in group else "echoes"
            self._samples = self._array("cues" if self.kept == "images" else "echoes")
            if (done := group.attrs.get("done", len(self))) < len(self):
                raise ValueError(
                    f"it has only {done:,} of its {len(self):,} samples; run `nfisac dataset` again"
                )
            self.fingerprint: str | None = group.attrs.get("fingerprint")
            # Zarr reads a lost chunk as zeros.
            if self.fingerprint and any(
                a.nchunks_initialized < a.nchunks for _, a in group.arrays()
            ):
                raise ValueError("some of its files are missing")
            self.dwell = self._dwell()
            self.labels = self._labels() if "labels" in group else None
            has_ids = "shape_ids" in group
            self.shape_ids: Integers = (
                self._column("shape_ids") if has_ids else np.arange(len(self))
            )

    def __len__(self) -> int:
        return self._samples.shape[0]

    def row(self, name: str, sample: int) -> Values:
        with _reading(self.path):
            if name not in self._arrays:
                self._arrays[name] = self._array(name)
            return self._arrays[name][sample]

    def column(self, name: str) -> Values | None:
        """One value for each sample, if it has them."""
        with _reading(self.path):
            return self._column(name) if name in self._group else None

    def echoes(self, sample: int, frames: int | None = None) -> Complex:
        """[frames, subcarriers, receive antennas, transmit antennas], or the first so many."""
        if self.kept != "echoes":
            raise InputError(f"{self.path} keeps only images for training, and no echoes")
        return self.row("echoes", sample)[:frames].astype(np.complex64, copy=False)

    def split(self) -> Integers:
        """TRAINING, VALIDATION or TEST for each sample, by its shape: 75, 10 and 15 in 100."""
        if self.labels is None:
            raise InputError(f"{self.path} has no `labels`")
        _, firsts, shapes = np.unique(self.shape_ids, return_index=True, return_inverse=True)
        parts = np.empty(len(firsts), int)
        for label in np.unique(self.labels):
            own = self.labels[firsts] == label
            parts[own] = np.resize(TURNS, own.sum())
        return parts[shapes]

    def _array(self, name: str) -> Any:
        if name not in self._group:
            raise ValueError(f"it has no array `{name}`")
        array = self._group[name]
        if not array.shape or not array.size:
            raise ValueError(f"`{name}` is empty, or a single value")
        return array

    def _column(self, name: str) -> Values:
        if (array := self._array(name)).shape != (len(self),):
            raise ValueError(f"`{name}` must have the shape ({len(self)},), not {array.shape}")
        return array[:]

    def _labels(self) -> Values:
        labels = self._column("labels")
        if labels.dtype.kind in "iu" and (names := self._group.attrs.get("label_names")):
            if not 0 <= labels.min() <= labels.max() < len(names):
                raise ValueError("a label's number is not in `label_names`")
            return np.array(names, str)[labels]
        return labels.astype(str)

    def _dwell(self) -> Dwell:
        if self.kept == "echoes" and (self._samples.ndim != 5 or self._samples.dtype.kind != "c"):
            raise ValueError("`echoes` must be complex, with the axes [N, frames, F, R, T]")
        if "times" not in self._group and self._samples.shape[1] == 1:
            axes = [np.zeros(1), *(self._array(name)[:] for name in AXES[1:])]
        else:
            axes = [self._array(name)[:] for name in AXES]
        sizes = self._samples.shape[1:] if self.kept == "echoes" else map(len, axes)
        for name, values, size in zip(AXES, axes, sizes, strict=True):
            shape = (size, 3) if name.endswith("positions") else (size,)
            if values.shape != shape or not np.isfinite(values).all():
                raise ValueError(f"`{name}` must be finite, with the shape {shape}")
        times, frequencies, rx, tx = (values.astype(float) for values in axes)
        if frequencies.min() < speed_of_light / 1e3:
            raise ValueError("`frequencies` must be absolute, in hertz")
        carrier = self._group.attrs.get("carrier", (frequencies.min() + frequencies.max()) / 2)
        return Dwell(times, frequencies, rx, tx, float(carrier))


class Writer:
    """Appends samples in order, and carries on a data set that has the same fingerprint."""

    def __init__(
        self, path: Path, fingerprint: str, samples: int, dwell: Dwell, notes: dict[str, Any]
    ) -> None:
        # A kill may leave the attributes alone, which are written first, or a draft of them.
        if any(not entry.name.startswith(".zattrs.") for entry in path.iterdir()):
            attributes = zarr.attrs.Attributes(zarr.DirectoryStore(path))
            if attributes.get("fingerprint") != fingerprint:
                raise InputError(
                    f"{path} holds other files, or the data of another recipe or other meshes; "
                    "name a new folder"
                )
        else:
            zarr.attrs.Attributes(zarr.DirectoryStore(path)).put(
                {
                    "version": VERSION,
                    "fingerprint": fingerprint,
                    "carrier": dwell.carrier,
                    "done": 0,
                }
            )
        self._group, self._samples = zarr.open_group(path, "a"), samples
        self._arrays: dict[str, Any] = {}
        self.done: int = self._group.attrs["done"]
        if not self.done:
            for name in AXES:
                self._group.array(name, getattr(dwell, name), overwrite=True)
            # Apart from the count, which is rewritten often.
            self._group.require_group("notes").attrs.put(notes)

    def append(self, rows: dict[str, Values]) -> None:
        for name, values in rows.items():
            if name not in self._arrays:
                self._arrays[name] = self._group.require_dataset(
                    name,
                    (self._samples, *values.shape[1:]),
                    values.dtype,
                    chunks=(
                        max(1, min(self._samples, CHUNK_BYTES // values[0].nbytes)),
                        *values.shape[1:],
                    ),
                    compressor=None,  # noise does not compress
                )
            self._arrays[name][self.done : self.done + len(values)] = values
        self.done += len(values)
        self._group.attrs["done"] = self.done


def _open(path: Path) -> Any:
    if not path.is_dir():
        raise ValueError("there is no such folder")
    if (path / "zarr.json").exists():
        raise ValueError("it is in Zarr's format 3; write it with zarr_format=2")
    if not (path / ".zgroup").exists():
        raise ValueError("it is not a Zarr group")
    # Zarr would unpickle an array whose description asks for that.
    for description in path.glob("*/.zarray"):
        layout = zarr.util.json_loads(description.read_bytes())
        codecs = [layout.get("compressor") or {}, *(layout.get("filters") or ())]
        if any(codec.get("id") == "pickle" for codec in codecs):
            raise ValueError(f"`{description.parent.name}` is pickled")
    group = zarr.open_group(path, "r")
    if (version := group.attrs.get("version", VERSION)) > VERSION:
        raise ValueError(f"it has format version {version}, which needs a newer nfisac")
    return group


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{path} cannot be read as a data set: {error}") from None
