"""The true channels of a simulated link, for scoring and for the method `perfect`."""

import numpy as np

from nfisac.aliases import Complex
from nfisac.propagation.media import Medium
from nfisac.scene import Scene


def true_channels(scene: Scene, channel: Medium, first_frame: int, frames: int) -> Complex:
    """The mean over each frame's pilot symbols, as [frames, used subcarriers, users, antennas]."""
    pilots, symbols = range(scene.link.pilot_symbols), scene.waveform.symbols
    means = [
        np.mean([_during(scene, channel, frame * symbols + pilot) for pilot in pilots], axis=0)
        for frame in range(first_frame, first_frame + frames)
    ]
    return np.stack(means).swapaxes(2, 3)


def _during(scene: Scene, channel: Medium, symbol: int) -> Complex:
    waveform = scene.waveform
    count = waveform.subcarriers
    if channel.domain == "frequency":
        return channel.response(symbol * count + waveform.used.start, waveform.used_count)
    # The demodulator sees the channel of the middle of its window.
    middle = (symbol + 1) * (count + waveform.cyclic_prefix) - count // 2 + channel.latency
    offsets = scene.frequencies[waveform.used] - scene.carrier
    return np.concatenate([channel.response(middle, 1, offset) for offset in offsets])
