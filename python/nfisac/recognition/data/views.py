"""Portraits of one sample through several smaller dwells, so that one network serves them all."""

from collections.abc import Callable, Iterator

import numpy as np

from nfisac.aliases import Complex, Values
from nfisac.recognition.dwell import Dwell
from nfisac.recognition.focus.finder import Finder
from nfisac.recognition.focus.layout import INPUTS, VIEWS
from nfisac.recognition.focus.portrait import Painter

SINGLE_VIEWS = 3


def views(
    echoes: Complex,
    dwell: Dwell,
    rng: np.random.Generator,
    *,
    most: tuple[int, int] | None = None,
    receive: Callable[[Complex], Complex] = lambda echoes: echoes,
) -> dict[str, Values]:
    """Each view finds the object for itself. One that finds none has NaN for cues.

    Args:
        most: the frames and subcarriers of the largest dwell.
        receive: adds a receiver's faults to the part that a view takes.
    """
    rows = {name: np.zeros(VIEWS, kind) for name, kind in INPUTS.items()}
    rows["cues"][:] = np.nan
    for view, (frames, tones) in enumerate(_dwells(dwell, most or dwell.shape[:2], rng)):
        part, received = dwell.part(frames, tones), receive(echoes[:frames, tones])
        finder = Finder(part)
        if sighting := next(finder.sightings(received), None):
            portrait = Painter(part, finder).portrait(received, sighting)
            for name, values in portrait.inputs.items():
                rows[name][view] = values
    return rows


def _dwells(
    dwell: Dwell, most: tuple[int, int], rng: np.random.Generator
) -> Iterator[tuple[int, Values]]:
    """Some of one frame and one tone, from all over the band, and then larger ones."""
    total = dwell.shape[1]
    for tones in np.array_split(dwell.frequencies.argsort(), SINGLE_VIEWS):
        yield 1, rng.choice(tones if len(tones) else total, 1)
    for view in range(VIEWS - SINGLE_VIEWS):
        frames = most[0] if view == 0 else int(rng.integers(min(2, most[0]), most[0] + 1))
        # Evenly in their logarithm. With several frames, one tone is a new case too.
        count = min(most[1], round((1.2 * most[1]) ** rng.uniform(0.25 * (frames == 1), 1)))
        count = min(8, most[1]) if view == 0 else count
        is_planned = view == 0 or rng.random() < 0.3
        tones = dwell.chosen_tones(frames, count) if is_planned else rng.permutation(total)[:count]
        yield frames, np.sort(tones)
