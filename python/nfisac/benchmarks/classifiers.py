"""The classifier block's speed on a dwell of (8, 8), beside the STF network alone."""

import tempfile
from collections.abc import Generator
from itertools import count
from pathlib import Path

import numpy as np
from gnuradio import blocks, gr

import nfisac.blocks
from nfisac.benchmarks.flowgraphs import counted
from nfisac.benchmarks.timing import Job
from nfisac.learning.exporter import export_classifier
from nfisac.learning.networks.stf import Stf
from nfisac.models.contract import RECOGNITION
from nfisac.models.runner import Model
from nfisac.recognition.classifier import Classifier
from nfisac.recognition.data.catalogue import Generated
from nfisac.recognition.data.recipe import PAPER_STATION, Recipe, Shapes
from nfisac.recognition.data.samples import simulate
from nfisac.recognition.dwell import Dwell
from nfisac.recognition.inputs import WHOLE_DWELL_INPUTS
from nfisac.recognition.sounding import Sounding

DWELLS = 16  # cars and motorcycles in turn
SCENE = nfisac.Scene(carrier=4.9e9, station=PAPER_STATION, frame_interval=0.5e-3)


class _Sounded(Recipe):
    """On the very tones that the block expects."""

    @property
    def dwell(self) -> Dwell:
        return Sounding(SCENE).dwell


def classifier_jobs() -> dict[str, Job]:
    recipe = _Sounded(shapes=(Shapes(generate="car"),))
    shapes = [Generated(("car", "motorcycle")[n % 2], (n,)) for n in range(DWELLS)]
    echoes = simulate(recipe, range(DWELLS), shapes)["echoes"]
    inputs = np.stack([WHOLE_DWELL_INPUTS["echoes"](each) for each in echoes])
    stf = _untrained_stf(recipe.dwell)

    def in_python() -> Generator[int, None, None]:
        classifier = Classifier(recipe.dwell)
        for done in count():
            classifier.recognise(echoes[done % DWELLS])
            yield done + 1

    def in_its_block() -> Generator[int, None, None]:
        graph, classifier = gr.top_block(), nfisac.blocks.classifier(SCENE)
        graph.connect(
            blocks.vector_source_c(echoes.ravel(), True, echoes[0, 0, 0].size), classifier
        )
        yield from counted(graph, lambda: classifier.frames_done)

    def stf_alone() -> Generator[int, None, None]:
        for done in count():
            stf(echoes=inputs[done % DWELLS][None])
            yield done + 1

    return {"focus": in_python, "focus, in its block": in_its_block, "stf": stf_alone}


def _untrained_stf(dwell: Dwell) -> Model:
    """Its weights do not change its speed."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stf.onnx")
        export_classifier(Stf(dwell.shape[:2], labels=2), path, dwell, ["car", "motorcycle"])
        return Model(path, RECOGNITION)
