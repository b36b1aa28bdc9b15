import numpy as np
import pytest

from nfisac.errors import InputError
from nfisac.recognition.shapes import generate

# Metres: the least and the most length, width and height.
SIZES = {
    "car": [(3.1, 6.1), (1.4, 3.1), (0.8, 2.5)],
    "motorcycle": [(1.6, 2.8), (0.6, 1.3), (0.8, 2.2)],
    "truck": [(5.5, 12.9), (2.0, 3.7), (2.0, 4.3)],
    "bicycle": [(1.3, 2.0), (0.4, 1.0), (0.8, 2.3)],
    "person": [(0.2, 1.3), (0.35, 1.8), (1.3, 2.2)],
}


@pytest.mark.parametrize("kind", SIZES)
def test_shapes_have_real_sizes_and_stand_on_their_footprints(kind):
    shapes = [generate(kind, seed) for seed in range(60)]
    least, most = np.transpose(SIZES[kind])
    for shape in shapes:
        assert (least <= shape.extents).all()
        assert (shape.extents <= most).all()
        low, high = shape.vertices.min(axis=0), shape.vertices.max(axis=0)
        assert [*(low + high)[:2], low[2]] == pytest.approx([0, 0, 0], abs=1e-9)
        for wheel in shape.wheels:
            arms = (shape.vertices[shape.faces[wheel.faces]] - wheel.centre)[..., ::2]
            assert np.linalg.norm(arms, axis=-1).max() == pytest.approx(wheel.radius, rel=0.02)
    faces = [len(shape.faces) for shape in shapes]
    assert max(faces) > 10 * min(faces)
    assert {bool(shape.wheels) for shape in shapes} == {False, kind != "person"}


def test_a_seed_gives_one_shape():
    assert np.array_equal(generate("car", [1, 2]).vertices, generate("car", [1, 2]).vertices)
    assert generate("car", [1, 2]).extents[0] != generate("car", [1, 3]).extents[0]


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="did you mean 'motorcycle'"):
        generate("motorbike", 0)
