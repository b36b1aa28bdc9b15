"""The ONNX runner, and the shipped weights with their model cards."""

import os
from pathlib import Path

from nfisac.errors import ModelError


def shipped(name: str) -> Path:
    return Path(__file__).parent / f"{name}.onnx"


def job_folder(name: str) -> Path:
    """Where `nfisac train` works unless it is told otherwise."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "nfisac" / name


def trained(name: str) -> Path:
    """The user's own weights, for a network that ships with none."""
    path = job_folder(name) / f"{name}.onnx"
    if not path.exists():
        raise ModelError(f"{name} ships with no weights; make them with `nfisac train {name}`")
    return path
