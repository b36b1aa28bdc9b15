"""Noiseless channels on which estimators are compared: the paper's, a scene's or a user's."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.constants import speed_of_light

import nfisac
from nfisac.aliases import Real
from nfisac.errors import InputError
from nfisac.estimation.bounds import error_modes
from nfisac.estimation.channel_set import ChannelSet
from nfisac.estimation.point_channels import ANGLE_STD, RANGE_STD, draw_point_channels
from nfisac.power import powers_of
from nfisac.scene import Scene
from nfisac.scene.arrays import LinearArray

PAPER_WAVELENGTH = 0.01
PAPER_CARRIER = speed_of_light / PAPER_WAVELENGTH
PAPER_ANTENNAS = LinearArray(elements=256).antennas(PAPER_WAVELENGTH)
TEST_STREAM = 1 << 30  # no training shard has this index


@dataclass(frozen=True)
class Trials:
    """
    Attributes:
        powers: [N], against which each channel's SNR is set.
        error_modes: for the bound, where one is known.
    """

    title: str
    channel_set: ChannelSet
    powers: Real
    error_modes: Real | None = None


def paper_trials(samples: int, paths: int, overlap: int, seed: int) -> Trials:
    """With as many targets as paths. One seed gives the same channels at any overlap."""
    if overlap > paths:
        raise InputError(f"an overlap of {overlap} needs that many paths, and there are {paths}")
    rng, each = np.random.default_rng([seed, TEST_STREAM]), np.ones((samples, 1), int)
    drawn = draw_point_channels(
        rng, PAPER_ANTENNAS, PAPER_WAVELENGTH, paths * each, paths * each, overlap * each
    )
    channel_set = ChannelSet(
        drawn.channels[:, None],
        np.array([PAPER_CARRIER]),
        PAPER_ANTENNAS,
        target_positions=drawn.targets,
        target_angle_std=np.array(ANGLE_STD),
        target_range_std=np.array(RANGE_STD),
    )
    modes = error_modes(drawn, PAPER_ANTENNAS, PAPER_WAVELENGTH, overlap)
    return Trials(f"L = K = {paths}, X = {overlap}", channel_set, np.ones(samples), modes)


def stored_trials(title: str, channel_set: ChannelSet) -> Trials:
    """Each channel at its own power."""
    powers = np.array([powers_of(one).mean() for one in channel_set.channels])
    if not powers.all():
        raise InputError(f"{title}: channel {powers.argmin()} is zero, so it has no SNR")
    return Trials(title, channel_set, powers)


def scene_trials(title: str, scene: Scene, frames: int, seed: int) -> Trials:
    """Each user in each frame, on the used subcarriers, with the targets that the radar finds."""
    from nfisac.propagation.snapshots import take_snapshots

    if not scene.users:
        raise InputError(f"{title} has no users, so it has no channel")
    whole, _ = take_snapshots(scene, frames, with_echoes=False)
    used = scene.waveform.used
    channel_set = replace(
        whole, channels=whole.channels[:, used], frequencies=whole.frequencies[used]
    )
    if scene.targets:
        sensed = _sensed_targets(scene, frames, seed).repeat(len(scene.users), axis=0)
        channel_set = replace(channel_set, target_positions=sensed)
    return stored_trials(title, channel_set)


def _sensed_targets(scene: Scene, frames: int, seed: int) -> Real:
    from nfisac.sensing.probe import probe

    radar, echo, sent = (
        nfisac.Radar(scene),
        nfisac.Echo(scene, seed=seed, framed=True),
        probe(scene),
    )
    found = [
        radar.detect(echo.process(sent.reshape(-1, sent.shape[2])).reshape(*sent.shape[:2], -1))
        for _ in range(frames)
    ]
    positions = np.full((frames, max(map(len, found)), 3), np.nan)
    for row, detections in zip(positions, found, strict=True):
        row[: len(detections)] = np.reshape([one.position for one in detections], (-1, 3))
    return positions
