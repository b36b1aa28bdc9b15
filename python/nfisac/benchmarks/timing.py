"""Rates per CPU-second, which count every thread and leave out other programs."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from statistics import median

# Works without end, and yields how much it has done whenever that grows.
Job = Callable[[], Generator[int, None, None]]


def rates(jobs: Sequence[Job], seconds: float, rounds: int) -> list[float]:
    """Each job's median. They take turns, so that all meet the same state of the machine."""
    results = [[_rate(job, seconds) for job in jobs] for _ in range(rounds)]
    return [median(own) for own in zip(*results, strict=True)]


def _rate(job: Job, seconds: float) -> float:
    """From its first output on, which leaves out the cost of starting."""
    with closing(job()) as counts:
        first, start = next(counts), time.process_time()
        while True:
            done, spent = next(counts) - first, time.process_time() - start
            if spent >= seconds:
                return done / spent
