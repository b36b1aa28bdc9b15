"""Writing files so that a failure never damages an earlier one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nfisac.errors import InputError


def check_destination(path: Path, sources: Iterable[Path | None] = ()) -> None:
    """Before long work: refuse a path that cannot be written, or that is one of the inputs."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} cannot be written: it is a folder or a device")
    if path.exists() and any(s and s.exists() and path.samefile(s) for s in sources):
        raise InputError(f"{path} is also an input, and would be overwritten")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"{path} cannot be written: {folder} is not a writable folder")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft beside `path`, which takes its place only if the body succeeds."""
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft{os.getpid()}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
