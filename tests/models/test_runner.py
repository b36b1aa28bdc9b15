import numpy as np
import pytest

import nfisac
from nfisac.errors import ModelError
from nfisac.estimation.estimator import Observations
from scenes import gaussian, small_street
from toy_models import write_gain_model

SCENE = small_street()


def test_a_model_serves_any_array_of_its_shape_in_wavelengths(tmp_path):
    path = write_gain_model(tmp_path / "half.onnx", SCENE)
    turned_and_moved = 10.05 * SCENE.rx_antennas[:, [0, 2, 1]] + 7
    channels = gaussian(40, 1, 32)
    estimates = nfisac.make_estimator(path, turned_and_moved, 3e9)(Observations(channels))
    np.testing.assert_allclose(estimates, channels / 2, rtol=1e-5)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"batch": 1}, "needs a batch axis of any size"),
        ({"metadata": {}}, "has no 'nfisac' metadata"),
        ({"metadata": {"nfisac": "[]"}}, "has faulty 'nfisac' metadata"),
        ({"version": 2}, "needs a newer nfisac"),
        ({"task": "recognition"}, "a model for recognition"),
        ({"carrier": 29e9}, "for another array or carrier"),
    ],
)
def test_a_model_that_breaks_its_contract_is_refused(tmp_path, fault, message):
    path = write_gain_model(tmp_path / "bad.onnx", SCENE, **fault)
    with pytest.raises(ModelError, match=rf"bad\.onnx.*{message}"):
        nfisac.make_estimator(path, SCENE.rx_antennas, SCENE.carrier)


def test_a_file_that_is_not_a_model_is_refused(tmp_path):
    (tmp_path / "text.onnx").write_text("not a model")
    with pytest.raises(ModelError, match="is not an ONNX model"):
        nfisac.make_estimator(str(tmp_path / "text.onnx"), SCENE.rx_antennas, SCENE.carrier)
