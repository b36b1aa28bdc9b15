"""Bodies and arrays for the scattering tests."""

import os
from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.constants import speed_of_light
from scipy.special import spherical_jn, spherical_yn

import nfisac
from nfisac.scattering import Body
from nfisac.scattering.materials import MATERIALS

CARRIER = 4.9e9
WAVELENGTH = speed_of_light / CARRIER


def external(name):
    if not (folder := os.environ.get("NFISAC_EXTERNAL_DATA")):
        pytest.skip("NFISAC_EXTERNAL_DATA is not set")
    return Path(folder) / name


def error(values, truth):
    return np.linalg.norm(values - truth) / np.linalg.norm(truth)


def cross(elements=8, carrier=CARRIER, height=2.0):
    """Transmitters along y and receivers along z, as long as 64 at half a wavelength."""
    line = np.linspace(-15.75, 15.75, elements) * speed_of_light / carrier
    return [nfisac.Array(np.outer(line, axis) + np.array([0, 0, height])) for axis in np.eye(3)[1:]]


def sphere(centre, radius, subdivisions=4):
    """With the true sphere's volume."""
    mesh = trimesh.creation.icosphere(subdivisions, radius)
    mesh.apply_scale((4 / 3 * np.pi * radius**3 / mesh.volume) ** (1 / 3))
    return mesh.apply_translation(centre)


def box(extents, centre):
    return trimesh.creation.box(extents).apply_translation(centre)


def exact_case(name):
    """The arguments of `response`, and its value by Mie series or T-matrix."""
    case = np.load(Path(__file__).parent / "scattering" / "spheres" / f"{name}.npz")
    spheres = zip(case["centers"], case["radii"], case["permittivities"], strict=True)
    bodies = [Body(sphere(centre, radius, 5), material) for centre, radius, material in spheres]
    tx, rx = (
        nfisac.Array(case[f"{a}_positions"], case[f"{a}_polarizations"]) for a in ("tx", "rx")
    )
    return (bodies, tx, rx, case["frequencies"]), case["response"]


def dipole_field(source, dipole, point, wavenumber):
    """G·p, from the textbook."""
    offset = np.subtract(point, source)
    unit, x = offset / np.linalg.norm(offset), wavenumber * np.linalg.norm(offset)
    dyad = (1 - 1j / x - 1 / x**2) * np.eye(3) + (-1 + 3j / x + 3 / x**2) * np.outer(unit, unit)
    return wavenumber * np.exp(-1j * x) / (4 * np.pi * x) * dyad @ dipole


def mie_backscatter(radius, permittivity, wavelength):
    """A sphere's radar cross section, by Bohren and Huffman's series."""
    x, m = 2 * np.pi * radius / wavelength, np.sqrt(np.conj(permittivity) + 0j)
    n = np.arange(1, int(x + 4 * x ** (1 / 3) + 3))

    def riccati(bessel, z):
        return z * bessel(n, z), bessel(n, z) + z * bessel(n, z, derivative=True)

    (psi, dpsi), (chi, dchi) = riccati(spherical_jn, x), riccati(spherical_yn, x)
    inner, dinner = riccati(spherical_jn, m * x)
    a, b = (
        (ratio * psi - dpsi) / (ratio * (psi + 1j * chi) - (dpsi + 1j * dchi))
        for ratio in (dinner / inner / m, dinner / inner * m)
    )
    return wavelength**2 / (4 * np.pi) * abs(np.sum((2 * n + 1) * (-1.0) ** n * (a - b))) ** 2


def split_at_random_points(vertices, faces, seed, lift=0.0):
    """Three faces for each. Lifting the new vertices a little keeps them from being tidied away."""
    rng = np.random.default_rng(seed)
    shares = rng.dirichlet([1, 1, 1], len(faces))
    points = (shares[..., None] * vertices[faces]).sum(axis=1)
    normals = trimesh.Trimesh(vertices, faces, process=False).face_normals
    points += lift * 3 * shares.min(axis=1, keepdims=True) * normals
    new = len(vertices) + np.arange(len(faces))
    thirds = [np.c_[faces[:, i - 1], faces[:, i], new] for i in range(3)]
    return trimesh.Trimesh(np.r_[vertices, points], np.concatenate(thirds), process=False)


def write_obj(shape, path):
    """A generated shape as a file. Returns the keys that a scene or a recipe needs to load it."""
    names = {permittivity: name for name, permittivity in MATERIALS.items()}
    parts = np.array([names[each] for each in shape.permittivities], object)
    materials = {f"*{name}": name for name in set(parts)}
    for wheel in shape.wheels:
        parts[wheel.faces] = "wheel_" + parts[wheel.faces]
    lines = ["v {:.4g} {:.4g} {:.4g}".format(*vertex) for vertex in shape.vertices.round(4)]
    for part in sorted(set(parts)):
        lines += [f"g {part}", *("f {} {} {}".format(*f) for f in shape.faces[parts == part] + 1)]
    Path(path).write_text("\n".join(lines) + "\n")
    return {"mesh": str(path), "materials": materials}


def write_shapenet(folder, shape, name, points):
    """A generated shape as ShapeNetPart keeps it: unscaled, y up, and wheels labelled 3."""
    mesh = trimesh.Trimesh(shape.vertices, shape.faces, process=False)
    cloud, faces = trimesh.sample.sample_surface(mesh, points, seed=0)
    is_wheel = np.isin(faces, np.concatenate([[], *(wheel.faces for wheel in shape.wheels)]))
    for part in "points", "points_label":
        (folder / part).mkdir(parents=True, exist_ok=True)
    np.savetxt(folder / "points" / f"{name}.pts", cloud[:, [0, 2, 1]] / shape.extents[0])
    np.savetxt(folder / "points_label" / f"{name}.seg", np.where(is_wheel, 3, 4), "%d")
