"""Tiny ONNX estimators, built as docs/formats.md describes."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def write_gain_model(path, scene, gain=0.5, batch="batch", metadata=None, **contract):
    """It multiplies the pilots by `gain`."""
    shape = [batch, len(scene.rx_antennas), 2]
    graph = helper.make_graph(
        [helper.make_node("Mul", ["pilots", "gain"], ["output"])],
        "gain",
        [helper.make_tensor_value_info("pilots", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, shape)],
        [numpy_helper.from_array(np.array(gain, np.float32), "gain")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)
    fields = {
        "version": 1,
        "task": "channel-estimation",
        "carrier": scene.carrier,
        "antenna_positions": scene.rx_antennas.tolist(),
        "inputs": {"pilots": ["batch", "antenna", "complex"]},
    }
    own = {"nfisac": json.dumps(fields | contract)}
    helper.set_model_props(model, own if metadata is None else metadata)
    onnx.save(model, path)
    return str(path)
