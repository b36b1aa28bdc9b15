"""The shapes that a recipe names, and which samples each one gives."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nfisac.aliases import Integers
from nfisac.errors import InputError, suggest
from nfisac.recognition.data.recipe import NOISE, Recipe, Shapes, Span, draw
from nfisac.recognition.dwell import UNKNOWN
from nfisac.recognition.shapes import BUILDERS, generate
from nfisac.scattering.formats import READERS
from nfisac.scattering.shape import Shape

SHAPENET_LABELS = {"02958343": "car", "03790512": "motorcycle"}
# ShapeNet's models have no scale.
SHAPENET_LENGTHS: dict[str, Span] = {"car": (3.8, 5.0), "motorcycle": (1.9, 2.4)}


@dataclass(frozen=True)
class Generated:
    """Built where it is needed, since that is quicker than sending it."""

    kind: str
    seed: tuple[int, ...]

    def build(self) -> Shape | None:
        return None if self.kind == NOISE else generate(self.kind, self.seed)


@dataclass(frozen=True)
class File:
    path: Path
    options: Shapes
    length: float | None

    def build(self) -> Shape:
        return self.options.load(self.path, self.length)


@dataclass(frozen=True)
class Entry:
    label: str
    source: Generated | File

    @property
    def name(self) -> str:
        source = self.source
        return source.path.name if isinstance(source, File) else f"generated {source.kind}"


class Catalogue:
    """Labels share the samples equally, and so do each label's shapes.

    Attributes:
        entries: the labels take turns, so that any long run of samples holds them all.
    """

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        by_label: dict[str, list[Entry]] = {}
        for index, shapes in enumerate(recipe.shapes):
            for entry in _entries(shapes, (recipe.seed, 0, index)):
                by_label.setdefault(entry.label, []).append(entry)
        self.labels = list(by_label)
        turns = [
            (place / min(total, len(entries)), count, entry)
            for entries, total in zip(
                by_label.values(), _shares(recipe.samples, len(by_label)), strict=True
            )
            for place, (entry, count) in enumerate(
                zip(entries, _shares(total, len(entries)), strict=True)
            )
            if count
        ]
        turns.sort(key=lambda turn: turn[0])
        self.entries = [entry for _, _, entry in turns]
        self._ends = np.cumsum([count for _, count, _ in turns])

    @property
    def files(self) -> list[File]:
        return [entry.source for entry in self.entries if isinstance(entry.source, File)]

    def shape_ids(self, samples: range) -> Integers:
        return np.searchsorted(self._ends, samples, side="right")

    def check_files(self, advance: Callable[[int], None]) -> None:
        """So that a bad one is met before the long work."""
        for file in self.files:
            shape = file.build()
            if self._recipe.solver == "dipoles" and shape.cloud is None:
                raise InputError(
                    f"{file.path} is a mesh, and the coupled dipoles take point clouds"
                )
            if (size := shape.extents.max()) < self._recipe.wavelength:
                raise InputError(f"{file.path} is only {size:.2g} m across; give its `length`")
            advance(1)

    def fingerprint(self) -> str:
        """Of all that the samples depend on, wherever the files lie."""
        places = {"shapes": {"__all__": {"mesh", "folder"}}}
        digest = hashlib.sha256(self._recipe.model_dump_json(exclude=places).encode())
        digest.update(json.dumps(self.labels).encode())
        for file in self.files:
            digest.update(file.path.read_bytes())
        return digest.hexdigest()


def _shares(total: int, parts: int) -> list[int]:
    return [total // parts + (part < total % parts) for part in range(parts)]


def _entries(shapes: Shapes, seed: tuple[int, ...]) -> Iterator[Entry]:
    if kind := shapes.generate:
        if kind not in (known := [*BUILDERS, NOISE]):
            raise InputError(f"there is no generator for '{kind}'; {suggest(kind, known)}")
        label = shapes.label or (UNKNOWN if kind == NOISE else kind)
        yield from (Entry(label, Generated(kind, (*seed, n))) for n in range(shapes.count))
        return
    rng = np.random.default_rng(seed)
    for label, path, lengths in _files(shapes):
        yield Entry(label, File(path, shapes, draw(lengths, rng) if lengths else None))


def _files(shapes: Shapes) -> Iterator[tuple[str, Path, Span | None]]:
    if not shapes.folder:
        assert shapes.mesh and shapes.label
        yield shapes.label, shapes.mesh, shapes.length
        return
    if not shapes.folder.is_dir():
        raise InputError(f"there is no folder {shapes.folder}")
    if shapes.label or shapes.folder.name in SHAPENET_LABELS:
        folders = [shapes.folder]
    else:
        folders = sorted(path for path in shapes.folder.iterdir() if _is_shown(path, shapes.folder))
        if loose := [path for path in folders if path.is_file() and _is_model(path, False)]:
            raise InputError(
                f"{loose[0]} has no label; give the folder a `label`, or move each mesh into a "
                "subfolder that is named after its label"
            )
        synsets = [folder for folder in folders if folder.name in SHAPENET_LABELS]
        folders = synsets or [folder for folder in folders if folder.is_dir()]
    found = 0
    for folder in folders:
        known = SHAPENET_LABELS.get(folder.name, "")
        for path in sorted(folder.rglob("*")):
            if _is_shown(path, folder) and path.is_file() and _is_model(path, bool(known)):
                found += 1
                label = shapes.label or known or folder.name
                yield label, path, shapes.length or SHAPENET_LENGTHS.get(known)
    if not found:
        raise InputError(f"{shapes.folder} holds no mesh: {', '.join(READERS)}")


def _is_shown(path: Path, root: Path) -> bool:
    """Archives from macOS hold a hidden twin of each file."""
    return not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(root).parts)


def _is_model(path: Path, is_shapenet: bool) -> bool:
    """Elsewhere a text file is more likely a licence."""
    suffix = path.suffix.lower()
    return suffix in READERS and (is_shapenet or suffix != ".txt")
