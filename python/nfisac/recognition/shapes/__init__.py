"""Generated road users, as varied as the meshes that people draw."""

from collections.abc import Callable, Sequence

import numpy as np

from nfisac.errors import InputError, suggest
from nfisac.recognition.shapes.cars import car
from nfisac.recognition.shapes.cycles import bicycle, motorcycle
from nfisac.recognition.shapes.people import person
from nfisac.recognition.shapes.trucks import truck
from nfisac.recognition.shapes.workshop import Workshop
from nfisac.scattering.shape import Shape

BUILDERS: dict[str, Callable[[Workshop], None]] = {
    "car": car,
    "motorcycle": motorcycle,
    "truck": truck,
    "bicycle": bicycle,
    "person": person,
}


def generate(kind: str, seed: int | Sequence[int]) -> Shape:
    """A car, motorcycle, truck, bicycle or person."""
    if kind not in BUILDERS:
        raise InputError(f"there is no generator for '{kind}'; {suggest(kind, BUILDERS)}")
    shop = Workshop(np.random.default_rng(seed))
    BUILDERS[kind](shop)
    return shop.finish()
