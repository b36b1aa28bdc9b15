import json
import re

import numpy as np
import pytest

import nfisac
from closed_form import channel_paths, echo_paths, error_db, response
from scenes import NOISY, STREET_FILE, gaussian, small_street, ula
from toy_models import write_gain_model


@pytest.fixture
def write_scene(tmp_path):
    def write(**changes):
        scene = small_street(**changes)
        (tmp_path / "scene.yaml").write_text(scene.model_dump_json())
        return scene

    return write


def test_demo_writes_a_page_that_needs_no_other_file(nfisac_command, tmp_path):
    nfisac_command("demo", "--out", "out")
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert [user["ber"] for user in report["users"]] == [0, 0]
    assert all(user["nmse_db"] < user["ls_nmse_db"] - 10 for user in report["users"])
    assert {len(frame["detections"]) for frame in report["frames"]} == {3}
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert re.findall(r'(?:src|href)="(.{14})', page) == ["data:image/png"] * 5
    assert "324.9 m" in page
    found = report["recognition"]["frames"][0]["detections"]
    assert sorted(each["label"] for each in found) == ["car", "motorcycle", "person"]
    assert "<td>motorcycle</td>" in page


def test_run_returns_a_file_byte_for_byte(nfisac_command, tmp_path):
    (tmp_path / "scene.yaml").write_text(STREET_FILE)
    (tmp_path / "file").write_bytes(content := np.random.default_rng(0).bytes(30_001))
    nfisac_command("run", "scene.yaml", "--out", "out", "--send", "file")
    assert (tmp_path / "out/received.bin").read_bytes() == content
    [detection] = json.loads((tmp_path / "out/report.json").read_text())["frames"][0]["detections"]
    assert detection["position"] == pytest.approx([30, -4, 0], abs=0.02)
    assert detection["radial_velocity"] == pytest.approx(-7.93, abs=0.3)


@pytest.mark.parametrize(
    ("changes", "users", "detections"),
    [({"users": []}, 0, 1), ({"targets": [], "users": [{"position": [9, 0, 0]}]}, 1, 0)],
)
def test_run_takes_a_radar_or_a_link_alone(
    nfisac_command, write_scene, tmp_path, changes, users, detections
):
    write_scene(**changes)
    nfisac_command("run", "scene.yaml", "--out", ".", "--frames", 2)
    report = json.loads((tmp_path / "report.json").read_text())
    assert len(report["users"]) == users
    assert [len(frame["detections"]) for frame in report["frames"]] == [detections] * 2


def test_names_stay_text_in_the_report(nfisac_command, write_scene, tmp_path):
    write_scene(users=[{"name": r"<b id=x>$\frac$", "position": [9, 0, 0]}])
    nfisac_command("run", "scene.yaml", "--out", ".")
    assert r"&lt;b id=x&gt;$\frac$" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.yaml"], "missing.yaml: No such file"),
        (["scene.yaml", "--estimator", "cat-cenet"], "cat-cenet does not fit"),
        (["scene.yaml", "--estimator", "nan.onnx"], "nan.onnx must give finite values"),
        (["scene.yaml", "--send", "missing"], "missing: No such file"),
        (["scene.yaml", "--send", "report.json"], "is also an input"),
        (["scene.yaml", "--domain", "tim"], "did you mean 'time'"),
    ],
)
def test_a_failed_run_leaves_the_earlier_report(
    nfisac_command, write_scene, tmp_path, arguments, message
):
    write_gain_model(tmp_path / "nan.onnx", write_scene(), np.nan)
    (tmp_path / "report.json").write_text("earlier")
    nfisac_command("run", *arguments, "--out", ".", fails_with=message)
    assert (tmp_path / "report.json").read_text() == "earlier"


def test_simulate_writes_each_frames_noiseless_response(nfisac_command, write_scene, tmp_path):
    users = [
        {"position": [20, 5, 0], "velocity": [0, 9, 0], "via": ["van"]},
        {"position": [9, 1, 0]},
    ]
    station = {"rx": ula(32), "tx": ula(3)}
    scene = write_scene(users=users, station=station, frame_interval=0.1, **NOISY)
    nfisac_command("simulate", "scene.yaml", "--out", "set.npz", "--frames", 3)
    stored, times = np.load(tmp_path / "set.npz"), np.full(128, 0.2)
    channels = response(channel_paths, scene, 2, times, stored["frequencies"])
    assert error_db(stored["channels"][4:], np.moveaxis(channels, 2, 0)) < -90
    assert (
        error_db(stored["echoes"][2], response(echo_paths, scene, 3, times, stored["frequencies"]))
        < -90
    )
    np.testing.assert_allclose(stored["positions"][4:], [[20, 6.8, 0], [9, 1, 0]])


def test_estimate_names_its_method(nfisac_command, tmp_path):
    scene, channels = small_street(), gaussian(3, 1, 32)
    np.savez(
        tmp_path / "in.npz",
        channels=channels,
        frequencies=[30e9],
        antenna_positions=scene.rx_antennas,
    )
    write_gain_model(tmp_path / "half.onnx", scene)
    nfisac_command("estimate", "in.npz", "--out", "out.npz", "--method", "half.onnx")
    nfisac_command(
        "estimate", "in.npz", "--out", "out.npz", "--method", "perfect", fails_with="true channel"
    )
    stored = np.load(tmp_path / "out.npz")
    assert stored["method"] == "half.onnx"
    np.testing.assert_allclose(stored["channels"], channels / 2, rtol=1e-5)


def test_doctor_passes_here_and_explains_a_broken_install(nfisac_command, tmp_path):
    assert nfisac_command("doctor").startswith("ok       SIMD kernels")
    (tmp_path / "pmt.py").write_text("raise ImportError('numpy.core.multiarray failed to import')")
    nfisac_command("doctor", fails_with="To fix: GNU Radio needs the NumPy that it was built with")


def test_bench_measures_every_case(nfisac_command):
    table = nfisac_command("bench", "--seconds", 0.001, "--rounds", 1)
    assert re.search(r"gridless, in its block +\| [1-9]", table)
    assert len(re.findall(r"^\| (channel|echo), \w+ +\| \d+ +\| \d+ +\| \d+ ", table, re.M)) == 6


def test_run_with_mesh_targets_finds_each_once_and_pictures_them(nfisac_command, tmp_path):
    nfisac_command(
        "run", nfisac.DEMO_SCENE.with_name("traffic.yaml"), "--out", "out", "--frames", 2
    )
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert [len(frame["detections"]) for frame in report["frames"]] == [3, 3]
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert {"Near-field images", "Micro-Doppler"} < set(re.findall("<h2>(.*)</h2>", page))


def test_rcs_of_a_plate_peaks_at_its_closed_form(nfisac_command, tmp_path):
    (tmp_path / "plate.obj").write_text("v 0 0 0\nv 0 1 0\nv 0 1 2\nv 0 0 2\nf 1 2 3 4")
    nfisac_command("rcs", "plate.obj", "--frequency", "10e9", "--out", "out")
    azimuths, *levels = np.loadtxt(tmp_path / "out/rcs.csv", delimiter=",", skiprows=1).T
    assert len(azimuths) == 360
    assert np.array(levels)[:, [0, 180]] == pytest.approx(
        10 * np.log10(4 * np.pi * 4 / 0.029979**2), abs=0.02
    )
    assert (tmp_path / "out/rcs.png").read_bytes().startswith(b"\x89PNG")
    nfisac_command("rcs", "plate.step", fails_with="FreeCAD")
