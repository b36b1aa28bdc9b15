"""Making a data set on a Dask cluster.

Only the caller reads meshes and writes samples, so workers need no shared disk.
"""

import asyncio
import fcntl
import logging
import os
import shutil
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import dask
import numpy as np
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, LocalCluster
from distributed.comm import CommClosedError

from nfisac.errors import InputError, NfisacError
from nfisac.progress import Bars, no_bars
from nfisac.recognition.data.catalogue import Catalogue, File, Generated
from nfisac.recognition.data.recipe import Recipe
from nfisac.recognition.data.samples import simulate
from nfisac.recognition.data.store import DataSet, Writer
from nfisac.recognition.focus.layout import VIEWS_BYTES
from nfisac.scattering import Shape

TASK_BYTES, TASK_SAMPLES = 8 << 20, 16
# Samples are written in order, so this many keep the others busy behind a slow one.
TASKS_PER_WORKER = 8
MOST_BYTES_WAITING = 2 << 30
PATIENCE = 10  # seconds to reach a scheduler, and between looks at its workers
LONGEST_WITHOUT_WORKERS = 600
LOCAL_SETTINGS = {
    "distributed.worker.profile.enabled": False,
    # Dask's own setting hands every freed array back to the system, at a quarter of the time.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 256 << 20,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 32 << 20,
}


def make_dataset(
    recipe: Recipe,
    out: str | os.PathLike[str],
    *,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Bars = no_bars,
) -> DataSet:
    """Write the recipe's samples to a folder, or those that an earlier run left undone.

    Args:
        scheduler: the address of a Dask scheduler. By default it starts so many `workers` here,
            or else one for each core.
    """
    folder, catalogue = Path(out), Catalogue(recipe)
    with progress("Reading meshes", len(catalogue.files)) as advance:
        catalogue.check_files(advance)
    notes = {
        "recipe": recipe.model_dump(mode="json", exclude={"shapes"}),
        "shapes": [entry.name for entry in catalogue.entries],
    }
    folder.mkdir(parents=True, exist_ok=True)
    with _alone_in(folder), progress("Simulating", recipe.samples) as advance:
        writer = Writer(folder, catalogue.fingerprint(), recipe.samples, recipe.dwell, notes)
        advance(writer.done)
        if writer.done < recipe.samples:
            _require_disk(folder, (recipe.samples - writer.done) * _sample_bytes(recipe))
            with _cluster(scheduler, workers) as client:
                for rows in _in_order(client, recipe, catalogue, writer.done):
                    writer.append(rows)
                    advance(len(rows["labels"]))
    return DataSet(folder)


def _in_order(
    client: Client, recipe: Recipe, catalogue: Catalogue, first: int
) -> Iterator[dict[str, Any]]:
    @lru_cache(maxsize=TASK_SAMPLES)
    def to_send(shape_id: int) -> Shape | Generated:
        source = catalogue.entries[shape_id].source
        return source.build() if isinstance(source, File) else source

    size = _sample_bytes(recipe)
    step = int(np.clip(TASK_BYTES // size, 1, TASK_SAMPLES))
    labels = np.array([entry.label for entry in catalogue.entries])
    starts = deque(range(first, recipe.samples, step))
    pending: deque[tuple[range, Any]] = deque()
    while starts or pending:
        wanted = TASKS_PER_WORKER * sum(client.nthreads().values())
        while starts and len(pending) < max(1, min(wanted, MOST_BYTES_WAITING // (step * size))):
            numbers = range(starts[0], min(starts.popleft() + step, recipe.samples))
            shapes = tuple(map(to_send, catalogue.shape_ids(numbers)))
            pending.append((numbers, client.submit(_Task(recipe, numbers, shapes), pure=False)))
        numbers, future = pending.popleft()
        ids = catalogue.shape_ids(numbers)
        yield _result(client, future) | {"labels": labels[ids], "shape_ids": ids}


class _Task:
    """Opaque to Dask, which would otherwise search its arguments."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __call__(self) -> dict[str, Any]:
        return simulate(*self.arguments)


def _result(client: Client, future: Any) -> dict[str, Any]:
    idle = 0
    while idle < LONGEST_WITHOUT_WORKERS:
        try:
            return future.result(timeout=PATIENCE)
        except asyncio.TimeoutError:
            idle = 0 if client.nthreads() else idle + PATIENCE
            if idle == PATIENCE:
                logging.getLogger("nfisac").warning(
                    "nfisac: waiting for the scheduler to get a worker"
                )
        except KilledWorker:
            raise NfisacError("workers keep dying on one task; they may lack memory") from None
    raise NfisacError(f"the scheduler has had no worker for {idle} s; run this again to resume")


@contextmanager
def _cluster(scheduler: str | None, workers: int | None) -> Iterator[Client]:
    if scheduler:
        try:
            client = Client(scheduler, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from None
        try:
            with client:
                yield client
        except (CancelledError, CommClosedError, RuntimeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise NfisacError(
                f"the scheduler at {scheduler} failed: {cause}. Check that it runs, with nfisac "
                "installed, and run this again to resume"
            ) from None
        return
    with (
        dask.config.set(LOCAL_SETTINGS),
        LocalCluster(
            n_workers=workers or CPU_COUNT,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=None,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(handle)
        raise InputError(f"another run is writing to {folder}") from None
    try:
        yield
    finally:
        os.close(handle)


def _sample_bytes(recipe: Recipe) -> int:
    if recipe.keep == "images":
        return VIEWS_BYTES
    return 8 * int(np.prod(recipe.dwell.shape))


def _require_disk(folder: Path, size: int) -> None:
    if size > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"the samples would take {size / 1e9:.3g} GB, and {folder} has {free / 1e9:.3g} GB free"
        )
