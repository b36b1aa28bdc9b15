"""Table II and Figures 3 to 6 of the STF paper, from networks trained here on generated shapes."""

import math
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from nfisac.aliases import Complex, Integers, Values
from nfisac.errors import InputError
from nfisac.learning import curve
from nfisac.learning.job import Job
from nfisac.learning.recipes import RECIPES
from nfisac.progress import Bars
from nfisac.recognition.baselines import EchoWidth, fft_svm, pooled
from nfisac.recognition.classifier import Classifier
from nfisac.recognition.data.recipe import Recipe, Shapes
from nfisac.recognition.data.store import TEST, TRAINING, DataSet
from nfisac.recognition.inputs import WHOLE_DWELL_INPUTS
from nfisac.recognition.scores import accuracy_interval, balanced_accuracy
from nfisac.recognition.training_set import LabelledSet

LABELS = ["car", "motorcycle"]  # recall and F1 are the first one's
NETWORKS = {"STF": "stf", "STF w/o TF": "stf-no-transformer", "FFT-CNN": "fft-cnn"}
SVM, WIDTH, SAME_DATA, SHIPPED = "FFT-SVM", "Echo width", "Focus, same data", "Focus, shipped"
SEED = 77002
WIDTH_SAMPLES = 1000  # are plenty for its nine weights

Budget = tuple[int, int]


@dataclass(frozen=True)
class Score:
    """`minutes` is the training, and `low` and `high` bound the balanced accuracy."""

    method: str
    frames: int
    subcarriers: int
    accuracy: float
    low: float
    high: float
    recall: float
    f1: float
    minutes: float


@dataclass(frozen=True)
class Findings:
    """`curves` holds the rows of the STF's learning curve at each budget."""

    scores: list[Score]
    curves: dict[Budget, list[dict[str, float]]]
    training_samples: int
    test_samples: int


def paper_recipe(samples: int, size: int) -> Recipe:
    """Two poses of each shape, with so many frames and subcarriers."""
    shapes = tuple(Shapes(generate=label, count=samples // 4) for label in LABELS)
    return Recipe(shapes=shapes, samples=samples, frames=size, subcarriers=size, seed=SEED)


class Reproduction:
    """Jobs in `folder` are resumed, so only what is missing is trained.

    Each network's training ends after so many `seconds` or `epochs`, whichever come first.
    """

    def __init__(
        self, data: DataSet, folder: Path, seconds: float, epochs: float, bars: Bars
    ) -> None:
        parts = data.split()
        assert data.labels is not None
        self._training, self._test = (np.flatnonzero(parts == part) for part in (TRAINING, TEST))
        if any(
            np.unique(each).tolist() != LABELS for each in (data.labels, data.labels[self._test])
        ):
            raise InputError(
                f"{data.path} must hold cars and motorcycles alone, three or more of each"
            )
        self._data, self._labels, self._folder, self._bars = data, data.labels, folder, bars
        self._seconds, self._samples = seconds, epochs * len(self._training)

    def run(self, sizes: Sequence[int]) -> Findings:
        """At every budget of these numbers of frames and of subcarriers."""
        budgets = [(frames, tones) for frames in sizes for tones in sizes]
        self._data.dwell.chosen_tones(*budgets[-1])
        own = Job("focus", LabelledSet(self._data, RECIPES["focus"].inputs), self._folder / "focus")
        self._fit(own, "the focusing network")
        own.publish()
        scores = [score for budget in budgets for score in self._compare(budget, own)]
        curves = {each: curve.read(self._place("stf", each) / "curve.csv") for each in budgets}
        return Findings(scores, curves, len(self._training), len(self._test))

    def _place(self, name: str, budget: Budget) -> Path:
        return self._folder / "{}-{}x{}".format(name, *budget)

    def _fit(self, job: Job, what: str) -> None:
        with self._bars(f"Training {what}", 1) as advance:
            job.prepare()
            job.fit(
                replace(job.recipe.schedule, seconds=self._seconds, samples=self._samples), advance
            )

    def _compare(self, budget: Budget, own: Job) -> list[Score]:
        prepared = LabelledSet(self._data, tuple(WHOLE_DWELL_INPUTS), *budget)
        shared = self._place("shards", budget)
        jobs = {
            label: Job(name, prepared, self._place(name, budget), shard_folder=shared)
            for label, name in NETWORKS.items()
        }
        for label, job in jobs.items():
            self._fit(job, f"{label} at {budget}")
        shards = (np.load(path, mmap_mode="r") for path in jobs["STF"].shards[1:])
        columns = [(shard["spectrum"].copy(), shard["label"].copy()) for shard in shards]
        spectra, labels = map(np.concatenate, zip(*columns, strict=True))
        svm = fft_svm(spectra, labels)
        shutil.rmtree(shared)

        tones = self._data.dwell.chosen_tones(*budget)
        width, few = EchoWidth(prepared.dwell), self._training[:WIDTH_SAMPLES]
        features = [width.features(self._echoes(sample, budget[0], tones)) for sample in few]
        width.model.fit(features, self._labels[few])
        focused = {
            SAME_DATA: Classifier(prepared.dwell, own.model),
            SHIPPED: Classifier(prepared.dwell),
        }

        answers: dict[str, list[str]] = defaultdict(list)
        with self._bars(f"Testing at {budget}", len(self._test)) as advance, torch.no_grad():
            for sample in self._test:
                echoes = self._echoes(sample, budget[0], tones)
                inputs = {name: read(echoes)[None] for name, read in WHOLE_DWELL_INPUTS.items()}
                for label, job in jobs.items():
                    logits = job.network(torch.from_numpy(inputs[job.recipe.inputs[0]]))
                    answers[label].append(LABELS[logits.argmax()])
                answers[SVM].append(LABELS[svm.predict(pooled(inputs["spectrum"]))[0]])
                answers[WIDTH].append(width.model.predict([width.features(echoes)])[0])
                for label, classifier in focused.items():
                    probabilities = classifier.classify(echoes).probabilities
                    answers[label].append(max(LABELS, key=probabilities.__getitem__))
                advance(1)
        minutes = {
            label: job.progress.seconds / 60 for label, job in {**jobs, SAME_DATA: own}.items()
        }
        return [
            self._score(method, budget, np.array(given), minutes.get(method, math.nan))
            for method, given in answers.items()
        ]

    def _echoes(self, sample: int, frames: int, tones: Integers) -> Complex:
        return self._data.echoes(sample, frames)[:, tones]

    def _score(self, method: str, budget: Budget, answers: Values, minutes: float) -> Score:
        labels = self._labels[self._test]
        is_car, says_car = labels == LABELS[0], answers == LABELS[0]
        hits = np.sum(is_car & says_car)
        return Score(
            method,
            *budget,
            balanced_accuracy(labels, answers),
            *accuracy_interval(labels, answers, self._data.shape_ids[self._test]),
            recall=hits / is_car.sum(),
            f1=2 * hits / (is_car.sum() + says_car.sum()),
            minutes=minutes,
        )
