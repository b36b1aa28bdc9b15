import numpy as np
import pmt
import pytest
from gnuradio import blocks, digital, gr

import nfisac
import nfisac.blocks
from closed_form import error_db
from graphs import through
from scenes import NOISY, gaussian, small_street, street, ula


def tag(offset):
    return gr.tag_utils.python_to_tag((offset, pmt.intern("mark"), pmt.PMT_T, pmt.PMT_NIL))


@pytest.mark.parametrize("domain", ["frequency", "time"])
@pytest.mark.parametrize("most", [1, 37, 100_000])
@pytest.mark.parametrize(
    ("block", "medium"),
    [(nfisac.blocks.channel, nfisac.Channel), (nfisac.blocks.echo, nfisac.Echo)],
)
def test_output_is_the_same_at_any_max_noutput_items(block, medium, most, domain):
    scene, sent = street(station={"rx": ula(257)}, **NOISY), gaussian(2500, 1)
    received, _ = through(sent, block(scene, domain, seed=4), width=257, max_noutput_items=most)
    np.testing.assert_array_equal(received, medium(scene, domain, seed=4).process(sent))


def test_tags_follow_the_latency():
    channel = nfisac.blocks.channel(small_street(), "time")
    _, tags = through(gaussian(100, 1), channel, width=32, tags=[tag(20)])
    assert [one.offset for one in tags] == [20 + channel.latency]


@pytest.mark.parametrize("position", [[9, -2, 0], (9.0, -2.0, 0.0), np.array([9.0, -2, 0])])
def test_a_message_moves_as_the_setter_does(position, capfd):
    by_message, by_setter = (nfisac.blocks.echo(small_street()) for _ in range(2))
    by_setter.move("van", position, at_sample=256)
    for message in {"name": "bus"}, {"name": "van", "position": position, "at_sample": 256}:
        by_message._post(pmt.intern("move"), pmt.to_pmt(message))
    moved, expected = (
        through(gaussian(600, 1), echo, width=32)[0] for echo in (by_message, by_setter)
    )
    np.testing.assert_array_equal(moved, expected)
    assert error_db(moved, nfisac.Echo(small_street()).process(gaussian(600, 1))) > 0
    assert "nothing here is named 'bus'" in "".join(capfd.readouterr())


def test_in_tree_ofdm_passes_packets_through_the_time_domain():
    waveform = {"subcarriers": 64, "spacing": 312.5e3, "cyclic_prefix": 16}
    scene = street(waveform=waveform, station={"rx": ula(4)}, snr_db=35)
    packets = list(np.random.default_rng(0).bytes(40 * 96))
    graph, sink = gr.top_block(), blocks.vector_sink_b()
    antennas = blocks.vector_to_streams(gr.sizeof_gr_complex, 4)
    graph.connect(
        blocks.vector_source_b(packets + [0] * 3 * 96),  # the receiver holds the last few back
        blocks.stream_to_tagged_stream(1, 1, 96, "packet_length"),
        digital.ofdm_tx(bps_payload=2),
        blocks.multiply_const_cc(52**-0.5),
        # Without gaps, ofdm_rx loses a packet whenever its timing slips by a sample.
        digital.burst_shaper_cc([], 0, 200, False, "packet_length"),
        blocks.tag_gate(gr.sizeof_gr_complex),
        nfisac.blocks.channel(scene, "time", normalize=True),
        antennas,
        digital.ofdm_rx(bps_payload=2),
        sink,
    )
    for unused in range(1, 4):
        graph.connect((antennas, unused), blocks.null_sink(gr.sizeof_gr_complex))
    nfisac.blocks.run(graph)
    assert list(sink.data())[: len(packets)] == packets


def test_ofdm_through_the_time_domain_meets_the_frequency_response(capfd):
    scene = small_street(users=[{"position": [20, 5, 0], "via": ["pole"]}])
    tones = gaussian(6, 128, 1) * (abs(np.arange(128) - 64) < 50)[:, None]
    channel = nfisac.blocks.channel(scene, "time")
    chain = (
        nfisac.blocks.ofdm_modulator(scene),
        channel,
        nfisac.blocks.ofdm_demodulator(scene, skip=channel.latency),
    )
    received, _ = through(tones.reshape(-1, 1), *chain, width=32)
    expected = nfisac.Channel(scene).process(tones[:5].reshape(-1, 1))
    assert error_db(received, expected) < -45
    assert "the last symbol was cut off after 166 of its 176 items" in "".join(capfd.readouterr())


def test_ofdm_moves_a_tag_to_the_start_of_its_symbol():
    modulator = nfisac.blocks.ofdm_modulator(small_street(), antennas=3)
    _, tags = through(gaussian(384, 3), modulator, width=3, tags=[tag(0), tag(383)])
    assert [one.offset for one in tags] == [0, 2 * 176]
