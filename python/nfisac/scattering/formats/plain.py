"""STL, PLY and OFF."""

import io
import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

import numpy as np

from nfisac.aliases import Real
from nfisac.scattering.formats.model import Model, triangulate


def read_stl(path: Path) -> Model:
    from trimesh.exchange import stl

    with path.open("rb") as file:
        try:
            loaded = stl.load_stl_binary(file)
        except stl.HeaderError:
            file.seek(0)
            lines = file.read().rstrip().splitlines()
            if not lines or not lines[-1].lower().lstrip().startswith(b"endsolid"):
                raise ValueError("it is cut short, or is not STL") from None
            text = b"\n".join(lines).decode(errors="replace")
            loaded = stl.load_stl_ascii(io.StringIO(text))
    solids = loaded.get("geometry", {"": loaded})
    triangles = [np.asarray(solid["vertices"], float)[solid["faces"]] for solid in solids.values()]
    vertices = np.concatenate([np.empty((0, 3, 3)), *triangles]).reshape(-1, 3)
    parts = np.repeat(np.arange(len(solids)), [len(each) for each in triangles])
    names = [(name,) if name else () for name in solids]
    return Model(vertices, np.arange(len(vertices)).reshape(-1, 3), parts, names)


def read_ply(path: Path) -> Model:
    from plyfile import PlyData, PlyParseError

    # Exporters write any text in comments, and pad lines; the library takes neither.
    header, *body = re.split(rb"end_header[ \t]*(?:\r\n|\r|\n)", path.read_bytes(), maxsplit=1)
    if not body:
        raise ValueError("it has no PLY header")
    lines = (line.strip() for line in header.removeprefix(BOM_UTF8).splitlines())
    kept = [line for line in lines if line.startswith((b"ply", b"format", b"element", b"property"))]
    try:
        data = PlyData.read(io.BytesIO(b"\n".join([*kept, b"end_header", *body])))
    except PlyParseError as error:
        raise ValueError(str(error)) from None
    vertices = np.stack([data["vertex"][axis] for axis in "xyz"], axis=1).astype(float)
    if "face" not in data or not data["face"].count:
        return Model(vertices, None, np.zeros(len(vertices), int))
    faces = data["face"]
    return _polygons(
        vertices, faces["vertex_index" if "vertex_index" in faces else "vertex_indices"]
    )


def read_off(path: Path) -> Model:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    # Some data sets run the counts on after the keyword, as in OFF490 518 0.
    prefix, keyword, rest = text.partition("OFF")
    rows = [words for line in rest.splitlines() if (words := line.partition("#")[0].split())]
    if not keyword or prefix.endswith(("4", "n")) or rows[0] == ["BINARY"]:
        raise ValueError("it is not a text OFF file in three dimensions")
    vertices, faces = int(rows[0][0]), int(rows[0][1])
    polygons = [(int(row[0]), row[1:]) for row in rows[1 + vertices :][:faces]]
    if len(polygons) < faces or any(len(words) < count for count, words in polygons):
        raise ValueError("it is cut short")
    points = np.array([row[:3] for row in rows[1 : 1 + vertices]], float)
    return _polygons(points, [[int(word) for word in words[:count]] for count, words in polygons])


def _polygons(vertices: Real, polygons: Any) -> Model:
    corners = np.concatenate([[], *polygons]).astype(int)
    faces, owners = triangulate(vertices, corners, np.array([len(each) for each in polygons], int))
    return Model(vertices, faces, 0 * owners)
