"""Writing a network as an ONNX file that carries its contract."""

import logging
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from nfisac.errors import ModelError
from nfisac.files import replacing
from nfisac.models.contract import METADATA_KEY, Contract
from nfisac.models.runner import Model

OPSET = 18
TOLERANCE = 1e-4  # of the largest output


def export(network: nn.Module, example: dict[str, Tensor], contract: Contract, path: Path) -> float:
    """Save the network, if ONNX Runtime agrees with torch on it. Returns how far they differ.

    Args:
        example: three or more samples of each input, by name and in the network's order.
    """
    model = _convert(network.eval(), example)
    onnx.helper.set_model_props(model, {METADATA_KEY: contract.model_dump_json()})
    # Another batch size than it was traced with shows whether that was baked in.
    fewer = {name: values[1:] for name, values in example.items()}
    with replacing(path) as draft, torch.no_grad():
        onnx.save(model, draft)
        expected = network(*fewer.values()).numpy()
        actual = Model(draft, contract.task)(**{name: x.numpy() for name, x in fewer.items()})
        difference = float(np.abs(actual - expected).max() / np.abs(expected).max())
        if not difference < TOLERANCE:
            raise ModelError(f"the exported model differs from torch by {difference:.1e}")
    return difference


def _convert(network: nn.Module, example: dict[str, Tensor]) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    batch = torch.export.Dim("batch")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            network,
            tuple(example.values()),
            input_names=list(example),
            output_names=["output"],
            dynamic_shapes=[{0: batch}] * len(example),
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter notes the source file of every node, and those paths are the trainer's own.
    graph = model.graph
    for part in [
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ]:
        part.ClearField("metadata_props")
    return model
