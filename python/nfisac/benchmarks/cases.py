"""What is compared with what."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from gnuradio import gr

from nfisac.benchmarks import flowgraphs
from nfisac.benchmarks.sionna_phy import sionna_phy
from nfisac.benchmarks.timing import Job, rates
from nfisac.blocks import channel, echo
from nfisac.scene import Scene

Peer = Callable[[Scene], Job]

# Where a peer is faster at an easier job, that is shown too.
SIONNA: dict[str, Peer] = {
    "Sionna PHY": sionna_phy,
    "the same, one delay for all antennas": partial(sionna_phy, shared_delays=True),
}
CHANNEL_MODEL: dict[str, Peer] = {"channel_model": flowgraphs.channel_model}
GR_RADAR: dict[str, Peer] = {"gr-radar": flowgraphs.gr_radar}


@dataclass(frozen=True)
class Case:
    block: Callable[[Scene, str], gr.basic_block]
    domain: str
    antennas: int
    paths: int
    peers: dict[str, Peer]

    def measure(self, seconds: float, rounds: int) -> tuple[float, dict[str, float]]:
        """Antenna-samples per CPU-second: ours, and that of each peer that is installed."""
        scene, jobs = busy_street(self.antennas, self.paths), {}
        for name, peer in self.peers.items():
            with suppress(ImportError):
                jobs[name] = peer(scene)
        own = flowgraphs.ours(self.block, scene, self.domain)
        ours, *theirs = rates([own, *jobs.values()], seconds, rounds)
        return ours, dict(zip(jobs, theirs, strict=True))


CASES = [
    Case(block, domain, antennas, paths, peers)
    for block, domain, antennas, peers in [
        (channel, "frequency", 256, SIONNA),
        (channel, "time", 64, CHANNEL_MODEL),
        (echo, "time", 64, GR_RADAR),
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
