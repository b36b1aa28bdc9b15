"""Scenes and signals that the tests share."""

import numpy as np

import nfisac

STREET = {
    "carrier": 30e9,
    "station": {"rx": {"type": "ula", "elements": 256}},
    "targets": [{"name": "van", "position": [30, -4, 0], "velocity": [-8, 0, 0], "rcs_dbsm": 10}],
    "scatterers": [{"name": "pole", "position": [12, 9, 0], "rcs_dbsm": 5}],
    "users": [{"position": [20, 5, 0], "velocity": [0, 1, 0], "via": ["van", "pole"]}],
}
NOISY = {"snr_db": 10, "echo_snr_db": 0}
SMALL_WAVEFORM = {"subcarriers": 128, "spacing": 480e3, "cyclic_prefix": 48, "symbols": 8}


def street(**changes):
    return nfisac.Scene(**STREET | changes)


def ula(elements, **others):
    return {"type": "ula", "elements": elements, **others}


def small_street(**changes):
    return street(**{"waveform": SMALL_WAVEFORM, "station": {"rx": ula(32)}} | changes)


def polar(distance, angle_deg):
    angle = np.radians(angle_deg)
    return [distance * np.cos(angle), distance * np.sin(angle), 0.0]


def gaussian(*shape, seed=0):
    values = np.random.default_rng(seed).normal(size=(*shape, 2)) @ [1, 1j]
    return (values / np.sqrt(2)).astype(np.complex64)


STREET_FILE = """\
version: 1
carrier: 30e9
waveform: {subcarriers: 1024, spacing: 120e3, cyclic_prefix: 72, symbols: 14}
link: {modulation: 16qam, code: convolutional, pilot_symbols: 1}
station:
  rx: {type: ula, elements: 256}
  tx: {type: ula, elements: 1}
snr_db: 10
echo_snr_db: 0
targets:
  - {name: van, position: [30, -4, 0], velocity: [-8, 0, 0], rcs_dbsm: 10}
scatterers:
  - {name: pole, position: [12, 9, 0], rcs_dbsm: 5}
users:
  - {position: [20, 5, 0], velocity: [0, 1, 0], line_of_sight: true, via: [van, pole]}
"""
