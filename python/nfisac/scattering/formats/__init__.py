"""Reading meshes and point clouds, with the names of their parts."""

from pathlib import Path

import numpy as np

from nfisac.errors import InputError
from nfisac.scattering.formats import gltf, obj, plain, shapenet
from nfisac.scattering.formats.model import MOST_FACES, Model

LARGEST_FILE = 1 << 30
READERS = {
    ".obj": obj.read,
    ".stl": plain.read_stl,
    ".ply": plain.read_ply,
    ".off": plain.read_off,
    ".glb": gltf.read,
    ".gltf": gltf.read,
    ".pts": shapenet.read,
    ".txt": shapenet.read,
}
CAD = (".step", ".stp", ".iges", ".igs")


def read_model(path: Path) -> Model:
    suffix = path.suffix.lower()
    if suffix in CAD:
        raise InputError(
            f"{path} holds curved CAD surfaces, not a mesh. Open it in FreeCAD and export it as "
            f"STL or glTF, or run: gmsh {path.name} -2 -format stl"
        )
    if suffix not in READERS:
        raise InputError(f"{path} is not one of: {', '.join(READERS)}; export it as one of those")
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"it is larger than {LARGEST_FILE >> 30} GiB")
        return _checked(READERS[suffix](path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.filename}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    except (LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"{path} cannot be read: it is damaged, or is not {suffix} data") from None


def _checked(model: Model) -> Model:
    if not len(model.vertices) or not len(model.parts):
        raise ValueError("it has no faces")
    if len(model.parts) > MOST_FACES:
        raise ValueError(f"it has more than {MOST_FACES:,} faces or points")
    if model.faces is not None and not 0 <= model.faces.min() <= model.faces.max() < len(
        model.vertices
    ):
        raise ValueError("a face names a vertex that is not there")
    if not np.isfinite(model.vertices).all():
        raise ValueError("a vertex is not finite")
    return model
