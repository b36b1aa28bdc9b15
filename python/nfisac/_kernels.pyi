"""The C++ kernels. Their headers, in include/nfisac, say what each does."""

from collections.abc import Sequence
from enum import Enum

from numpy.typing import ArrayLike

from nfisac.aliases import Complex, Integers, Real, Values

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

class Shell:
    def __init__(self, vertices: Real, faces: Integers, permittivities: Complex, /) -> None: ...

class Dipoles:
    def __init__(self, positions: Real, polarizations: Complex, /) -> None: ...

class Ground:
    def __init__(self, height: float, permittivity: complex, /) -> None: ...

class Sounding:
    def __init__(
        self,
        receivers: Dipoles,
        transmitters: Dipoles,
        frequencies: Real,
        ground: Ground | None,
        memory: float,
        /,
    ) -> None: ...

class Wheel:
    def __init__(self, shell: Shell, centre: ArrayLike, radius: float, /) -> None: ...

class MeshTarget:
    def __init__(
        self, chassis: Shell, wheels: Sequence[Wheel], yaw: float, start: ArrayLike, /
    ) -> None: ...

class MovingEchoes:
    def __init__(self, targets: Sequence[MeshTarget], sounding: Sounding, /) -> None: ...
    def at(self, velocities: Real, time: float, step: float, /) -> Complex: ...

class TappedEchoes:
    def __init__(
        self,
        targets: Sequence[MeshTarget],
        sounding: Sounding,
        carrier: float,
        bandwidth: float,
        gain: float,
        step: float,
        /,
    ) -> None: ...

class VolumeOperator:
    def __init__(
        self, shape: Integers, spectrum: Complex, cells: Integers, scales: Complex, /
    ) -> None: ...
    def __call__(self, field: Complex, /) -> Complex: ...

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
        meshes: TappedEchoes | None = None,
        mesh_bodies: Sequence[int] = (),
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
def fill_cells(vertices: Real, faces: Integers, shape: Integers, /) -> tuple[Real, Real, float]: ...
def surface_echo(shells: Sequence[Shell], sounding: Sounding, /) -> Complex: ...
def is_in_view(shells: Sequence[Shell], index: int, viewpoint: ArrayLike, /) -> bool: ...
def products(left: Complex, right: Complex, gains: Complex | None = None) -> Complex: ...
def sharpen(steering: Complex, snapshots: Complex, noise: float, rounds: int) -> Real: ...
def simd_targets() -> list[str]: ...
def hold_simd_target(name: str, /) -> None: ...
