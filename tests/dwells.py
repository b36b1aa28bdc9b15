"""Dwells for the recognition tests: point echoes in closed form, and small data sets."""

import numpy as np
from scipy.constants import speed_of_light

import nfisac
from nfisac.recognition.data.catalogue import Catalogue
from nfisac.recognition.data.recipe import PAPER_STATION, Recipe
from nfisac.recognition.data.samples import simulate


def recipe(*kinds, count=100, **keys):
    return Recipe(shapes=[{"generate": kind, "count": count} for kind in kinds or ["car"]], **keys)


def cross_scene(**keys):
    return nfisac.Scene(
        **{"carrier": 4.9e9, "station": PAPER_STATION, "frame_interval": 5e-4, **keys}
    )


def small_cross(elements=16):
    line = {"type": "ula", "elements": elements}
    return {"position": [0, 0, 2], "tx": line, "rx": {**line, "axis": "z"}}


def point_echoes(dwell, position, velocity=(0, 0, 0)):
    places = np.outer(dwell.times, velocity) + position
    back, out = (
        np.linalg.norm(places[:, None] - antennas, axis=2)
        for antennas in (dwell.rx_positions, dwell.tx_positions)
    )
    back, out = back[:, None, :, None], out[:, None, None, :]
    turns = dwell.frequencies[:, None, None] * (back + out) / speed_of_light
    return np.exp(-2j * np.pi * turns) / (back * out)


def with_noise(echoes, snr_db, seed=0):
    noise = np.random.default_rng(seed).normal(size=(*echoes.shape, 2)) @ [1, 1j] / 2**0.5
    return (echoes + abs(echoes).mean() * 10 ** (-snr_db / 20) * noise).astype(np.complex64)


def simulated(recipe):
    """A recipe's arrays, without a cluster."""
    catalogue, numbers = Catalogue(recipe), range(recipe.samples)
    entries = [catalogue.entries[index] for index in catalogue.shape_ids(numbers)]
    rows = simulate(recipe, numbers, [entry.source.build() for entry in entries])
    return rows | {"labels": np.array([entry.label for entry in entries])}
