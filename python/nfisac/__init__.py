"""Near-field integrated sensing and communication with very large arrays.

Names load on first use, so importing this needs neither GNU Radio, torch nor the compiled
kernels. The GNU Radio blocks are in `nfisac.blocks`.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nfisac.errors import NfisacError as NfisacError
    from nfisac.estimation.channel_set import ChannelSet as ChannelSet
    from nfisac.estimation.estimator import Observations as Observations
    from nfisac.estimation.methods import make_estimator as make_estimator
    from nfisac.propagation.media import Channel as Channel
    from nfisac.propagation.media import Echo as Echo
    from nfisac.recognition.classifier import Classifier as Classifier
    from nfisac.recognition.data.store import DataSet as DataSet
    from nfisac.scattering.antennas import Array as Array
    from nfisac.scene import Scene as Scene
    from nfisac.scene import load_scene as load_scene
    from nfisac.sensing.radar import Radar as Radar

DEMO_SCENE = Path(__file__).parent / "scene" / "demo.yaml"
RECOGNITION_SCENE = DEMO_SCENE.with_name("recognition.yaml")
CAR_MESH = DEMO_SCENE.with_name("car.obj")

_HOMES = {
    "Array": "scattering.antennas",
    "Channel": "propagation.media",
    "ChannelSet": "estimation.channel_set",
    "Classifier": "recognition.classifier",
    "DataSet": "recognition.data.store",
    "Echo": "propagation.media",
    "NfisacError": "errors",
    "Observations": "estimation.estimator",
    "Radar": "sensing.radar",
    "Scene": "scene",
    "load_scene": "scene",
    "make_estimator": "estimation.methods",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nfisac' has no attribute {name!r}")
    return getattr(import_module(f"nfisac.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "CAR_MESH", "DEMO_SCENE", "RECOGNITION_SCENE"]
