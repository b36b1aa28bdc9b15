import numpy as np
import pmt
import pytest
from gnuradio import blocks, gr
from scipy.special import erfc

import nfisac.blocks
from graphs import link, through
from nfisac.blocks.simulation import Simulation
from nfisac.estimation.estimator import Observations
from nfisac.link.frame import Uplink
from nfisac.results.report import summary
from scenes import NOISY, gaussian, polar, small_street, street

random_bytes = np.random.default_rng(0).bytes
THREE_USERS = [{"position": polar(15, angle)} for angle in (-30, 0, 40)]


@pytest.mark.parametrize("code", ["convolutional", "none"])
@pytest.mark.parametrize("modulation", ["qpsk", "16qam", "64qam", "256qam"])
def test_bytes_arrive_as_sent(modulation, code):
    scene = small_street(link={"modulation": modulation, "code": code}, snr_db=35)
    payload = random_bytes(5000)
    assert link(scene, [payload]) == [payload]


@pytest.mark.parametrize("most", [7, 10_000_000])
@pytest.mark.parametrize("frames", [(0, 0, 0), (2, 0, 5.5), (0.01, 3, 1)], ids=str)
def test_users_may_send_any_lengths(frames, most):
    scene = small_street(users=THREE_USERS, snr_db=20)
    payloads = [random_bytes(int(Uplink(scene).payload_bytes * count)) for count in frames]
    assert link(scene, payloads, max_noutput_items=most) == payloads


@pytest.mark.parametrize("angle_deg", [0, 35, -60])
def test_two_users_in_one_direction_are_both_decoded(angle_deg):
    scene = street(
        users=[{"position": polar(distance, angle_deg)} for distance in (8, 30)], **NOISY
    )
    payloads = [random_bytes(8000), random_bytes(8000)]
    assert link(scene, payloads) == payloads


def test_frames_that_fail_their_crc_keep_their_place_and_are_reported(capfd):
    scene = small_street(link={"code": "none"}, snr_db=1)
    payload = random_bytes(20 * Uplink(scene).payload_bytes)
    [received] = link(scene, [payload])
    assert 0.3 < np.mean(np.frombuffer(received, "u1") == np.frombuffer(payload, "u1")) < 1
    assert "20 of 20 frames failed their CRC" in "".join(capfd.readouterr())


@pytest.mark.parametrize("domain", ["frequency", "time"])
def test_perfect_estimates_give_the_theoretical_ber_and_the_code_removes_it(domain):
    scene = small_street(users=THREE_USERS[:1], link={"modulation": "qpsk"}, snr_db=-7)
    user = Simulation(scene, 150, estimator="perfect", domain=domain).complete().users[0].summary()
    assert user["uncoded_ber"] == pytest.approx(erfc(np.sqrt(32 * 10**-0.7 / 2)) / 2, rel=0.15)
    assert user["ber"] == 0
    assert user["ls_nmse_db"] == pytest.approx(7, abs=0.1)


def test_a_seeded_run_repeats_whatever_the_chunks():
    def results(seed, most):
        simulation = Simulation(street(**NOISY), frames=3, seed=seed)
        nfisac.blocks.run(simulation, most)
        return summary(simulation.outcome) | {"seed": None}

    assert results(1, 100) == results(1, 10_000_000) != results(2, 10_000_000)


def test_each_frame_is_estimated_with_its_own_targets():
    scene = small_street(
        frame_interval=0.1,
        echo_snr_db=30,
        station={"position": [-5, 0, 0], "rx": {"type": "ula", "elements": 32}},
    )
    seen, estimator = [], nfisac.blocks.channel_estimator(scene, "ls", sensing=True)
    estimator._estimators = [lambda given: seen.extend(given.targets) or given.channels]
    graph, frames = gr.top_block(), blocks.vector_source_c(gaussian(4 * 8 * 128 * 32), False, 32)
    radar = (
        nfisac.blocks.probe_source(scene, 4),
        nfisac.blocks.echo(scene, framed=True),
        nfisac.blocks.detector(scene),
    )
    graph.connect(*radar, (estimator, 1))
    graph.connect(frames, estimator, blocks.null_sink(32 * gr.sizeof_gr_complex))
    nfisac.blocks.run(graph)
    np.testing.assert_allclose(
        np.array(seen)[:, 0], [[30 - 0.8 * n, -4, 0] for n in range(4)], atol=0.01
    )


def test_a_frame_cut_off_is_reported(capfd):
    estimator = nfisac.blocks.channel_estimator(small_street())
    channels, tags = through(gaussian(2 * 1024 + 50, 32), estimator, width=32)
    assert len(channels) == 2 * 102
    assert [tag.offset for tag in tags if str(tag.key) == "frame"] == [0, 102]
    assert "cut off after 50 of its 1024 items" in "".join(capfd.readouterr())


def test_the_default_estimator_is_as_good_as_a_perfect_one_at_a_ber_of_1e_3():
    scene = nfisac.load_scene(nfisac.DEMO_SCENE).model_copy(update={"snr_db": 4})
    default, perfect = (
        Simulation(scene, 3, estimator=name).complete().users[1].summary()
        for name in (None, "perfect")
    )
    assert 3e-4 < perfect["uncoded_ber"] < 3e-3
    assert default["uncoded_ber"] < 1.15 * perfect["uncoded_ber"]  # about 0.1 dB


@pytest.mark.parametrize("most", [3, 10_000_000])
def test_the_snapshot_block_estimates_as_python_does_and_reports_paths(most):
    scene, graph = small_street(users=THREE_USERS[:1]), gr.top_block()
    noisy = nfisac.Channel(scene, normalize=True).response(0, 40)[..., 0] + 0.1 * gaussian(40, 32)
    block = nfisac.blocks.snapshot_estimator(
        scene.rx_antennas, scene.frequencies[:4], noise_variance=0.01
    )
    sink, messages = blocks.vector_sink_c(32), blocks.message_debug()
    graph.connect(blocks.vector_source_c(noisy.ravel(), False, 32), block, sink)
    graph.msg_connect(block, "paths", messages, "store")
    nfisac.blocks.run(graph, most)

    estimator = nfisac.make_estimator(None, scene.rx_antennas, scene.frequencies[:4])
    expected = estimator(Observations(noisy.reshape(10, 4, 32), np.full(10, 0.01)))
    np.testing.assert_array_equal(sink.data(), expected.ravel())
    last = pmt.to_python(messages.get_message(9))
    assert last["frame"] == 9
    assert last["paths"][0]["direction"] == pytest.approx(polar(1, -30), abs=1e-3)
