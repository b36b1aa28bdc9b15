"""ShapeNetPart's labelled point clouds, in either of its layouts."""

from pathlib import Path

import numpy as np

from nfisac.aliases import Real
from nfisac.scattering.formats.model import Model

LABELLED_WIDTHS = (4, 7)  # x y z label, or with a normal between


def read(path: Path) -> Model:
    rows = _table(path)
    if rows.shape[1] not in (3, 6, *LABELLED_WIDTHS):
        raise ValueError("expected rows of x y z, then perhaps a normal, and perhaps a label")
    labels = rows[:, -1] if rows.shape[1] in LABELLED_WIDTHS else np.zeros(len(rows))
    for folder in path.parent, path.absolute().parent.with_name("points_label"):
        if (beside := folder / f"{path.stem}.seg").is_file():
            labels = _table(beside).ravel()
            if len(labels) != len(rows):
                raise ValueError(f"it has {len(rows)} points, and {beside} {len(labels)} labels")
    if (labels != np.rint(labels)).any():
        raise ValueError("its labels are not whole numbers")
    kinds, parts = np.unique(labels.astype(int), return_inverse=True)
    return Model(rows[:, :3], None, parts, [(str(kind),) for kind in kinds], up="+y")


def _table(path: Path) -> Real:
    text = path.read_text(encoding="utf-8-sig")
    if not text.strip():
        raise ValueError("it is empty")
    return np.loadtxt(text.replace(",", " ").splitlines(), ndmin=2)
