"""glTF 2.0, as .gltf or .glb.

trimesh's reader is not used: it misreads quantised and sparse vertices and skins without a word.
"""

import base64
import json
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from scipy.spatial.transform import Rotation

from nfisac.aliases import Integers, Real, Values
from nfisac.scattering.formats.model import MOST_FACES, Model

Json = dict[str, Any]

TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TRIANGLES, STRIP = 4, 5  # modes; points and lines come before them, and fans after
HARMLESS = ("quantization", "material", "texture", "light")  # in the names of extensions


def read(path: Path) -> Model:
    document = _Document(path)
    vertices, faces, names = [np.empty((0, 3))], [np.empty((0, 3), int)], []
    vertex_count = face_count = 0
    for index, (pose, lineage) in document.nodes.items():
        node = document.header["nodes"][index]
        mesh = document.header["meshes"][node["mesh"]] if "mesh" in node else {"primitives": []}
        for primitive in mesh["primitives"]:
            if primitive.get("mode", TRIANGLES) < TRIANGLES:
                continue
            vertices.append(document.vertices(primitive, pose, node.get("skin")))
            faces.append(document.faces(primitive, len(vertices[-1])) + vertex_count)
            material = (
                document.header["materials"][primitive["material"]]
                if "material" in primitive
                else {}
            )
            names.append(
                tuple(str(n) for n in (*lineage, mesh.get("name"), material.get("name")) if n)
            )
            vertex_count, face_count = vertex_count + len(vertices[-1]), face_count + len(faces[-1])
            if max(face_count, vertex_count / 3) > MOST_FACES:
                raise ValueError(f"it has more than {MOST_FACES:,} faces")
    parts = np.repeat(np.arange(len(names)), [len(each) for each in faces[1:]])
    return Model(np.concatenate(vertices), np.concatenate(faces), parts, names, up="+y")


class _Document:
    """`nodes` has the pose of each node in the scene, with its own and its ancestors' names."""

    def __init__(self, path: Path) -> None:
        self._folder, content, self._binary = path.resolve().parent, path.read_bytes(), b""
        if content.startswith(b"glTF"):
            version, size, length = (
                int.from_bytes(content[i : i + 4], "little") for i in (4, 8, 12)
            )
            if version != 2 or len(content) < size:
                raise ValueError("it is cut short, or is not glTF 2")
            content, self._binary = content[20 : 20 + length], content[28 + length :]
        self.header: Json = json.loads(content)
        for extension in self.header.get("extensionsRequired", []):
            if not any(word in extension for word in HARMLESS):
                raise ValueError(
                    f"it needs {extension}; export it again without compression or instancing"
                )
        self._buffer = cache(self._read_buffer)
        self.nodes: dict[int, tuple[Real, tuple[str, ...]]] = {}
        for root in self.header["scenes"][self.header.get("scene", 0)].get("nodes", []):
            self._walk(root, np.eye(4), ())

    def vertices(self, primitive: Json, pose: Real, skin: int | None) -> Real:
        attributes = primitive["attributes"]
        points = np.pad(
            self._accessor(attributes["POSITION"]).astype(float),
            [(0, 0), (0, 1)],
            constant_values=1,
        )
        if skin is None:
            return points @ pose[:3].T
        bones = self._bones(self.header["skins"][skin])
        joints, weights = (self._accessor(attributes[name]) for name in ("JOINTS_0", "WEIGHTS_0"))
        moved = np.einsum("vj,vjab,vb->va", weights, bones[joints], points)
        return moved[:, :3] / moved[:, 3:]

    def faces(self, primitive: Json, vertices: int) -> Integers:
        corners = np.arange(vertices)
        if "indices" in primitive:
            corners = corners[self._accessor(primitive["indices"]).ravel()]
        if (mode := primitive.get("mode", TRIANGLES)) == TRIANGLES:
            return corners.reshape(-1, 3)
        firsts = corners[:-2] if mode == STRIP else corners[:1].repeat(len(corners) - 2)
        return np.stack([firsts, corners[1:-1], corners[2:]], axis=1)

    def _walk(self, index: int, parent: Real, lineage: tuple[str, ...]) -> None:
        node = self.header["nodes"][index]
        if index in self.nodes or "EXT_mesh_gpu_instancing" in node.get("extensions", {}):
            raise ValueError("a node is used twice; export it again without instancing")
        own = np.reshape(node.get("matrix", np.eye(4)), (4, 4)).T.astype(float)
        if "matrix" not in node:
            turn = Rotation.from_quat(node.get("rotation", [0, 0, 0, 1])).as_matrix()
            own[:3, :3], own[:3, 3] = turn * node.get("scale", 1), node.get("translation", 0)
        self.nodes[index] = parent @ own, (*lineage, node.get("name", ""))
        for child in node.get("children", []):
            self._walk(child, *self.nodes[index])

    def _bones(self, skin: Json) -> Real:
        poses = np.array([self.nodes[joint][0] for joint in skin["joints"]])
        if "inverseBindMatrices" not in skin:
            return poses
        return poses @ self._accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)

    def _accessor(self, index: int) -> Values:
        accessor = self.header["accessors"][index]
        kind, shape = (
            np.dtype(TYPES[accessor["componentType"]]),
            (accessor["count"], WIDTHS[accessor["type"]]),
        )
        values = self._view(accessor, kind, shape).copy()
        if sparse := accessor.get("sparse"):
            index_kind = np.dtype(TYPES[sparse["indices"]["componentType"]])
            rows = self._view(sparse["indices"], index_kind, (sparse["count"], 1)).ravel()
            values[rows] = self._view(sparse["values"], kind, (sparse["count"], shape[1]))
        return np.maximum(values / np.iinfo(kind).max, -1) if accessor.get("normalized") else values

    def _view(self, holder: Json, kind: np.dtype[Any], shape: tuple[int, int]) -> Values:
        view = self.header["bufferViews"][holder["bufferView"]]
        offset = view.get("byteOffset", 0) + holder.get("byteOffset", 0)
        stride = view.get("byteStride") or shape[1] * kind.itemsize
        return np.ndarray(
            shape, kind, self._buffer(view["buffer"]), offset, (stride, kind.itemsize)
        )

    def _read_buffer(self, index: int) -> bytes:
        if (uri := self.header["buffers"][index].get("uri")) is None:
            return self._binary
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        path = (self._folder / unquote(uri)).resolve()
        if not path.is_relative_to(self._folder) or not path.is_file():
            raise ValueError(f"its data file, {uri}, is not in its folder")
        return path.read_bytes()
