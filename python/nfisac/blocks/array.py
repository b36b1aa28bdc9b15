"""The C++ blocks for OFDM and combining across an array, made from a scene."""

from gnuradio import gr

from nfisac import _blocks, _kernels
from nfisac.scene import Scene


def ofdm_modulator(scene: Scene, antennas: int = 1) -> gr.basic_block:
    """Subcarriers in, samples with their cyclic prefix out, each a vector of `antennas`."""
    waveform = scene.waveform
    return _blocks.ArrayOfdm(
        _kernels.Domain.time, antennas, waveform.subcarriers, waveform.cyclic_prefix, 0
    )


def ofdm_demodulator(scene: Scene, antennas: int | None = None, skip: int = 0) -> gr.basic_block:
    """The inverse, by default for the receive array. `skip` drops a channel's latency."""
    waveform = scene.waveform
    antennas = len(scene.rx_antennas) if antennas is None else antennas
    return _blocks.ArrayOfdm(
        _kernels.Domain.frequency, antennas, waveform.subcarriers, waveform.cyclic_prefix, skip
    )


def mmse_combiner(scene: Scene) -> gr.basic_block:
    """Frames and the estimator's channels in; users' symbols and their error variances out."""
    waveform = scene.waveform
    layout = _blocks.FrameLayout(
        subcarriers=waveform.subcarriers,
        first_used=waveform.used.start,
        used=waveform.used_count,
        symbols=waveform.symbols,
        pilot_symbols=scene.link.pilot_symbols,
    )
    return _blocks.MmseCombiner(len(scene.rx_antennas), len(scene.users), layout)
