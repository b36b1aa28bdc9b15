"""Refusing a problem that would not fit."""

from contextlib import suppress
from pathlib import Path

import psutil

from nfisac.errors import TooLargeError

CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
ALWAYS_FITS = 64 << 20


def available_bytes() -> float:
    """What the machine has free, within any limits on this process and its container."""
    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    if psutil.LINUX and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(limit - used.vms)
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            room.append(int(Path(path).read_text()) - used.rss)
    return min(room)


def require(size: float, problem: str, remedy: str) -> None:
    if size > ALWAYS_FITS and size > (available := available_bytes()):
        raise TooLargeError(
            f"{problem} needs {size / 1e9:,.1f} GB, and {available / 1e9:,.1f} GB are free; "
            f"{remedy}"
        )
