"""Arrays, waveform, users and targets, and the file that describes them."""

from nfisac.scene.file import load_scene
from nfisac.scene.scene import Scene

__all__ = ["Scene", "load_scene"]
