import base64
import json

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import nfisac
from nfisac.errors import InputError
from nfisac.scattering import load_shape, radar_cross_section, response
from nfisac.scattering.materials import MATERIALS
from nfisac.scattering.shape import Cylinder
from shapes import (
    CARRIER,
    box,
    cross,
    error,
    external,
)

CAR = load_shape(nfisac.CAR_MESH)
MESH = trimesh.Trimesh(CAR.vertices, CAR.faces)


def echo(shape):
    return response([shape.body([10, 0, 0], 40)], *cross(), [CARRIER])


def area(shape):
    return trimesh.Trimesh(shape.vertices, shape.faces).area


@pytest.mark.parametrize("suffix", ["obj", "stl", "ply", "off", "glb", "STL"])
def test_each_format_in_other_units_and_axes_gives_the_same_echo(tmp_path, suffix):
    path = tmp_path / f"car.{suffix}"
    trimesh.Trimesh(39.37 * MESH.vertices[:, [1, 2, 0]] * [-1, 1, -1] + 100, MESH.faces).export(
        path
    )
    truth = echo(load_shape(nfisac.CAR_MESH, materials={"*": "metal"}))
    assert error(echo(load_shape(path, up="+y", forward="-z", length=4.4)), truth) < 0.01


def test_names_give_materials_and_wheels():
    assert set(CAR.permittivities) == {MATERIALS[name] for name in ("metal", "rubber", "glass")}
    assert sorted(w.centre[0] for w in CAR.wheels) == pytest.approx([-1.3, 1.35], abs=1e-3)
    assert [w.radius for w in CAR.wheels] == pytest.approx([0.32, 0.32], abs=1e-3)
    painted = load_shape(nfisac.CAR_MESH, materials={"Windows": "3-0.3j", "*": "wood"}, wheels=[])
    assert set(painted.permittivities) == {3 - 0.3j, MATERIALS["wood"]}
    assert not painted.wheels


def test_cylinders_give_the_wheels_of_a_mesh_without_names(tmp_path):
    MESH.export(tmp_path / "car.stl")
    shape = load_shape(
        tmp_path / "car.stl", wheels=[Cylinder((x, 0, 0.32), 0.32) for x in (-1.3, 1.35)]
    )
    assert [len(w.faces) for w in shape.wheels] == [len(w.faces) for w in CAR.wheels]


def test_obj_with_relative_indices_tabs_and_a_concave_face(tmp_path):
    ell = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)]
    parts = [
        "".join(f"v\t{x} {y} {z}\r\n" for x, y in ell) + "f -6 -5 -4 -3 -2 \\\r\n-1\r\n"
        for z in (0, 1)
    ]
    (tmp_path / "a.obj").write_bytes(
        ("\ufeff" + "mtllib gone.mtl\r\nusemtl Glas\r\n".join(parts)).encode()
    )
    shape = load_shape(tmp_path / "a.obj", materials={"glas": "glass"})
    assert area(shape) == pytest.approx(6)
    assert set(shape.vertices[shape.faces[np.isfinite(shape.permittivities)], 2].ravel()) == {1}


def test_ply_with_a_padded_header_and_any_text_in_its_comments(tmp_path):
    content = box([1, 2, 3], [0, 0, 0]).export(file_type="ply")
    (tmp_path / "a.ply").write_bytes(
        content.replace(b"ply\n", "ply \r\ncomment Käfer\n".encode(), 1)
    )
    assert area(load_shape(tmp_path / "a.ply")) == pytest.approx(22)


def test_gltf_with_quantised_vertices_in_a_scaled_node(tmp_path):
    corners = np.array([[0, 0, 0, 0], [32767, 0, 0, 0], [0, 16384, 0, 0]], "<i2")
    document = {
        "extensionsRequired": ["KHR_mesh_quantization"],
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"children": [1], "scale": [4, 2, 1]},
            {"mesh": 0, "rotation": [0, 0, 0.5**0.5, 0.5**0.5]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5122, "normalized": True, "count": 3, "type": "VEC3"}
        ],
        "bufferViews": [{"buffer": 0, "byteStride": 8}],
        "buffers": [{"uri": "data:;base64," + base64.b64encode(corners).decode()}],
    }
    (tmp_path / "a.gltf").write_text(json.dumps(document))
    assert load_shape(tmp_path / "a.gltf").extents == pytest.approx([0, 2, 2], abs=1e-3)


@pytest.mark.parametrize("layout", ["pts", "txt"])
def test_shapenet_cloud_becomes_a_surface_whose_wheels_are_found_by_shape(tmp_path, layout):
    points, faces = trimesh.sample.sample_surface(MESH, 2_700, seed=0)
    is_wheel = np.isin(faces, np.concatenate([wheel.faces for wheel in CAR.wheels]))
    labels = np.where(is_wheel, 2, np.where(points[:, 2] > 1.2, 3, 4))  # 3 is the roof here
    rows, path = points[:, [0, 2, 1]] / 5, tmp_path / "points" / f"a.{layout}"
    for folder in "points", "points_label":
        (tmp_path / folder).mkdir()
    np.savetxt(path, rows if layout == "pts" else np.c_[rows, 0 * rows, labels])
    if layout == "pts":
        np.savetxt(tmp_path / "points_label" / "a.seg", labels, "%d")
    shape = load_shape(path, length=4.4)
    assert shape.extents == pytest.approx(CAR.extents, abs=0.05)
    ours, truth = (
        radar_cross_section([s.body()], CARRIER, np.arange(1, 180, 4), 5) for s in (shape, CAR)
    )
    assert np.mean(10 * np.log10(ours / truth)) == pytest.approx(0, abs=2)
    assert sorted(w.centre[0] for w in shape.wheels) == pytest.approx([-1.3, 1.35], abs=0.05)
    assert np.array_equal(shape.body(raw=True).permittivities == MATERIALS["rubber"], is_wheel)


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.step", b"ISO-10303-21;", {}, "FreeCAD"),
        ("a.fbx", b"", {}, "export it"),
        ("a.obj", b"", {}, "no faces"),
        ("a.obj", b"v 0 0 0\nv 1,5 0 0", {}, "line 2"),
        ("a.obj", b"v 0 0 0\nf 1 2 3", {}, "not there"),
        ("a.obj", b"v 0 0 0\nv 4400 0 0\nv 0 1 0\nf 1 2 3", {}, "give its `length`"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 4 0\nf 1 2 3", {"length": 4}, "`up` and `forward`"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 4 0\nf 1 2 3", {"up": "top"}, "not an axis"),
        ("a.obj", nfisac.CAR_MESH.read_bytes(), {"materials": {"window": 3}}, "'windows'"),
        ("a.obj", nfisac.CAR_MESH.read_bytes(), {"wheels": ["body"]}, "not round"),
        ("a.stl", MESH.export(file_type="stl")[:-70], {}, "cut short"),
        ("a.glb", MESH.export(file_type="glb")[:-70], {}, "cut short"),
        ("a.ply", MESH.export(file_type="ply")[:-70], {}, "end-of-file"),
        ("a.gltf", b'{"extensionsRequired": ["KHR_draco_mesh_compression"]}', {}, "draco"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_file_that_cannot_be_read_rightly_is_refused_by_name(
    tmp_path, name, content, options, cause
):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        load_shape(tmp_path / name, **options)


@pytest.mark.parametrize("suffix", ["obj", "stl", "ply", "off", "glb"])
@given(st.data())
def test_damaged_file_loads_or_is_refused(tmp_path_factory, suffix, data):
    path = tmp_path_factory.getbasetemp() / f"damaged.{suffix}"
    box([1, 1, 1], [0, 0, 0]).export(path)
    content = bytearray(path.read_bytes())
    first = data.draw(st.integers(0, len(content) - 1))
    content[first : first + data.draw(st.integers(0, 3))] = data.draw(st.binary(max_size=3))
    path.write_bytes(content)
    try:
        outcome = np.isfinite(load_shape(path).vertices).all()
    except InputError as refusal:
        outcome = path.name in str(refusal)
    assert outcome


def test_other_peoples_meshes_load_to_scale_with_their_named_wheels():
    for entry in json.loads(external("meshes/index.json").read_bytes()):
        name = entry["file"]
        shape = load_shape(
            external(f"meshes/{name}"),
            up=entry["up"],
            forward=entry["forward"],
            length=entry["length_m"],
        )
        assert 0.4 < shape.extents[1] < 3.1
        assert 1 < shape.extents[2] < 3
        assert len(shape.wheels) == (0 if "poly" in name or "sionna" in name else 2)
