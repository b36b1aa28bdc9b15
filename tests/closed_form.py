"""Propagation written straight from the equations in float64, sharing no code with the product."""

import numpy as np

C = 299_792_458.0


def _at(body, times):
    return np.array(body.position) + np.multiply.outer(times, body.velocity)


def _distances(points, antennas):
    return np.linalg.norm(points[:, None] - antennas, axis=-1)


def channel_paths(scene, times):
    """Each path's input, amplitudes [n, antennas] and delays [n, antennas]."""
    wavelength = C / scene.carrier
    reflectors = {body.name: body for body in scene.targets + scene.scatterers}
    for index, user in enumerate(scene.users):
        if user.line_of_sight:
            length = _distances(_at(user, times), scene.rx_antennas)
            yield index, wavelength / (4 * np.pi * length), length / C
        for name in user.via:
            hub = _at(reflectors[name], times)
            first = np.linalg.norm(hub - _at(user, times), axis=1)[:, None]
            yield index, *_bounce(scene, reflectors[name], first, hub)


def echo_paths(scene, times):
    for target in scene.targets:
        hub = _at(target, times)
        for index, first in enumerate(_distances(hub, scene.tx_antennas).T):
            yield index, *_bounce(scene, target, first[:, None], hub)


def _bounce(scene, reflector, first, hub):
    second = _distances(hub, scene.rx_antennas)
    rcs = 10 ** (reflector.rcs_dbsm / 10)
    power = (C / scene.carrier) ** 2 * rcs / ((4 * np.pi) ** 3 * first**2 * second**2)
    return np.sqrt(power), (first + second) / C


def response(paths, scene, inputs, times, frequencies):
    """[n, antennas, inputs]"""
    total = np.zeros((len(times), len(scene.rx_antennas), inputs), complex)
    for index, amplitude, delay in paths(scene, times):
        total[..., index] += amplitude * np.exp(-2j * np.pi * frequencies[:, None] * delay)
    return total


def tone_grid(scene, items):
    """The time and frequency of frequency-domain items."""
    count, spacing = scene.waveform.subcarriers, scene.waveform.spacing
    times = items // count * (count + scene.waveform.cyclic_prefix) / (count * spacing)
    return times, scene.carrier + (items % count - count / 2) * spacing


def received(paths, scene, signal, times):
    """[n, antennas], for `signal(input, times)` at baseband."""
    return sum(
        amplitude
        * signal(index, times[:, None] - delay)
        * np.exp(-2j * np.pi * scene.carrier * delay)
        for index, amplitude, delay in paths(scene, times)
    )


def error_db(actual, expected):
    return 10 * np.log10(np.sum(abs(actual - expected) ** 2) / np.sum(abs(expected) ** 2) + 1e-30)
