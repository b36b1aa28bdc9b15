"""The C++ kernels. Their headers, in include/nfisac, say what each does."""

from collections.abc import Sequence
from enum import Enum

from numpy.typing import ArrayLike

from nfisac.aliases import Complex, Real, Values

class Domain(Enum):
    frequency = 0
    time = 1

class Timeline:
    def __init__(
        self,
        subcarriers: int,
        spacing: float,
        cyclic_prefix: int,
        burst_symbols: int = 0,
        burst_interval: float = 0,
        start: float = 0,
    ) -> None: ...

class Body:
    def __init__(self, name: str, position: ArrayLike, velocity: ArrayLike) -> None: ...

class Path:
    def __init__(self, source: int | None, input: int, hub: int, gain: float) -> None: ...

class World:
    def __init__(
        self,
        carrier: float,
        inputs: int,
        receive_antennas: Real,
        transmit_antennas: Real,
        bodies: Sequence[Body],
        paths: Sequence[Path],
    ) -> None: ...

class Propagator:
    latency: int
    def __init__(
        self, world: World, timeline: Timeline, domain: Domain, noise_variance: float, seed: int
    ) -> None: ...
    def process(self, items: Complex, /) -> Complex: ...
    def response(self, first_item: int, count: int, offset: float, /) -> Complex: ...
    def move(
        self, name: str, position: ArrayLike | None, velocity: ArrayLike | None, at_item: int, /
    ) -> None: ...

class GridlessEstimator:
    def __init__(self, coordinates: Real, steps: Real, tones: Real, tone_step: float) -> None: ...
    def estimate(
        self, channels: Complex, variances: Real, targets: Real, /
    ) -> dict[str, Values]: ...
    def settle(self) -> None: ...
    def antenna_gains(self) -> Complex: ...

def convert_symbols(
    symbols: Complex, to: Domain, subcarriers: int, cyclic_prefix: int, /
) -> Complex: ...
def combine(
    received: Complex, channels: Complex, noise_variance: float, /
) -> tuple[Complex, Real]: ...
def compress_range(echoes: Complex, first: int, before: Complex, after: Complex, /) -> Complex: ...
def filter_powers(filters: Complex, snapshots: Complex, /) -> Real: ...
def focus(antennas: Real, frequency: float, snapshot: Complex, points: Real, /) -> Real: ...
def simd_targets() -> list[str]: ...
def hold_simd_target(name: str, /) -> None: ...
