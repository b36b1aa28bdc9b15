"""Wavefront OBJ.

trimesh's reader is not used: it forgets material names when the material file is missing, counts
negative indices from the end of the file, and fills in concave faces.
"""

from pathlib import Path

import numpy as np

from nfisac.scattering.formats.model import Model, triangulate

NAMING = ("o", "g", "usemtl")


def read(path: Path) -> Model:
    vertices: list[tuple[float, float, float]] = []
    corners: list[int] = []
    counts, parts = [], []
    current = dict.fromkeys(NAMING, "")
    names: dict[tuple[str, ...], int] = {(): 0}
    part = 0
    text = path.read_text(encoding="utf-8-sig", errors="replace").replace("\\\n", " ")
    if "\0" in text:
        raise ValueError("it is not UTF-8 text")
    for number, line in enumerate(text.split("\n"), 1):
        key, *words = line.partition("#")[0].split() or [""]
        try:
            if key == "v":
                vertices.append((float(words[0]), float(words[1]), float(words[2])))
            elif key == "f":
                indices = [int(word.partition("/")[0]) for word in words]
                corners += [i + len(vertices) if i < 0 else i - 1 for i in indices]
                counts.append(len(indices))
                parts.append(part)
        except (ValueError, IndexError):
            raise ValueError(f"line {number} is not a vertex or a face: {line[:60]!r}") from None
        if key in NAMING:
            current[key] = " ".join(words)
            if key == "o":
                current["g"] = ""
            part = names.setdefault(tuple(filter(None, current.values())), len(names))
        elif key == "surf":
            raise ValueError("it has free-form surfaces; export it again as polygons")
    points = np.array(vertices).reshape(-1, 3)
    faces, owners = triangulate(points, np.array(corners, int), np.array(counts, int))
    return Model(points, faces, np.array(parts, int)[owners], list(names))
