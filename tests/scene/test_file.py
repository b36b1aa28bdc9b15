import re

import numpy as np
import pytest

import nfisac
from nfisac.errors import InputError
from nfisac.scene.arrays import rayleigh_distance
from scenes import NOISY, STREET_FILE, street

CUSTOM = "carrier: 3e9\nstation: {rx: {type: custom, positions: array.csv}}"


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "scene.yaml").write_bytes(text.encode(encoding))
        return nfisac.load_scene(tmp_path / "scene.yaml")

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_gives_the_scene_that_python_does(load, encoding, newline):
    assert load(STREET_FILE.replace("\n", newline), encoding) == street(**NOISY)


def test_yaml_does_not_guess_at_values(load):
    scene = load(STREET_FILE.replace("72", "072").replace("pole", "no"))
    assert (scene.waveform.cyclic_prefix, scene.scatterers[0].name) == (72, "no")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("snr_db: 10", "snr: 10", "unknown key 'snr'; did you mean 'snr_db'?"),
        ("rcs_dbsm: 5", "rcs_dbm: 5", ":13: scatterers[0]: unknown key 'rcs_dbm'"),
        ("snr_db: 10", "snr_db: 10\nsnr_db: 3", ":9: the key 'snr_db' is repeated"),
        ("30e9", "30 GHz", ":2: carrier: expected a number in SI units, not '30 GHz'"),
        ("30e9", "30", "write 30 GHz as 30e9"),
        ("30e9", ".nan", ":2: carrier: expected"),
        ("carrier: 30e9\n", "", "'carrier' is missing"),
        ("[30, -4, 0]", "[30, -4]", ":11: targets[0].position: expected [x, y, z]"),
        ("[van, pole]", "[van, pol]", "users[0].via: no target or scatterer is named 'pol'"),
        ("name: pole", "name: van", "'van' is given to 2 things"),
        ("elements: 256", "elements: 1000000", ":6: station.rx.elements: expected less than"),
        ("16qam", "17qam", "link.modulation: expected 'qpsk', '16qam', '64qam' or '256qam'"),
        ("version: 1", "version: 2", "reads version 1 scenes, not version 2"),
        ("[20, 5, 0]", "[0, 0, 0]", "'user0' is within a wavelength of an antenna"),
        ("snr_db: 10", "frame_interval: 1e-5", "a probe and an uplink take"),
        ("30e9", "!!python/object/apply:os.getcwd []", ":2: could not determine a constructor"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_cause(load, old, new, message):
    with pytest.raises(InputError, match=rf"scene\.yaml.*{re.escape(message)}"):
        load(STREET_FILE.replace(old, new, 1))


@pytest.mark.parametrize(
    "table",
    [
        "0,1,2\n3,4,5",
        "x;y;z\n0;1;2\n3;4;5",
        "−0\t1\t2\n3\t4\t5",
        "# x, y, z\n 0.0e+00  1 2\n3 4 5 ",
        "\ufeffx,y,z\r\n0,1,2\r\n\r\n3,4,5\r\n",
        '# surveyed\nname, Z, X, Y\n"a,b", 2, 0, 1\nc, 5, 3, 4\n',
    ],
)
def test_antennas_come_from_a_csv_file_beside_the_scene(load, tmp_path, table):
    (tmp_path / "array.csv").write_bytes(table.encode())
    assert load(CUSTOM).rx_antennas.tolist() == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(
    "table", ["0,1,2\n3,4", "0;1;2\n0,1;0,2;0,3", "0,1,2\n#N/A,4,5", "0,1,2\n3,four,5"]
)
def test_a_bad_csv_row_is_named(load, tmp_path, table):
    (tmp_path / "array.csv").write_text(table)
    with pytest.raises(InputError, match=r"array\.csv:2: "):
        load(CUSTOM)


def test_arrays_are_centred_on_the_station_and_ascend():
    rx, tx = {"type": "upa", "elements": [3, 2], "spacing": 2}, {"type": "ula", "elements": 2}
    scene = street(station={"position": [1, 0, 10], "rx": rx, "tx": tx | {"axis": "z"}})
    assert scene.rx_antennas.tolist() == [[1, y, z] for z in (9, 11) for y in (-2, 0, 2)]
    np.testing.assert_allclose(scene.tx_antennas[:, 2] - 10, [-0.0024983, 0.0024983], rtol=1e-4)


def test_rayleigh_distance_of_a_half_wavelength_line():
    scene = street()
    expected = 255**2 * scene.wavelength / 2
    assert rayleigh_distance(scene.rx_antennas, scene.wavelength) == pytest.approx(expected)
