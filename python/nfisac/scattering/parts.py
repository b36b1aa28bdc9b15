"""What a model's parts are, going by their names."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

import numpy as np

from nfisac.aliases import Complex, Values
from nfisac.errors import InputError, suggest
from nfisac.scattering.formats.model import Model
from nfisac.scattering.materials import MATERIALS, Material, permittivity_of

WHEEL = r"wheel|(?<![a-z])t[iy]res?(?![a-z])"
# A later rule overrides an earlier one.
MATERIAL_RULES = {
    WHEEL: "rubber",
    r"(?<![a-z])(rims?|hubs?|hubcaps?|spokes?|metal|chrome)(?![a-z])": "metal",
    r"glass|window|windscreen|windshield": "glass",
}


def named_like(model: Model, pattern: str) -> Values:
    """For each part, whether one of its own names has a word that matches."""
    # A name that all the parts share, such as two_wheeler, is the whole model's.
    shared = set.intersection(*(set(model.names[part]) for part in np.unique(model.parts)))
    words = [
        " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", n) for n in names if n not in shared)
        for names in model.names
    ]
    return np.array([bool(re.search(pattern, text.lower())) for text in words])


def select(model: Model, name: str) -> Values:
    """For each part, whether it has this name, in any case. `*` stands for any text."""
    wanted = name.lower()
    is_chosen = np.array(
        [
            any(n.lower() == wanted or fnmatchcase(n.lower(), wanted) for n in (*names, ""))
            for names in model.names
        ]
    )
    if not is_chosen[model.parts].any():
        known = sorted({name for part in np.unique(model.parts) for name in model.names[part]})
        raise InputError(f"no part is named '{name}'; {suggest(name, known[:50])}")
    return is_chosen


def assign_materials(model: Model, is_wheel: Values, materials: Mapping[str, Material]) -> Complex:
    """Each part's permittivity. Of two entries that name a part, the narrower one holds."""
    permittivities = np.where(is_wheel, MATERIALS["rubber"], MATERIALS["metal"])
    for pattern, material in MATERIAL_RULES.items():
        permittivities[named_like(model, pattern)] = MATERIALS[material]
    choices = [
        (select(model, str(name)), permittivity_of(material))
        for name, material in materials.items()
    ]
    for is_chosen, permittivity in sorted(choices, key=lambda choice: -choice[0].sum()):
        permittivities[is_chosen] = permittivity
    return permittivities
