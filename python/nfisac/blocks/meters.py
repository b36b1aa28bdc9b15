"""Observers that score a simulated run against its ground truth."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nfisac.aliases import Bytes, Complex
from nfisac.blocks.base import Observer
from nfisac.blocks.chains import Receiver, Transmitter
from nfisac.blocks.estimation import ChannelEstimator
from nfisac.blocks.recognition import ClassifierBlock
from nfisac.blocks.sensing import Detector
from nfisac.estimation.estimator import LeastSquares
from nfisac.link.truth import true_channels
from nfisac.power import powers_of
from nfisac.propagation.media import ECHO_REFERENCE_RANGE, Medium
from nfisac.results.outcome import Outcome, Picture, UserOutcome
from nfisac.scene import Scene

PICTURE_AZIMUTHS = np.arcsin(np.linspace(-1, 1, 1024))


def measure_bits(
    transmitter: Transmitter, receiver: Receiver, user: int, outcome: UserOutcome
) -> None:
    """Count one user's bit errors, before and after decoding."""
    blocks: deque[Bytes] = deque()
    codewords: deque[Bytes] = deque()
    demapper, deframer = receiver.demapper, receiver.deframers[user]

    def on_demapped(_: int, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        outcome.uncoded_ber += _error_rates(codewords, demapper.hard_bits(outputs[user]))
        outcome.constellation = demapper.symbols[user]

    def on_decoded(_: int, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        outcome.bits += inputs[0].size
        outcome.ber += _error_rates(blocks, inputs[0])
        outcome.bad_frames = deframer.bad_frames

    transmitter.framer.observers.append(lambda _, inputs, outputs: blocks.extend(outputs[user]))
    transmitter.mapper.observers.append(
        lambda _, inputs, outputs: codewords.extend(inputs[user].copy())
    )
    demapper.observers.append(on_demapped)
    deframer.observers.append(on_decoded)


def measure_estimates(
    scene: Scene, channel: Medium, estimator: ChannelEstimator, users: list[UserOutcome]
) -> None:
    """Score each frame's estimates, and least squares on the same pilots."""

    def observe(first_frame: int, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        frames, _, antennas = inputs[0].shape
        truth = true_channels(scene, channel, first_frame, frames)
        received = inputs[0].reshape(frames, scene.link.pilot_symbols, -1, antennas)
        least_squares = estimator.pilots.estimate(received, [LeastSquares()] * len(users)).channels
        for index, user in enumerate(users):
            user.nmse += _nmse(outputs[0][:, :, index], truth[:, :, index])
            user.ls_nmse += _nmse(least_squares[:, :, index], truth[:, :, index])

    estimator.observers.append(observe)


def record_detections(detector: Detector, outcome: Outcome) -> None:
    scene = outcome.scene

    def observe(first_frame: int, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        outcome.frames += detector.latest
        if first_frame == 0:
            echoes = inputs[0][0].reshape(scene.waveform.symbols, scene.waveform.subcarriers, -1)
            offsets = [
                np.subtract(body.position, scene.station.position) for body in scene.bodies.values()
            ]
            farthest = 1.25 * max(map(np.linalg.norm, offsets), default=ECHO_REFERENCE_RANGE)
            ranges, powers = detector.radar.image(echoes, PICTURE_AZIMUTHS, float(farthest))
            outcome.picture = Picture(ranges, PICTURE_AZIMUTHS, powers)

    detector.observers.append(observe)


def record_objects(classifier: ClassifierBlock, outcome: Outcome, frames: int) -> None:
    """Each of so many frames gets its dwell's objects."""
    size = outcome.scene.sensing.frames

    def observe(first_dwell: int, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        for message in classifier.latest:
            for frame in range(message["frame"], min(message["frame"] + size, frames)):
                shared = {name: message[name] for name in ("time", "detections")}
                outcome.frames.append({"frame": frame, **shared})

    classifier.observers.append(observe)


def counting(advance: Callable[[int], None]) -> Observer:
    return lambda _, inputs, outputs: advance(len(inputs[0]))


def _error_rates(sent: deque[Bytes], received: Bytes) -> list[float]:
    return [float(np.mean(sent.popleft().ravel() != frame.ravel())) for frame in received]


def _nmse(estimates: Complex, truth: Complex) -> list[float]:
    error, energy = (powers_of(x).sum(axis=(1, 2)) for x in (estimates - truth, truth))
    return list(error / energy)
