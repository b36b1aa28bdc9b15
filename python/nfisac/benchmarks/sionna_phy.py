"""Sionna PHY's frequency-domain channel, as a job."""

from collections.abc import Generator

from nfisac.benchmarks.timing import Job
from nfisac.scene import Scene


def sionna_phy(scene: Scene, shared_delays: bool = False) -> Job:
    """A frame at a time, with noise. It is given its paths' gains, and so does no geometry.

    Args:
        shared_delays: gives each path one delay for the whole array. That is faster, but is
            not the near-field channel: it is right only at the carrier.
    """
    import torch
    from sionna.phy import channel

    torch.set_num_threads(1)  # more would only add waiting to its CPU time
    waveform, antennas, paths = scene.waveform, len(scene.rx_antennas), 1 + len(scene.users[0].via)
    gains = torch.randn(1, 1, antennas, 1, 1, paths, waveform.symbols, dtype=torch.complex64)
    delays = 2e-7 * torch.rand((1, 1, 1, paths) if shared_delays else (1, 1, antennas, 1, 1, paths))
    sent = torch.randn(1, 1, 1, waveform.symbols, waveform.subcarriers, dtype=torch.complex64)
    frequencies = channel.subcarrier_frequencies(
        waveform.subcarriers, waveform.spacing, device="cpu"
    )
    apply = channel.ApplyOFDMChannel(device="cpu")

    def job() -> Generator[int, None, None]:
        done = 0
        while True:
            response = channel.cir_to_ofdm_channel(frequencies, gains, delays)
            done += apply(sent, response, 0.1).numel()
            yield done

    return job
