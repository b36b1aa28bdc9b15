"""A scene's noiseless channels and echoes at the start of each frame."""

from collections.abc import Callable

import numpy as np

from nfisac import _kernels
from nfisac.aliases import Complex
from nfisac.errors import InputError
from nfisac.estimation.channel_set import ChannelSet
from nfisac.propagation import world
from nfisac.scene import Scene

LARGEST_BYTES = 16 << 30


def take_snapshots(
    scene: Scene, frames: int, advance: Callable[[int], None] = lambda frames: None
) -> tuple[ChannelSet, Complex]:
    """On every subcarrier, at physical amplitude. `advance` is told of frames as they finish.

    Returns:
        The users' channels, frame by frame with the users in order, and the echoes
        [frames, subcarriers, receive antennas, transmit antennas]. Either may be empty.
    """
    users, transmitters = len(scene.users), len(scene.tx_antennas)
    shape = (scene.waveform.subcarriers, len(scene.rx_antennas))
    _check_size(frames * shape[0] * shape[1] * (users + transmitters * bool(scene.targets)))
    channels = np.empty((frames, users, *shape), np.complex64)
    echoes = np.empty((frames if scene.targets else 0, *shape, transmitters), np.complex64)

    destinations = []
    if scene.users:
        destinations.append((world.uplink_world(scene, 1.0, users), np.moveaxis(channels, 1, 3)))
    if scene.targets:
        destinations.append((world.echo_world(scene, 1.0), echoes))
    timeline = world.timeline(scene, burst_start=0.0)
    media = [
        (_kernels.Propagator(compiled, timeline, _kernels.Domain.frequency, 0, 0), responses)
        for compiled, responses in destinations
    ]
    for frame in range(frames):
        for medium, responses in media:
            first_item = frame * scene.waveform.symbols * shape[0]
            responses[frame] = medium.response(first_item, shape[0], 0)
        advance(1)

    times = np.arange(frames) * scene.frame_period
    positions = np.array([user.at(times) for user in scene.users]).reshape(users, frames, 3)
    channel_set = ChannelSet(
        channels.reshape(-1, *shape),
        scene.frequencies,
        scene.rx_antennas,
        positions.swapaxes(0, 1).reshape(-1, 3),
    )
    return channel_set, echoes


def _check_size(values: int) -> None:
    if not values:
        raise InputError("the scene has no users and no targets, so there is nothing to simulate")
    if (size := values * np.complex64().itemsize) > LARGEST_BYTES:
        raise InputError(
            f"that would take {size / 2**30:.0f} GiB, and the limit is {LARGEST_BYTES >> 30}; "
            "use fewer frames, subcarriers or antennas"
        )
