"""The C++ channel and echo blocks, made from a scene."""

from nfisac import _blocks
from nfisac.propagation.media import Channel, Echo, Medium
from nfisac.scene import Scene


class Propagation(_blocks.Propagation):
    """Gives its medium's `scale`, `latency`, `noise_variance`, `response` and `move`."""

    def __init__(self, name: str, medium: Medium) -> None:
        super().__init__(name, medium.kernel)
        self.medium = medium
        self.scale = medium.scale
        self.latency = medium.latency
        self.noise_variance = medium.noise_variance
        self.response = medium.response
        self.move = medium.move


def channel(
    scene: Scene,
    domain: str = "frequency",
    seed: int = 0,
    *,
    framed: bool = False,
    normalize: bool = False,
) -> Propagation:
    """A vector of users in, a vector of receive antennas out. See `nfisac.Channel`."""
    return Propagation("channel", Channel(scene, domain, seed, framed=framed, normalize=normalize))


def echo(
    scene: Scene,
    domain: str = "frequency",
    seed: int = 0,
    *,
    framed: bool = False,
    normalize: bool = False,
) -> Propagation:
    """A vector of transmit antennas in, a vector of receive antennas out. See `nfisac.Echo`."""
    return Propagation("echo", Echo(scene, domain, seed, framed=framed, normalize=normalize))
