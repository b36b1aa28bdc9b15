import numpy as np
import pytest
import trimesh

import nfisac
from nfisac.errors import InputError, TooLargeError
from nfisac.scattering import Body, Ground, response
from shapes import (
    CARRIER,
    box,
    cross,
    sphere,
)

CRATE = box([1, 1, 1], [6, 0, 1])
BEAD = sphere([3, 0, 2], 0.02, 2)


@pytest.mark.parametrize(
    ("bodies", "options", "size"),
    [
        ([Body(sphere([30, 0, 0], 5), 2.5)], {}, "cells of"),
        ([Body(box([4, 2, 1.5], [9, 0, 0]), 6 - 1j)], {"solver": "volume"}, "cells of"),
        ([Body(box([1, 9e5, 9e5], [9, 0, 0]))], {}, "surface solution on"),
        ([Body(BEAD, 3)], {"cell": 1e-9}, "cells of"),
        (
            [Body(trimesh.PointCloud(np.random.default_rng(0).random((400_000, 3))))],
            {"solver": "dipoles"},
            "400,000 dipoles",
        ),
    ],
)
def test_problem_too_large_for_memory_is_refused_with_its_size(bodies, options, size):
    with pytest.raises(TooLargeError, match=f"{size}.* needs .* GB, and .* GB are free; use"):
        response(bodies, *cross(), [CARRIER], **options)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Body(CRATE, 3 + 0.3j), "negative imaginary"),
        (lambda: Body(CRATE, "ruber"), "did you mean 'rubber'"),
        (lambda: Body(CRATE, [3, 4]), "one permittivity or 12"),
        (lambda: Body(trimesh.Trimesh()), "no triangles"),
        (lambda: Body(trimesh.Scene(CRATE)), "not a Scene"),
        (lambda: nfisac.Array([[0, 0]]), r"\[antennas, 3\]"),
        (lambda: nfisac.Array([0, 0, 0], [0, 0, 0]), "is zero"),
        (lambda: response([CRATE], *cross(), [CARRIER]), "must be a nfisac.scattering.Body"),
        (lambda: response([Body(CRATE)], *cross(), [4.9]), "in hertz"),
        (lambda: response([Body(CRATE)], *cross(), [CARRIER], solver="surfce"), "'surface'"),
        (lambda: response([Body(CRATE)], *cross(), [CARRIER], solver="volume"), "metal"),
        (lambda: response([Body(CRATE)], *cross(), [CARRIER], solver="dipoles"), "point clouds"),
        (lambda: response([Body(sphere([3, 0, 2], 0.01))], *cross(), [CARRIER]), "too small"),
        (
            lambda: response([Body(CRATE)], *cross(), [CARRIER], ground=Ground(0.8)),
            "under the ground",
        ),
        (
            lambda: response([Body(BEAD, 3)], *cross(), [CARRIER], ground=Ground()),
            "only the surface",
        ),
        (
            lambda: response([Body(CRATE)], nfisac.Array([5.45, 0, 1]), cross()[1], [CARRIER]),
            "too near",
        ),
        (
            lambda: response([Body(CRATE)], nfisac.Array([12, 0, 1]), cross()[1], [CARRIER]),
            "forward",
        ),
        (
            lambda: response([Body(BEAD, 3)], nfisac.Array([3, 0, 2]), cross()[1], [CARRIER]),
            "inside",
        ),
        (
            lambda: response(
                [Body(BEAD.submesh([range(150)], append=True), 3)], *cross(), [CARRIER]
            ),
            "holes",
        ),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_nothing_and_air_give_no_echo():
    for bodies in [], [Body(CRATE, 1)]:
        assert np.array_equal(response(bodies, *cross(3), [CARRIER]), np.zeros((1, 3, 3)))
