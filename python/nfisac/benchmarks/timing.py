"""Rates per CPU-second, which count every thread and leave out other programs."""

import time
from collections.abc import Callable, Sequence
from statistics import median

# Sets up about so many antenna-samples of work. Only the result is timed, and says how many it did.
Job = Callable[[int], Callable[[], int]]

FIRST_SIZE = 1 << 20


def rates(jobs: Sequence[Job], seconds: float, rounds: int) -> list[float]:
    """Each job's median. They take turns, so that all meet the same state of the machine."""
    sizes = [_size_for(job, seconds) for job in jobs]
    results = [
        [_rate(job, size) for job, size in zip(jobs, sizes, strict=True)] for _ in range(rounds)
    ]
    return [median(own) for own in zip(*results, strict=True)]


def _rate(job: Job, size: int) -> float:
    work = job(size)
    start = time.process_time()
    return work() / (time.process_time() - start)


def _size_for(job: Job, seconds: float) -> int:
    """Finding it also warms the job up."""
    size = FIRST_SIZE
    while (enough := int(_rate(job, size) * seconds)) > 1.5 * size:
        size = min(enough, 8 * size)
    return enough
