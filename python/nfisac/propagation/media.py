"""The near-field channel and echo, on NumPy arrays. The GNU Radio blocks wrap these."""

from collections.abc import Sequence

import numpy as np

from nfisac import _kernels
from nfisac.aliases import Complex
from nfisac.errors import InputError, suggest
from nfisac.power import powers_of
from nfisac.propagation import world
from nfisac.scene import Scene

ECHO_REFERENCE_RANGE = 50.0  # echo_snr_db is for 1 m² at this range


def parse_domain(name: str) -> _kernels.Domain:
    domains = _kernels.Domain.__members__
    if name not in domains:
        raise InputError(f"there is no domain '{name}'; {suggest(str(name), domains)}")
    return domains[name]


def reference_echo(wavelength: float) -> float:
    """The amplitude that `echo_snr_db` refers to."""
    return world.bistatic_gain(wavelength, 1.0) / ECHO_REFERENCE_RANGE**2


class Medium:
    """Carries a stream of snapshots from the inputs to the receive array.

    Attributes:
        scale: the factor on everything it outputs; 1 gives physical amplitudes.
        latency: whole samples by which the time domain is late.
        noise_variance: per antenna, as it appears in the output.
    """

    def __init__(
        self,
        compiled: _kernels.World,
        timeline: _kernels.Timeline,
        domain: str,
        seed: Sequence[int],
        scale: float,
        noise_variance: float,
    ) -> None:
        if min(seed) < 0:
            raise InputError("a seed cannot be negative")
        key = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
        self.kernel = _kernels.Propagator(
            compiled, timeline, parse_domain(domain), noise_variance, key
        )
        self.domain = domain
        self.scale = scale
        self.latency: int = self.kernel.latency
        self.noise_variance = noise_variance

    def process(self, items: Complex) -> Complex:
        """The next items of the stream, from [count, inputs] to [count, antennas]."""
        return self.kernel.process(items)

    def response(self, first_item: int, count: int, offset: float = 0.0) -> Complex:
        """The true response for each of these items, as [count, antennas, inputs].

        It includes `scale`, and leaves out noise and `latency`. It is taken `offset` hertz from
        the item's own frequency, which in the time domain is the carrier.
        """
        return self.kernel.response(first_item, count, offset)

    def move(
        self,
        name: str,
        position: Sequence[float] | None = None,
        velocity: Sequence[float] | None = None,
        at_sample: int = 0,
    ) -> None:
        """Give a user, target or scatterer a new position, velocity or both.

        They hold from the first symbol still to come that starts at or after item `at_sample`.
        """
        if any(vector is not None and np.shape(vector) != (3,) for vector in (position, velocity)):
            raise InputError("a position or velocity is three numbers")
        self.kernel.move(name, position, velocity, at_sample)


class Channel(Medium):
    """From the scene's users to its receive array.

    Args:
        domain: `frequency`, where an item is a subcarrier, or `time`, where it is a sample.
        framed: the stream holds only each frame's uplink, so time jumps between bursts.
        normalize: scale the first user's channel to unit power at time zero.
    """

    def __init__(
        self,
        scene: Scene,
        domain: str = "frequency",
        seed: int = 0,
        *,
        framed: bool = False,
        normalize: bool = False,
    ) -> None:
        if not scene.users:
            raise InputError("the scene has no users, so it has no channel")
        self.framed = framed
        power = _first_user_power(scene) if normalize or scene.snr_db is not None else 1.0
        scale = power**-0.5 if normalize else 1.0
        super().__init__(
            world.uplink_world(scene, scale, len(scene.users)),
            world.timeline(scene, scene.burst_duration if framed else None),
            domain,
            (seed, 0),
            scale,
            _noise_variance(power * scale**2, scene.snr_db),
        )


class Echo(Medium):
    """From the scene's transmit array, by way of its targets, to its receive array.

    Args:
        domain: `frequency`, where an item is a subcarrier, or `time`, where it is a sample.
        framed: the stream holds only each frame's probe, so time jumps between bursts.
        normalize: scale the echo of 1 m² at 50 m to unit power.
    """

    def __init__(
        self,
        scene: Scene,
        domain: str = "frequency",
        seed: int = 0,
        *,
        framed: bool = False,
        normalize: bool = False,
    ) -> None:
        amplitude = reference_echo(scene.wavelength)
        scale = 1 / amplitude if normalize else 1.0
        taps = None
        if scene.mesh_targets:
            from nfisac.propagation import meshes

            taps = meshes.tapped_echoes(scene, scale, parse_domain(domain))
        super().__init__(
            world.echo_world(scene, scale, taps),
            world.timeline(scene, 0.0 if framed else None),
            domain,
            (seed, 1),
            scale,
            _noise_variance((amplitude * scale) ** 2, scene.echo_snr_db),
        )


def _noise_variance(power: float, snr_db: float | None) -> float:
    return 0.0 if snr_db is None else power / 10 ** (snr_db / 10)


def _first_user_power(scene: Scene) -> float:
    """The mean of |h|² over the antennas and subcarriers, at time zero."""
    compiled = world.uplink_world(scene, 1.0, users=1)
    kernel = _kernels.Propagator(compiled, world.timeline(scene), _kernels.Domain.frequency, 0, 0)
    count, step = scene.waveform.subcarriers, 256  # in steps, to bound the memory
    parts = (kernel.response(first, min(step, count - first), 0) for first in range(0, count, step))
    return sum(float(powers_of(part).mean(1).sum()) for part in parts) / count
