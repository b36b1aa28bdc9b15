"""A scene's noiseless channels and echoes at the start of each frame."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from nfisac import _kernels
from nfisac.aliases import Complex
from nfisac.errors import InputError
from nfisac.estimation.channel_set import ChannelSet
from nfisac.propagation import world
from nfisac.scene import Scene

LARGEST_BYTES = 16 << 30


def take_snapshots(
    scene: Scene,
    frames: int,
    advance: Callable[[int], None] = lambda frames: None,
    *,
    with_echoes: bool = True,
) -> tuple[ChannelSet, Complex]:
    """On every subcarrier, at physical amplitude. `advance` is told of frames as they finish.

    Returns:
        The users' channels, frame by frame with the users in order, and the echoes
        [frames, subcarriers, receive antennas, transmit antennas]. Either may be empty.
    """
    targets = scene.targets if with_echoes else ()
    users, transmitters = len(scene.users), len(scene.tx_antennas)
    shape = (scene.waveform.subcarriers, len(scene.rx_antennas))
    _check_size(frames * shape[0] * shape[1] * (users + transmitters * bool(targets)))
    channels = np.empty((frames, users, *shape), np.complex64)
    echoes = np.zeros((frames if targets else 0, *shape, transmitters), np.complex64)
    times = np.arange(frames) * scene.frame_period

    uplinks = _responses(scene, world.uplink_world(scene, 1.0, users)) if users else None
    reflections = []
    if len(targets) > len(scene.mesh_targets):
        reflections.append(_responses(scene, world.echo_world(scene, 1.0)))
    if targets and scene.mesh_targets:
        from nfisac.propagation import meshes

        reflections.append(meshes.snapshots(scene, times))
    for frame in range(frames):
        if uplinks:
            channels[frame] = np.moveaxis(next(uplinks), 2, 0)
        for reflection in reflections:
            echoes[frame] += next(reflection)
        advance(1)

    positions = np.array([user.at(times) for user in scene.users]).reshape(users, frames, 3)
    channel_set = ChannelSet(
        channels.reshape(-1, *shape),
        scene.frequencies,
        scene.rx_antennas,
        positions.swapaxes(0, 1).reshape(-1, 3),
    )
    return channel_set, echoes


def _responses(scene: Scene, compiled: _kernels.World) -> Iterator[Complex]:
    """[subcarriers, antennas, inputs] at the start of each frame."""
    timeline, waveform = world.timeline(scene, burst_start=0.0), scene.waveform
    medium = _kernels.Propagator(compiled, timeline, _kernels.Domain.frequency, 0, 0)
    for first_item in count(step=waveform.symbols * waveform.subcarriers):
        yield medium.response(first_item, waveform.subcarriers, 0)


def _check_size(values: int) -> None:
    if not values:
        raise InputError("the scene has no users and no targets, so there is nothing to simulate")
    if (size := values * np.complex64().itemsize) > LARGEST_BYTES:
        raise InputError(
            f"that would take {size / 2**30:.0f} GiB, and the limit is {LARGEST_BYTES >> 30}; "
            "use fewer frames, subcarriers or antennas"
        )
