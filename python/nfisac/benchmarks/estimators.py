"""The estimators' speed on the CAT-CENet paper's case: three paths, one sensed, at 10 dB."""

from collections.abc import Generator
from itertools import count

import numpy as np
from gnuradio import blocks, gr

import nfisac.blocks
from nfisac.benchmarks.flowgraphs import counted
from nfisac.benchmarks.timing import Job
from nfisac.blocks.sensing import TARGET_SLOTS
from nfisac.estimation.batches import VALUES_PER_STEP
from nfisac.estimation.estimator import Observations
from nfisac.experiments.trials import PAPER_ANTENNAS, PAPER_CARRIER, paper_trials

SAMPLES = 4096
NOISE_VARIANCE = 0.1


def estimator_jobs() -> dict[str, Job]:
    clean = paper_trials(SAMPLES, paths=3, overlap=1, seed=0).channel_set
    noise = np.random.default_rng(0).normal(
        0, (NOISE_VARIANCE / 2) ** 0.5, (*clean.channels.shape, 2)
    )
    noisy = (clean.channels + noise @ [1, 1j]).astype(np.complex64)
    pilots = Observations(noisy, np.full(SAMPLES, NOISE_VARIANCE), clean.target_positions)
    return {
        "gridless": _in_python("gridless", pilots),
        "gridless, in its block": _in_a_flowgraph("gridless", pilots),
        "p-somp": _in_python("p-somp", pilots),
        "cat-cenet": _in_python("cat-cenet", pilots),
    }


def _in_python(method: str, pilots: Observations) -> Job:
    step = VALUES_PER_STEP // len(PAPER_ANTENNAS)

    def job() -> Generator[int, None, None]:
        estimator = nfisac.make_estimator(method, PAPER_ANTENNAS, PAPER_CARRIER)
        for done in count(0, step):
            estimator(pilots[done % SAMPLES : done % SAMPLES + step])
            yield done + step

    return job


def _in_a_flowgraph(method: str, pilots: Observations) -> Job:
    assert pilots.targets is not None
    antennas, slots = len(PAPER_ANTENNAS), np.full((SAMPLES, TARGET_SLOTS, 3), np.nan)
    slots[:, :3] = pilots.targets

    def job() -> Generator[int, None, None]:
        graph, sink = gr.top_block(), blocks.null_sink(antennas * gr.sizeof_gr_complex)
        estimator = nfisac.blocks.snapshot_estimator(
            PAPER_ANTENNAS, PAPER_CARRIER, method, NOISE_VARIANCE, sensing=True
        )
        graph.connect(
            blocks.vector_source_c(pilots.channels.ravel(), True, antennas), estimator, sink
        )
        graph.connect(blocks.vector_source_f(slots.ravel(), True, slots[0].size), (estimator, 1))
        yield from counted(graph, lambda: sink.nitems_read(0))

    return job
