import numpy as np
import pytest

import nfisac
from nfisac.errors import InputError
from scenes import gaussian

GOOD = {
    "channels": gaussian(4, 1, 5),
    "frequencies": np.array([3e9]),
    "antenna_positions": np.arange(15.0).reshape(5, 3),
    "noise_variance": np.arange(4.0),
    "target_positions": np.full((4, 1, 3), np.nan),
}


@pytest.mark.parametrize("name", ["set.npz", "set.mat", "set"])
def test_a_set_opens_as_it_was_saved(tmp_path, name):
    nfisac.ChannelSet(**GOOD).save(tmp_path / name, note="ignored")
    loaded = nfisac.ChannelSet.load(tmp_path / name)
    for key, values in GOOD.items():
        np.testing.assert_array_equal(getattr(loaded, key), values, strict=True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"channels": gaussian(4, 1, 6)}, r"'channels' has the shape \[4, 1, 6\]"),
        ({"channels": np.full((4, 1, 5), np.nan)}, "'channels' has values that are NaN"),
        ({"channels": np.array([{}], object)}, "numeric arrays"),
        ({"antenna_positions": np.zeros((3, 5))}, r"needs \[M=5, xyz=3\]"),
        ({"frequencies": []}, "'frequencies' is missing"),
        ({"noise_variance": -1}, "not negative"),
        ({"version": 2}, "not version 2"),
    ],
)
def test_a_faulty_set_is_refused(tmp_path, changes, message):
    np.savez(tmp_path / "set.npz", **GOOD | changes)
    with pytest.raises(InputError, match=rf"set\.npz: .*{message}"):
        nfisac.ChannelSet.load(tmp_path / "set.npz")


@pytest.mark.parametrize("name", ["set.npz", "set.mat"])
@pytest.mark.parametrize("kept", [0, 10, 200])
def test_a_file_cut_short_is_refused(tmp_path, name, kept):
    path = tmp_path / name
    nfisac.ChannelSet(**GOOD).save(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=name):
        nfisac.ChannelSet.load(path)
