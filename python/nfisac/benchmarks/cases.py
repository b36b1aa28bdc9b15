"""What is compared with what."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from gnuradio import gr

from nfisac.benchmarks import flowgraphs
from nfisac.benchmarks.sionna_phy import sionna_phy
from nfisac.benchmarks.timing import Job, rates
from nfisac.blocks import channel, echo
from nfisac.scene import Scene


@dataclass(frozen=True)
class Case:
    block: Callable[[Scene, str], gr.basic_block]
    domain: str
    antennas: int
    paths: int
    peer_name: str
    peer: Callable[[Scene], Job]

    def measure(self, seconds: float, rounds: int) -> tuple[float, float | None]:
        """Antenna-samples per CPU-second: ours, and the peer's if it is installed."""
        scene = busy_street(self.antennas, self.paths)
        ours = flowgraphs.ours(self.block, scene, self.domain)
        try:
            peer = self.peer(scene)
        except ImportError:
            return rates([ours], seconds, rounds)[0], None
        our_rate, peer_rate = rates([ours, peer], seconds, rounds)
        return our_rate, peer_rate


CASES = [
    Case(block, domain, antennas, paths, peer_name, peer)
    for block, domain, antennas, peer_name, peer in [
        (channel, "frequency", 256, "Sionna PHY", sionna_phy),
        (channel, "time", 64, "channel_model", flowgraphs.channel_model),
        (echo, "time", 64, "gr-radar", flowgraphs.gr_radar),
    ]
    for paths in (3, 32)
]


def busy_street(antennas: int, paths: int) -> Scene:
    """So many paths in both the channel and the echo, all moving, with noise."""
    rng = np.random.default_rng(paths)
    ranges, angles = rng.uniform(10, 70, paths), rng.uniform(-np.pi / 3, np.pi / 3, paths)
    targets = [
        {
            "name": f"car{index}",
            "position": [distance * np.cos(angle), distance * np.sin(angle), 0],
            "velocity": [*rng.uniform(-15, 15, 2), 0],
        }
        for index, (distance, angle) in enumerate(zip(ranges, angles, strict=True))
    ]
    user = {"position": [20, 5, 0], "velocity": [0, 1, 0], "via": [t["name"] for t in targets[1:]]}
    return Scene.model_validate(
        {
            "carrier": 30e9,
            "station": {"rx": {"type": "ula", "elements": antennas}},
            "snr_db": 10,
            "echo_snr_db": 0,
            "targets": targets,
            "users": [user],
        }
    )
