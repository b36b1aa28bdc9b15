"""A car's tensor by the surface solver, and by matrix products over a lattice."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np
import trimesh
from scipy.constants import speed_of_light

import nfisac
from nfisac.aliases import Complex, Real
from nfisac.benchmarks.timing import Job
from nfisac.propagation.wavefront import distances, phasors
from nfisac.scattering import Shape, Target, dwell, load_shape, response
from nfisac.scattering.antennas import Array

CARRIER, OFFSETS = 4.9e9, np.linspace(-50e6, 50e6, 16)
TIMES = 0.5e-3 * np.arange(16)
POSITION, SPEED = (20.0, 2.0, 0.0), 15.0
YAW_STEP_DEG = 137.5  # each run has a new pose, and a few cover the circle


def tensor_jobs() -> dict[str, Job]:
    car = load_shape(nfisac.CAR_MESH)
    flat, curved = (subdivided(car, 4, smooth) for smooth in (False, True))
    works: dict[str, Callable[[float], object]] = {
        "16 frames, by matrix products over a λ/4 lattice": partial(_by_lattice, car),
        f"16 frames, {len(car.faces):,} faces": partial(_tensor, car),
        "1 frame at a new pose": partial(_frame, car),
        "16 frames at 30 GHz": partial(_tensor, car, carrier=30e9),
        "16 frames at 77 GHz": partial(_tensor, car, carrier=77e9),
        "16 frames at 5 m": partial(_tensor, car, position=(5, 0, 0)),
        f"16 frames, cut into {len(flat.faces):,} faces": partial(_tensor, flat),
        f"16 frames, smoothed into {len(curved.faces):,} faces": partial(_tensor, curved),
        "1 frame of that at a new pose": partial(_frame, curved),
    }
    return {name: partial(_at_new_poses, work) for name, work in works.items()}


def subdivided(shape: Shape, times: int, smooth: bool) -> Shape:
    """Each step makes four faces of one. Smoothing leaves no two in a plane."""
    vertices, faces, parents = shape.vertices, shape.faces, np.arange(len(shape.faces))
    for _ in range(times):
        vertices, faces = trimesh.remesh.subdivide(vertices, faces)
        parents = parents.repeat(4)
        if smooth:
            mesh = trimesh.Trimesh(vertices, faces, process=False)
            links = mesh.edges_sparse + mesh.edges_sparse.T
            vertices = (vertices + links @ vertices / np.asarray(links.sum(axis=1))) / 2
    wheels = [replace(w, faces=np.flatnonzero(np.isin(parents, w.faces))) for w in shape.wheels]
    return Shape(vertices, faces, shape.permittivities[parents], wheels)


def _at_new_poses(work: Callable[[float], object]) -> Generator[int, None, None]:
    for done in count():
        yield done
        work(YAW_STEP_DEG * (done + 1))


def _velocity(yaw_deg: float) -> tuple[float, float, float]:
    return SPEED * np.cos(np.radians(yaw_deg)), SPEED * np.sin(np.radians(yaw_deg)), 0.0


def _cross(carrier: float) -> list[Array]:
    """Transmitters along y and receivers along z, two metres up."""
    line = (np.arange(64) - 31.5) * speed_of_light / carrier / 2
    return [Array(np.outer(line, axis) + np.array([0, 0, 2])) for axis in np.eye(3)[1:]]


def _tensor(
    shape: Shape, yaw_deg: float, carrier: float = CARRIER, position: Sequence[float] = POSITION
) -> Complex:
    """A copy of the shape is prepared afresh, so that its cost counts."""
    tx, rx = _cross(carrier)
    target = Target(replace(shape), position, _velocity(yaw_deg), yaw_deg)
    return dwell([target], tx, rx, carrier + OFFSETS, TIMES)


def _frame(shape: Shape, yaw_deg: float) -> Complex:
    tx, rx = _cross(CARRIER)
    return response([shape.body(POSITION, yaw_deg)], tx, rx, CARRIER + OFFSETS)


def _by_lattice(shape: Shape, yaw_deg: float) -> Complex:
    """It is spared shadows, polarisation and wheels, and steps its phases from tone to tone."""
    (tx, rx), tones = _cross(CARRIER), CARRIER + OFFSETS
    points, weights = _lattice(shape, yaw_deg, rx.positions.mean(axis=0))
    tensor = np.empty((len(TIMES), len(tones), len(rx), len(tx)), np.complex64)
    for frame, time in zip(tensor, TIMES, strict=True):
        lengths = [
            distances(points + time * np.array(_velocity(yaw_deg)), a.positions) for a in (rx, tx)
        ]
        back, out = (phasors(d * tones[0] / speed_of_light) / d.astype(np.float32) for d in lengths)
        back_step, out_step = (phasors(d * (tones[1] - tones[0]) / speed_of_light) for d in lengths)
        out *= weights[:, None]
        for matrix in frame:
            np.matmul(back.T, out, out=matrix)
            back *= back_step
            out *= out_step
    return tensor


def _lattice(shape: Shape, yaw_deg: float, viewpoint: Real) -> tuple[Real, Real]:
    """As many points as lie λ/4 apart on the faces that are turned to the arrays."""
    mesh = trimesh.Trimesh(shape.placed(POSITION, yaw_deg), shape.faces)
    sight = viewpoint - mesh.triangles_center
    cosines = np.maximum((mesh.face_normals * sight).sum(axis=1) / np.linalg.norm(sight, axis=1), 0)
    areas = mesh.area_faces * (cosines > 0)
    points, faces = trimesh.sample.sample_surface(
        mesh, int(areas.sum() / (speed_of_light / CARRIER / 4) ** 2), face_weight=areas, seed=0
    )
    return points, cosines[faces].astype(np.float32)
