"""Channel estimation by an ONNX network that denoises one snapshot, given the sensed targets."""

from pathlib import Path

import numpy as np
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Real
from nfisac.errors import ModelError
from nfisac.estimation.estimator import Observations
from nfisac.estimation.noise import noise_variances
from nfisac.estimation.subspace import WIDEBAND, components
from nfisac.models.contract import CHANNEL_ESTIMATION
from nfisac.models.runner import Model, as_pairs
from nfisac.propagation.wavefront import steering_vectors

NOISE_SPREAD = 1.25  # one snapshot's noise seldom has more power than this times its variance


class NetworkEstimator:
    def __init__(
        self, name: str, path: Path, antennas: Real, frequencies: Real, threads: int
    ) -> None:
        self.name, carrier = name, float(frequencies.mean())
        self._antennas = antennas
        self._wavelength = speed_of_light / carrier
        self._model = Model(path, CHANNEL_ESTIMATION, threads)
        try:
            self._model.contract.check_array(antennas, carrier)
            self._target_count = _target_count(self._model, len(antennas))
        except ModelError as error:
            raise ModelError(f"{name} does not fit: {error}") from None

    def __call__(self, observations: Observations) -> Complex:
        _, subcarriers, _ = observations.channels.shape
        scale = _rms(observations.channels, axis=(1, 2))
        channels = (observations.channels / scale).astype(np.complex64)
        needs_noise = "noise" in self._model.shapes
        variances = noise_variances(observations) if needs_noise else observations.noise_variance
        if variances is not None:
            variances = variances / np.square(scale.ravel(), dtype=float)
        points = observations.sensed
        steering = target_responses(points, self._target_count, self._antennas, self._wavelength)
        denoise = self._by_component if subcarriers >= WIDEBAND else self._by_subcarrier
        # A sample with a NaN in it stays as it is, and spoils no other.
        sound = np.flatnonzero(np.isfinite(channels).all(axis=(1, 2)))
        if len(sound):
            known = None if variances is None else variances[sound]
            channels[sound] = denoise(channels[sound], known, steering[sound])
        return channels * scale

    def _by_subcarrier(
        self, channels: Complex, variances: Real | None, steering: Complex
    ) -> Complex:
        _, subcarriers, antennas = channels.shape
        return self._denoise(
            channels.reshape(-1, antennas),
            None if variances is None else variances.repeat(subcarriers),
            steering.repeat(subcarriers, axis=0),
        ).reshape(channels.shape)

    def _by_component(
        self, channels: Complex, variances: Real | None, steering: Complex
    ) -> Complex:
        parts = [
            components(channel, None if variances is None else variances[sample])
            for sample, channel in enumerate(channels)
        ]
        ranks = [len(part.vectors) for part in parts]
        vectors = self._denoise(
            np.concatenate([part.vectors for part in parts]),
            np.concatenate([part.variances for part in parts]),
            steering.repeat(ranks, axis=0),
        )
        for sample, own in enumerate(np.split(vectors, np.cumsum(ranks)[:-1])):
            # With no structure and no variance given, a white channel cannot be told from noise.
            if len(own) or variances is not None:
                channels[sample] = parts[sample].mixing @ own
        return channels

    def _denoise(self, snapshots: Complex, variances: Real | None, steering: Complex) -> Complex:
        if not len(snapshots):
            return snapshots
        scale = _rms(snapshots, axis=(1,))
        inputs = {"pilots": as_pairs(snapshots / scale), "targets": as_pairs(steering)}
        if variances is not None:
            inputs["noise"] = (
                (variances[:, None] / np.square(scale, dtype=float)).clip(0, 2).astype(np.float32)
            )
        pairs = self._model(**{name: inputs[name] for name in self._model.shapes})
        if pairs.shape != inputs["pilots"].shape or not np.isfinite(pairs).all():
            raise ModelError(f"{self.name} must give finite values in the shape of its pilots")
        change = (pairs[..., 0] + 1j * pairs[..., 1]) * scale - snapshots
        if variances is not None:
            # As in the James-Stein estimator, it may remove little more than the noise's power.
            removed = np.square(_rms(change, axis=(1,)), dtype=float) / NOISE_SPREAD
            change *= np.minimum(1, variances[:, None] / removed)
        return snapshots + change


def target_responses(targets: Real, slots: int, antennas: Real, wavelength: float) -> Complex:
    """From [N, K, 3] to [N, slots, M], for the first targets of each, padded with zeros."""
    order = np.argsort(np.isnan(targets).any(axis=2), axis=1, kind="stable")
    first = np.take_along_axis(targets, order[:, :slots, None], axis=1)
    points = np.pad(first, [(0, 0), (0, slots - first.shape[1]), (0, 0)], constant_values=np.nan)
    return steering_vectors(points, antennas, wavelength)


def _target_count(model: Model, antennas: int) -> int:
    pilots = model.shapes.get("pilots", [])[1:]
    targets = model.shapes.get("targets", [None, 0, antennas, 2])[1:]
    known = set(model.shapes) <= {"pilots", "targets", "noise"}
    if not (known and pilots == targets[1:] == [antennas, 2] and isinstance(targets[0], int)):
        raise ModelError(
            f"its inputs must be pilots [batch, {antennas}, 2] and optionally targets "
            f"[batch, K, {antennas}, 2] and noise [batch, 1], not {model.shapes}"
        )
    return targets[0]


def _rms(values: Complex, axis: tuple[int, ...]) -> Real:
    magnitudes = abs(values)
    power = np.square(magnitudes, dtype=float).mean(axis=axis, keepdims=True)
    return np.sqrt(power).astype(magnitudes.dtype).clip(np.finfo(np.float32).tiny)
