import copy

import numpy as np
import pytest

import nfisac
from nfisac.errors import InputError
from nfisac.propagation import meshes
from nfisac.propagation.snapshots import take_snapshots
from nfisac.scattering import dwell
from nfisac.sensing.probe import probe
from shapes import (
    CARRIER,
    WAVELENGTH,
    error,
    sphere,
)

CAR = {"name": "car", "mesh": nfisac.CAR_MESH, "position": [12, 3, 0], "velocity": [-12, 5, 0]}
POINT = {"position": [20, -9, 1], "rcs_dbsm": -10}


def scene(*targets, tx=2, **keys):
    station = {
        "position": [0, 0, 2],
        "rx": {"type": "ula", "elements": 24},
        "tx": {"type": "ula", "elements": tx, "axis": "z"},
    }
    waveform = {"subcarriers": 128, "spacing": 960e3, "cyclic_prefix": 16, "symbols": 4}
    return nfisac.Scene(
        **{"carrier": CARRIER, "station": station, "waveform": waveform, "targets": targets, **keys}
    )


def noise(*shape):
    return (np.random.default_rng(0).normal(size=(*shape, 2)) @ [1, 1j]).astype(np.complex64)


def test_mesh_sphere_is_as_strong_as_a_point_of_its_cross_section(tmp_path):
    sphere([0, 0, 0], 0.5, 5).export(tmp_path / "ball.stl")
    ball = {"mesh": tmp_path / "ball.stl", "position": [40, 0, 1.5]}
    point = {"position": [39.5, 0, 2], "rcs_dbsm": 10 * np.log10(np.pi * 0.25)}
    mesh, truth = (nfisac.Echo(scene(target)).response(64, 1) for target in (ball, point))
    assert abs(mesh) == pytest.approx(abs(truth), rel=0.025)


@pytest.mark.parametrize("ground", [None, "concrete"])
def test_frequency_domain_stream_matches_the_snapshots(ground):
    street = scene(CAR, POINT, ground=ground, frame_interval=7e-4)
    _, truth = take_snapshots(street, 3)
    sent = noise(3, 4, 128, 2)
    received = nfisac.Echo(street, framed=True).process(sent.reshape(-1, 2)).reshape(3, 4, 128, -1)
    assert error(received[:, 0], np.einsum("nfrt,nft->nfr", truth, sent[:, 0])) < 0.005


@pytest.mark.parametrize("position", [[12, 3, 0], [2.5, 1.5, 0]])
def test_time_domain_stream_matches_the_solver(position):
    street, offset, sample = scene({**CAR, "position": position}, tx=1), 41e6, 20_000
    echo, rate = nfisac.Echo(street, "time"), street.waveform.sample_rate
    tone = np.exp(2j * np.pi * offset / rate * np.arange(sample + echo.latency + 1))
    truth = dwell(
        meshes.targets(street),
        *meshes.dipoles(street.station, street.wavelength),
        [CARRIER + offset],
        [sample / rate],
    )
    assert error(echo.process(tone[:, None])[-1] / tone[sample], WAVELENGTH * truth.ravel()) < 0.005


@pytest.mark.parametrize("domain", ["frequency", "time"])
def test_output_does_not_depend_on_the_chunks(domain):
    sent = noise(1480, 2) * (np.arange(1480)[:, None] // 300 % 3 > [0, 1])
    whole, parts = (nfisac.Echo(scene(CAR, POINT, echo_snr_db=0), domain) for _ in range(2))
    assert np.array_equal(
        whole.process(sent), np.concatenate([parts.process(part) for part in np.split(sent, 40)])
    )


def test_moved_mesh_target_echoes_from_its_new_place():
    rigid = {**CAR, "wheels": [], "yaw_deg": 20}
    moved, there = (
        nfisac.Echo(scene(rigid)),
        nfisac.Echo(scene({**rigid, "position": [30, -5, 0], "velocity": [0, 0, 0]})),
    )
    before = moved.response(0, 128)
    moved.move("car", [30, -5, 0], [0, 0, 0], at_sample=128)
    assert error(moved.response(128, 128), there.response(0, 128)) < 1e-4
    assert np.array_equal(moved.response(0, 128), before)


@pytest.mark.parametrize(("carrier", "elements", "snr_db"), [(30e9, 256, 0), (4.9e9, 64, None)])
def test_radar_reports_each_object_once(carrier, elements, snr_db):
    targets = [
        CAR,
        {**CAR, "name": "", "position": [19, -6, 0], "velocity": [8, 1, 0]},
        {"position": [30, 15, 2]},
    ]
    station = {"position": [0, 0, 2], "rx": {"type": "ula", "elements": elements}}
    street = nfisac.Scene(carrier=carrier, station=station, targets=targets, echo_snr_db=snr_db)
    echoes = nfisac.Echo(street).process(probe(street).reshape(-1, 1)).reshape(14, 1024, -1)
    found = sorted(nfisac.Radar(street).detect(echoes), key=lambda one: one.position[0])
    for detection, target, reach in zip(found, street.targets, (2.4, 2.4, 0.02), strict=True):
        assert np.linalg.norm(np.subtract(detection.position, target.position)[:2]) < reach
        radial = np.dot(target.velocity, target.position) / np.linalg.norm(target.position)
        assert detection.radial_velocity == pytest.approx(radial, abs=1.5)


@pytest.mark.parametrize(
    ("target", "more", "cause"),
    [
        ("mesh: gone.obj", "", r":4: targets\[0\]: .*gone.obj.*no such file"),
        ("mesh: car.obj, rcs_dbsm: 3", "", "unknown key 'rcs_dbsm'"),
        ("mesh: car.obj, materials: {body: ruber}", "", r"materials.body: .*'rubber'"),
        ("mesh: car.obj, wheels: [{centre: [0, 0, 9], radius: 1}]", "", "no face lies within"),
        ("mesh: car.obj, length: 0.004", "", "under a wavelength"),
        ("mesh: car.obj", "ground: true", "antenna is not above"),
        ("rcs_dbsm: vehicel", "", "did you mean 'vehicle'"),
    ],
)
def test_bad_mesh_target_is_refused_by_name(tmp_path, target, more, cause):
    (tmp_path / "car.obj").write_bytes(nfisac.CAR_MESH.read_bytes())
    lines = [
        "carrier: 5e9",
        "station: {rx: {type: ula, elements: 4}}",
        "targets:",
        f"- {{position: [9, 0, 0], {target}}}",
        more,
    ]
    (tmp_path / "a.yaml").write_text("\n".join(lines))
    with pytest.raises(InputError, match=cause):
        nfisac.load_scene(tmp_path / "a.yaml")


def test_point_takes_its_cross_section_from_a_class():
    assert scene({"position": [9, 0, 0], "rcs_dbsm": "Small drone"}).targets[0].rcs_dbsm == -12.81


def test_scene_with_a_mesh_can_be_copied_and_written_out(tmp_path):
    street = scene({**CAR, "materials": {"body": 3 - 0.3j, "rims": np.inf}}, ground=True)
    truth = nfisac.Echo(street).response(0, 4)
    (tmp_path / "a.yaml").write_text(street.model_dump_json())
    for same in copy.deepcopy(street), nfisac.load_scene(tmp_path / "a.yaml"):
        assert np.array_equal(nfisac.Echo(same).response(0, 4), truth)
