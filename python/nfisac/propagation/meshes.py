"""A scene's mesh targets, as the surface solver takes them."""

from collections.abc import Iterator, Sequence

import numpy as np

from nfisac import _kernels
from nfisac.aliases import Complex, Real
from nfisac.scattering import Ground, Target, motion, surface
from nfisac.scattering.antennas import Array
from nfisac.scattering.solvers import require_room
from nfisac.scene import Scene
from nfisac.scene.scene import Station

KNOTS_IN_MEMORY = 4 * 24  # per target, times a typical count of taps, in units of three responses


def dipoles(station: Station, wavelength: float) -> tuple[Array, Array]:
    """The transmit and the receive array."""
    tx, rx = station.antennas(wavelength)
    return Array(tx, station.tx.polarization), Array(rx, station.rx.polarization)


def ground(scene: Scene) -> Ground | None:
    return Ground(scene.ground.height, scene.ground.material) if scene.ground else None


def targets(scene: Scene) -> Sequence[Target]:
    return [target.placed for target in scene.mesh_targets]


def tapped_echoes(scene: Scene, scale: float, domain: _kernels.Domain) -> _kernels.TappedEchoes:
    """An amplitude in a scene is the wavelength times a response, as in the radar equation."""
    tx, rx = dipoles(scene.station, scene.wavelength)
    require_room((KNOTS_IN_MEMORY * len(scene.mesh_targets), len(rx), len(tx)))
    return _kernels.TappedEchoes(
        [target.compiled() for target in targets(scene)],
        surface.sounding(tx, rx, np.empty(0), ground(scene)),
        scene.carrier,
        scene.waveform.sample_rate,
        scale * scene.wavelength,
        scene.waveform.symbol_duration if domain == _kernels.Domain.frequency else 0,
    )


def snapshots(scene: Scene, times: Real) -> Iterator[Complex]:
    """[subcarriers, receive antennas, transmit antennas] at each time, at physical amplitude."""
    for echo in motion.frames(
        targets(scene),
        *dipoles(scene.station, scene.wavelength),
        scene.frequencies,
        times,
        ground(scene),
    ):
        echo *= scene.wavelength
        yield echo
