"""Compiling a scene into the world that the C++ kernels render."""

import math

import numpy as np

from nfisac import _kernels
from nfisac.scene import Scene
from nfisac.scene.bodies import Reflector
from nfisac.scene.meshes import MeshTarget


def friis_gain(wavelength: float) -> float:
    """A line of sight of length d has this amplitude over d."""
    return wavelength / (4 * math.pi)


def bistatic_gain(wavelength: float, rcs: float) -> float:
    """A path that reflects once, with legs d₁ and d₂, has this amplitude over d₁d₂."""
    return wavelength * math.sqrt(rcs) / (4 * math.pi) ** 1.5


def uplink_world(scene: Scene, scale: float, users: int) -> _kernels.World:
    """From the first so many users to the receive array."""
    hubs = {name: (index, body) for index, (name, body) in enumerate(scene.bodies.items())}
    paths = []
    for index, user in enumerate(scene.users[:users]):
        if user.line_of_sight:
            paths.append(_kernels.Path(index, index, index, scale * friis_gain(scene.wavelength)))
        for hub, reflector in (hubs[name] for name in user.via):
            assert isinstance(reflector, Reflector | MeshTarget)
            gain = scale * bistatic_gain(scene.wavelength, reflector.rcs)
            paths.append(_kernels.Path(index, index, hub, gain))
    no_antennas = np.empty((0, 3))
    return _kernels.World(
        scene.carrier, users, scene.rx_antennas, no_antennas, _bodies(scene), paths
    )


def echo_world(
    scene: Scene, scale: float, meshes: _kernels.TappedEchoes | None = None
) -> _kernels.World:
    """From the transmit array, by way of point targets and any `meshes`, to the receive array."""
    bodies, transmitters = _bodies(scene), scene.tx_antennas
    source = None
    if len(transmitters) == 1:  # a point source needs no gathering, so it is faster
        source = len(bodies)
        bodies.append(_kernels.Body("", transmitters[0], np.zeros(3)))
    hubs = dict(enumerate(scene.targets, start=len(scene.users)))
    mesh_hubs = [hub for hub, target in hubs.items() if meshes and isinstance(target, MeshTarget)]
    paths = [
        _kernels.Path(source, 0, hub, scale * bistatic_gain(scene.wavelength, target.rcs))
        for hub, target in hubs.items()
        if isinstance(target, Reflector)
    ]
    return _kernels.World(
        scene.carrier,
        len(transmitters),
        scene.rx_antennas,
        transmitters,
        bodies,
        paths,
        meshes,
        mesh_hubs,
    )


def timeline(scene: Scene, burst_start: float | None = None) -> _kernels.Timeline:
    """Continuous symbols, or else only the burst that starts so far into each frame."""
    waveform = scene.waveform
    bursts = () if burst_start is None else (waveform.symbols, scene.frame_period, burst_start)
    return _kernels.Timeline(
        waveform.subcarriers, waveform.spacing, waveform.cyclic_prefix, *bursts
    )


def _bodies(scene: Scene) -> list[_kernels.Body]:
    return [
        _kernels.Body(name, body.position, body.velocity) for name, body in scene.bodies.items()
    ]
