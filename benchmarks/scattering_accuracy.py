"""The scattering solvers against exact spheres, other triangles, and measured cross sections.

    ./run python benchmarks/scattering_accuracy.py [spheres] [triangles] [measured]

The last needs NFISAC_EXTERNAL_DATA, a folder whose rcs/ has the Austin RCS Benchmark Suite's
objects as the tests read them.
"""

import sys
import time
from pathlib import Path

import numpy as np
import trimesh

import nfisac
from nfisac.scattering import Body, load_shape, radar_cross_section, response

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import shapes

NEAR_5_GHZ = 1
FLOOR_DB = 80  # the suite clips both curves so far below the measured peak


def spheres():
    for name in "lossy_sphere", "two_spheres", "rubber_sphere", "conducting_sphere":
        (arguments, truth), start = shapes.exact_case(name), time.process_time()
        error = shapes.error(response(*arguments), truth)
        yield f"{name}: {error:.2%} in {time.process_time() - start:.2g} s"


def triangles():
    car = load_shape(nfisac.CAR_MESH)
    for carrier in 4.9e9, 30e9, 77e9:
        arrays, changes = shapes.cross(64, carrier), []
        for seed, (distance, yaw_deg) in enumerate(
            (d, y) for d in (5, 10, 20, 50) for y in range(0, 360, 25)
        ):
            whole = car.body([distance, 0, 0], yaw_deg)
            split = shapes.split_at_random_points(whole.vertices, whole.faces, seed, lift=2e-6)
            one, other = (
                response([body], *arrays, [carrier])
                for body in (whole, Body(split, np.tile(whole.permittivities, 3)))
            )
            changes.append(shapes.error(other, one))
        yield f"{carrier / 1e9:g} GHz: splitting changes the echo by {max(changes):.2%} at most"


def measured():
    for name in "plate_metal", "almond_metal", "aircraft_metal", "almond_resin":
        case, start = np.load(shapes.external(f"rcs/{name}.npz")), time.process_time()
        body = Body(
            trimesh.load(shapes.external(f"rcs/{case['mesh']}")), case["permittivities"][NEAR_5_GHZ]
        )
        areas = radar_cross_section([body], case["frequencies"][NEAR_5_GHZ], case["azimuth_deg"])
        for polarisation, ours in zip(("vv", "hh"), 10 * np.log10(areas), strict=True):
            truth = case[f"measured_{polarisation}"][NEAR_5_GHZ]
            errors = np.ptp(np.maximum([ours, truth], truth.max() - FLOOR_DB), axis=0)
            top = errors[truth > truth.max() - 20].mean()
            yield f"{name}, {polarisation}: {errors.mean():.2f} dB; top 20 dB, {top:.2f} dB"
        yield f"{name}: {time.process_time() - start:.2g} s"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (spheres, triangles, measured)}
    for part in sys.argv[1:] or parts:
        for line in parts[part]():
            print(line, flush=True)
