"""What things are made of."""

import cmath
import math
from dataclasses import dataclass

from nfisac.errors import InputError, suggest

METAL = complex(math.inf)
# Relative permittivities near 5 GHz. Glass, concrete and wood follow ITU-R P.2040; the rest are
# typical.
MATERIALS = {
    "metal": METAL,
    "rubber": 6 - 1j,
    "glass": 6.31 - 0.11j,
    "plastic": 2.8 - 0.03j,
    "wood": 1.99 - 0.095j,
    "skin": 36 - 11j,
    "concrete": 5.24 - 0.59j,
    "asphalt": 4.5 - 0.3j,
}

Material = str | complex


def permittivity_of(material: Material) -> complex:
    """Of a material's name, or of a number such as 3-0.3j."""
    if isinstance(material, str):
        name = material.strip().lower()
        try:
            material = MATERIALS.get(name) or complex(name.replace(" ", "").replace("−", "-"))
        except ValueError:
            raise InputError(
                f"'{material}' is not a material or a permittivity such as 3-0.3j; "
                f"{suggest(name, MATERIALS)}"
            ) from None
    value = complex(material)
    if cmath.isinf(value):
        return METAL
    if not value.real >= 1 or not value.imag <= 0:
        raise InputError(
            f"a permittivity needs a real part of 1 or more, and its loss is a negative imaginary "
            f"part, as in 3-0.3j; {value} is not one"
        )
    return value


@dataclass(frozen=True)
class Ground:
    """A level plane that reflects waves on their way to and from a body."""

    height: float = 0.0
    material: Material = "asphalt"
