"""The channel set: channels with the geometry that they belong to, in a .npz or .mat file."""

import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io

from nfisac.aliases import Complex, Real, Values
from nfisac.errors import InputError
from nfisac.estimation.estimator import Observations
from nfisac.files import replacing

VERSION = 1


@dataclass(frozen=True)
class ChannelSet:
    """N channels on F subcarriers and M antennas. docs/formats.md describes each key."""

    channels: Complex
    frequencies: Real
    antenna_positions: Real
    positions: Real | None = None
    noise_variance: Real | None = None
    target_positions: Real | None = None
    target_angle_std: Real | None = None
    target_range_std: Real | None = None

    @property
    def carrier(self) -> float:
        return float(np.mean(self.frequencies))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "ChannelSet":
        try:
            return cls(**_checked(_read(Path(path))))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def save(self, path: str | os.PathLike[str], **extras: Any) -> None:
        """As MATLAB's format if the name ends in .mat, and otherwise as NumPy's."""
        present = {key: value for key, value in vars(self).items() if value is not None}
        contents = {"version": VERSION, **present, **extras}
        with replacing(Path(path)) as draft, draft.open("wb") as file:
            if _is_matlab(draft):
                scipy.io.savemat(file, contents)
            else:
                np.savez(file, **contents)

    @property
    def observations(self) -> Observations:
        variances = self.noise_variance
        return Observations(
            self.channels,
            None if variances is None else np.broadcast_to(variances, len(self.channels)),
            self.target_positions,
            None if self.target_angle_std is None else float(self.target_angle_std),
            None if self.target_range_std is None else float(self.target_range_std),
        )


def _is_matlab(path: Path) -> bool:
    return path.suffix.lower() == ".mat"


def _read(path: Path) -> dict[str, Values]:
    keys = ["version", *(field.name for field in fields(ChannelSet))]
    try:
        with path.open("rb") as file:
            if _is_matlab(path):
                stored = scipy.io.loadmat(file, variable_names=keys)
            else:
                stored = np.lib.npyio.NpzFile(file, allow_pickle=False)  # type: ignore[arg-type]
            return {key: np.asarray(stored[key]) for key in keys if key in stored}
    except NotImplementedError:
        raise InputError("MATLAB's v7.3 format cannot be read; save it with -v7") from None
    except OSError as error:
        raise InputError(error.strerror or "the file is cut short") from None
    except MemoryError:
        raise
    except Exception as error:  # a damaged file can raise almost anything in either reader
        raise InputError(f"not a .npz or .mat file of numeric arrays: {error}") from None


def _checked(stored: dict[str, Values]) -> dict[str, Values]:
    for key in "channels", "frequencies", "antenna_positions":
        if key not in stored or not stored[key].size:
            raise InputError(f"'{key}' is missing or empty")
    for key, values in stored.items():
        if values.dtype.kind not in ("iufc" if key == "channels" else "iuf"):
            raise InputError(f"'{key}' must hold real numbers, not {values.dtype}")
        if not np.isfinite(values).all() and (key != "target_positions" or np.isinf(values).any()):
            raise InputError(f"'{key}' has values that are NaN or infinite")
    if np.any((version := stored.pop("version", VERSION)) != VERSION):
        raise InputError(f"this nfisac reads version {VERSION}, not version {np.squeeze(version)}")
    if (stored["frequencies"] <= 0).any():
        raise InputError("'frequencies' must be positive")
    for key in "noise_variance", "target_angle_std", "target_range_std":
        if np.any(stored.get(key, 0) < 0):
            raise InputError(f"'{key}' must be zero or positive, not negative")

    subcarriers = stored["frequencies"].size
    antennas = max(1, stored["antenna_positions"].size // 3)
    count = max(1, stored["channels"].size // (subcarriers * antennas))
    targets = np.size(stored.get("target_positions", ())) // (3 * count)
    shapes = {
        "frequencies": {"F": subcarriers},
        "antenna_positions": {"M": antennas, "xyz": 3},
        "channels": {"N": count, "F": subcarriers, "M": antennas},
        "positions": {"N": count, "xyz": 3},
        "noise_variance": {"N": count} if np.size(stored.get("noise_variance", 0)) > 1 else {},
        "target_positions": {"N": count, "K": targets, "xyz": 3},
        "target_angle_std": {},
        "target_range_std": {},
    }
    return {key: _shaped(key, stored[key], axes) for key, axes in shapes.items() if key in stored}


def _shaped(key: str, values: Values, axes: dict[str, int]) -> Values:
    """MATLAB adds and drops axes of length one, so those are not compared."""
    shape = tuple(axes.values())
    if [n for n in values.shape if n != 1] != [n for n in shape if n != 1]:
        wanted = ", ".join(f"{name}={length}" for name, length in axes.items())
        raise InputError(f"'{key}' has the shape {list(values.shape)}, and needs [{wanted}]")
    kind = np.result_type(values, np.complex64) if key == "channels" else float
    return values.reshape(shape).astype(kind, copy=False)
