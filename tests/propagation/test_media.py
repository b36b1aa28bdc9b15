import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import closed_form
import nfisac
from closed_form import channel_paths, echo_paths, error_db, tone_grid
from scenes import NOISY, gaussian, polar, small_street, street, ula

rng = np.random.default_rng(7)
CROWD = [
    {"name": f"t{i}", "position": rng.uniform([4, -40, -3], [70, 40, 3]), "velocity": v}
    for i, v in enumerate(rng.uniform(-30, 30, (40, 3)))
]
SCENES = {
    "street": street(),
    "close and fast": street(
        targets=[{"name": "van", "position": [1.5, 2, 0.3], "velocity": [40, -60, 5]}],
        users=[
            {"position": [2, -3, 0], "velocity": [30, 50, 0], "via": ["van"]},
            {"position": [9, 1, 1], "line_of_sight": False, "via": ["van", "pole"]},
        ],
    ),
    "forty paths, odd sizes": street(
        waveform={"subcarriers": 333, "cyclic_prefix": 25, "spacing": 360e3},
        station={"rx": ula(37), "tx": ula(3), "position": [-2, 1, 6]},
        targets=CROWD,
        users=[{"position": [9, 2, 0], "line_of_sight": False, "via": [t["name"] for t in CROWD]}],
    ),
    "cross": street(station={"rx": ula(33, axis="z"), "tx": ula(20, spacing=0.3)}),
    "planar": street(station={"rx": {"type": "upa", "elements": [24, 13]}}),
    "distributed": street(
        carrier=3.5e9,
        station={
            "rx": {"type": "custom", "positions": rng.uniform(-25, 25, (9, 3))},
            "tx": {"type": "custom", "positions": rng.uniform(-25, 25, (3, 3))},
        },
    ),
    "narrow band": street(waveform={"subcarriers": 64, "spacing": 15e3, "cyclic_prefix": 16}),
}
each_scene = pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
each_medium = pytest.mark.parametrize(
    ("medium", "paths"),
    [(nfisac.Channel, channel_paths), (nfisac.Echo, echo_paths)],
    ids=["channel", "echo"],
)


def inputs_of(medium, scene):
    return len(scene.users if medium is nfisac.Channel else scene.tx_antennas)


@each_scene
@each_medium
def test_frequency_domain_matches_the_closed_form(scene, medium, paths):
    items, inputs = np.arange(1500), inputs_of(medium, scene)
    sent = gaussian(len(items), inputs)
    truth = closed_form.response(paths, scene, inputs, *tone_grid(scene, items))
    assert error_db(medium(scene).process(sent), np.einsum("nmi,ni->nm", truth, sent)) < -90
    assert error_db(medium(scene).response(0, len(items)), truth) < -90


@each_scene
@each_medium
@pytest.mark.parametrize("shares", [[0.4], [-0.4], [-0.37, -0.11, 0, 0.23, 0.39]], ids=str)
def test_time_domain_matches_the_closed_form(scene, medium, paths, shares):
    rate, inputs = scene.waveform.sample_rate, inputs_of(medium, scene)
    weights = gaussian(inputs, len(shares))

    def signal(index, times):
        return np.exp(2j * np.pi * rate * np.multiply.outer(times, shares)) @ weights[index]

    samples = np.arange(1300)
    subject = medium(scene, "time")
    actual = subject.process(np.stack([signal(i, samples / rate) for i in range(inputs)], axis=1))
    settled = samples[200::7]
    expected = closed_form.received(paths, scene, signal, (settled - subject.latency) / rate)
    assert error_db(actual[settled], expected) < -53


@each_medium
def test_every_instruction_set_gives_the_same_output(each_simd_target, medium, paths):
    scene = SCENES["forty paths, odd sizes"].model_copy(update=NOISY)
    sent = gaussian(700, inputs_of(medium, scene))
    held = [medium(scene, domain).process(sent) for domain in ("frequency", "time")]
    nfisac._kernels.hold_simd_target("")
    for domain, output in zip(("frequency", "time"), held, strict=True):
        assert error_db(output, medium(scene, domain).process(sent)) < -100


@each_medium
def test_doppler_is_still_exact_after_three_hours(medium, paths):
    scene = street()
    first = int(3 * 3600 / scene.waveform.symbol_duration) * 1024 + 900
    truth = closed_form.response(paths, scene, 1, *tone_grid(scene, first + np.arange(300)))
    assert error_db(medium(scene).response(first, 300), truth) < -90


def test_time_domain_response_is_at_the_carrier_plus_the_offset():
    scene, samples = SCENES["close and fast"], np.arange(5000, 5050)
    channel = nfisac.Channel(scene, "time")
    times = (samples - channel.latency) / scene.waveform.sample_rate
    truth = closed_form.response(channel_paths, scene, 2, times, np.full(50, 30e9 + 2e7))
    assert error_db(channel.response(5000, 50, offset=2e7), truth) < -90


def test_framed_streams_hold_only_their_own_bursts():
    scene = small_street(frame_interval=0.01)
    items = np.arange(128 * 8)
    times, frequencies = tone_grid(scene, items)
    for medium, paths, start in [
        (nfisac.Echo, echo_paths, 0.03),
        (nfisac.Channel, channel_paths, 0.03 + 8 * 176 / 61.44e6),
    ]:
        truth = closed_form.response(paths, scene, 1, start + times, frequencies)
        assert (
            error_db(medium(scene, framed=True).response(3 * len(items), len(items)), truth) < -90
        )


def test_phase_matches_quadriga():
    import quadriga_lib

    scene = street(users=[{"position": [20, 5, 1], "line_of_sight": False, "via": ["pole"]}])
    user, pole = np.array([20.0, 5, 1]), np.array([[12.0], [9], [0]])
    omni = quadriga_lib.arrayant.generate("omni")
    array = quadriga_lib.arrayant.generate("ula", freq=30e9, N=256, spacing=0.5)
    array["element_pos"] = scene.rx_antennas.T
    length = np.linalg.norm(user - pole[:, 0]) + np.linalg.norm(pole)
    polarisation = np.array([[1.0], [0], [0], [0], [0], [0], [-1], [0]])
    still = np.zeros(3)
    real, imag = quadriga_lib.arrayant.get_channels_spherical(
        omni, array, pole, pole, np.ones(1), np.array([length]), polarisation,
        user, still, still, still, 30e9, True,
    )[:2]  # fmt: skip
    ours = nfisac.Channel(scene).response(512, 1)[0, :, 0]
    assert abs(np.angle(ours / (real + 1j * imag).ravel())).max() < 1e-4


def test_far_user_converges_to_a_plane_wave():
    scene = street(users=[{"position": polar(1e6, 30)}])
    response = nfisac.Channel(scene).response(512, 1)[0, :, 0]
    np.testing.assert_allclose(response[1:] / response[:-1], 1j, atol=1e-4)


@pytest.mark.parametrize("domain", ["frequency", "time"])
@pytest.mark.parametrize("medium", [nfisac.Channel, nfisac.Echo])
@given(cuts=st.lists(st.integers(0, 900), max_size=12))
def test_output_does_not_depend_on_how_the_stream_is_cut(domain, medium, cuts):
    scene = SCENES["forty paths, odd sizes"].model_copy(update=NOISY)
    sent = gaussian(900, inputs_of(medium, scene))
    whole, pieces = medium(scene, domain, 3), medium(scene, domain, 3)
    for subject in whole, pieces:
        subject.move("t3", velocity=[300, 0, 0], at_sample=1)
    parts = [pieces.process(sent[a:b]) for a, b in itertools.pairwise([0, *sorted(cuts), 900])]
    np.testing.assert_array_equal(np.concatenate(parts), whole.process(sent))


def test_time_domain_stays_right_when_its_history_wraps():
    scene = street(
        station={"rx": ula(2), "tx": ula(600)}, targets=[{"position": [900, 0, 0]}], users=[]
    )
    echo = nfisac.Echo(scene, "time")
    turns = np.exp(2j * np.pi * 0.1 * np.arange(14_000))
    received = echo.process(np.outer(turns, np.ones(600)))[1000:, 0] / turns[1000:]
    np.testing.assert_allclose(received, received[0], rtol=1e-4)


def test_a_path_too_long_for_the_time_domain_is_refused():
    channel = nfisac.Channel(street(users=[{"position": [9e7, 0, 0]}]), "time")
    with pytest.raises(ValueError, match="time domain holds at most"):
        channel.process(np.ones((4, 1)))


def test_a_move_starts_at_the_next_symbol_and_keeps_the_past():
    scene = small_street()
    channel = nfisac.Channel(scene)
    before = channel.response(0, 640)
    channel.process(np.ones((130, 1)))
    channel.move("user0", position=[9, -2, 0])

    start = 2 * scene.waveform.symbol_duration
    user = {"position": [9, -2 - start, 0], "velocity": [0, 1, 0], "via": ["van", "pole"]}
    expected = np.concatenate(
        [before[:256], nfisac.Channel(small_street(users=[user])).response(256, 384)]
    )
    assert error_db(channel.response(0, 640), expected) < -100
    assert error_db(channel.process(np.ones((510, 1))), expected[130:, :, 0]) < -100


def test_moves_may_be_scheduled_in_any_order():
    moves = [{"velocity": [900, 0, 0], "at_sample": 128}, {"velocity": [0, 0, 0], "at_sample": 512}]
    responses = []
    for order in moves, moves[::-1]:
        echo = nfisac.Echo(small_street())
        for move in order:
            echo.move("van", **move)
        responses.append(echo.response(0, 1024))
    np.testing.assert_array_equal(*responses)
    np.testing.assert_array_equal(responses[0][512:640], responses[0][896:])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("bus", [1, 2, 3]), "nothing here is named 'bus'; the names are: user0, van, pole"),
        (("van", [1, 2]), "three numbers"),
        (("van", [1, np.nan, 2]), "must be finite"),
    ],
)
def test_a_bad_move_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        nfisac.Echo(small_street()).move(*arguments)


def test_input_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match=r"shape \(n, 1\), not \(5, 2\)"):
        nfisac.Channel(small_street()).process(np.ones((5, 2)))


def test_normalizing_scales_signal_and_noise_alike():
    scene = small_street(**NOISY)
    plain, unit = nfisac.Channel(scene), nfisac.Channel(scene, normalize=True)
    assert np.mean(abs(unit.response(0, 128)) ** 2) == pytest.approx(1, rel=1e-4)
    assert unit.noise_variance == pytest.approx(0.1)
    sent = gaussian(200, 1)
    assert error_db(unit.process(sent), unit.scale * plain.process(sent)) < -100
