import numpy as np
import pytest

import nfisac
from closed_form import error_db
from dwells import cross_scene, point_echoes, small_cross
from nfisac.errors import InputError
from nfisac.propagation.world import bistatic_gain
from nfisac.recognition.sounding import Sounding


def sounded(scene):
    """The first frame's matrices, and the closed form at the middle of its pilots."""
    sounding = Sounding(scene)
    pilots, dwell = sounding.pilots(), sounding.dwell
    echoes = nfisac.Echo(scene, framed=True).process(pilots.reshape(-1, pilots.shape[2]))
    truth = sum(point_echoes(dwell, each.position, each.velocity)[0] for each in scene.targets)
    matrices = sounding.matrices(echoes.reshape(*pilots.shape[:2], -1))
    return matrices, truth * bistatic_gain(scene.wavelength, 1)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"sensing": {"subcarriers": 16}},
        {"sensing": {"subcarriers": 1}, "station": small_cross(13)},
        {"waveform": {"subcarriers": 333, "spacing": 240e3, "cyclic_prefix": 0, "symbols": 23}},
    ],
)
def test_still_points_near_and_far_give_their_channel(changes):
    targets = [{"position": [6, 3, 1]}, {"position": [40, -30, 0]}]
    for target in targets:
        assert error_db(*sounded(cross_scene(targets=[target], **changes))) < -45


def test_motion_within_the_probe_only_shifts_the_direction():
    matrices, truth = sounded(
        cross_scene(targets=[{"position": [30, 0, 1], "velocity": [15, 0, 0]}])
    )
    phases = np.angle(matrices / truth).mean(axis=(0, 1))
    slope, residue = np.polyfit(np.arange(64), phases, 1, full=True)[:2]
    assert abs(slope[0]) * 64 / (2 * np.pi) == pytest.approx(0.056, abs=0.005)  # beams
    assert np.sqrt(residue / 64) < 0.01


def test_no_two_antennas_share_a_pilot_and_most_subcarriers_stay_free():
    pilots = Sounding(cross_scene()).pilots()
    assert np.count_nonzero(pilots, axis=2).max() == 1
    assert np.count_nonzero(pilots.any(axis=(0, 2))) <= 8 * 30


@pytest.mark.parametrize(
    ("waveform", "cause"),
    [({"symbols": 2}, "symbols of 6 or more"), ({"subcarriers": 40}, "no room")],
)
def test_a_waveform_that_cannot_sound_the_array_is_refused(waveform, cause):
    with pytest.raises(InputError, match=cause):
        Sounding(cross_scene(waveform=waveform, frame_interval=None))
