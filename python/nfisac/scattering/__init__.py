"""Near-field echoes of real objects. See docs/scattering.md."""

from nfisac.scattering.body import Body
from nfisac.scattering.materials import Ground
from nfisac.scattering.motion import Target, dwell
from nfisac.scattering.rcs import radar_cross_section
from nfisac.scattering.shape import Cylinder, Shape, load_shape
from nfisac.scattering.solvers import response

__all__ = [
    "Body",
    "Cylinder",
    "Ground",
    "Shape",
    "Target",
    "dwell",
    "load_shape",
    "radar_cross_section",
    "response",
]
