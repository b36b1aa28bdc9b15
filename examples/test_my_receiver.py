"""Checks a receiver of your own against the theoretical BER. Run it with pytest."""

import numpy as np
import pytest
from gnuradio import blocks, gr
from scipy.special import erfc

import nfisac
import nfisac.blocks

ANTENNAS, SYMBOLS = 32, 50_000


def my_receiver(received, channels):
    """Replace this. From two arrays [symbols, antennas], to QPSK bits [symbols, 2]."""
    combined = np.sum(channels.conj() * received, axis=1)
    return np.column_stack([combined.real < 0, combined.imag < 0])


@pytest.mark.parametrize("snr_db", [-14, -10, -7])
def test_receiver_reaches_the_theoretical_ber(snr_db):
    scene = nfisac.Scene(
        carrier=30e9,
        station={"rx": {"type": "ula", "elements": ANTENNAS}},
        users=[{"position": [3, 1, 0], "velocity": [0, 2, 0]}],
        snr_db=snr_db,
    )
    bits = np.random.default_rng(0).integers(2, size=(SYMBOLS, 2))
    symbols = (1 - 2 * bits) @ [1, 1j] / np.sqrt(2)

    graph, sink = gr.top_block(), blocks.vector_sink_c(ANTENNAS)
    channel = nfisac.blocks.channel(scene, seed=1)
    graph.connect(blocks.vector_source_c(symbols), channel, sink)
    nfisac.blocks.run(graph)
    received = np.reshape(sink.data(), (SYMBOLS, ANTENNAS))
    errors = np.sum(my_receiver(received, channel.response(0, SYMBOLS)[..., 0]) != bits)

    # Maximum-ratio combining multiplies the SNR by the number of antennas.
    expected = bits.size * erfc(np.sqrt(ANTENNAS * 10 ** (snr_db / 10) / 2)) / 2
    assert errors == pytest.approx(expected, abs=4 * np.sqrt(expected))
