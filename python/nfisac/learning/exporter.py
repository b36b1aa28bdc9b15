"""Writing a network as an ONNX file that carries its contract."""

import copy
import inspect
import logging
import os
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from torch import Tensor, nn

from nfisac.errors import ModelError
from nfisac.estimation.channel_set import ChannelSet
from nfisac.files import replacing
from nfisac.models.contract import CHANNEL_ESTIMATION, METADATA_KEY, RECOGNITION, Contract
from nfisac.models.runner import Model
from nfisac.recognition.dwell import Dwell
from nfisac.recognition.fitting import contract_for
from nfisac.scene import Scene

OPSET = 18
TOLERANCE = 1e-4  # of the largest output


def export(
    network: nn.Module, path: str | os.PathLike[str], array: Scene | ChannelSet, targets: int = 0
) -> None:
    """Save any torch module as a channel estimator for the array of a scene or a channel set.

    Its `forward` takes the pilots, then `targets` steering vectors if that is not zero, and
    `noise` if it has a parameter of that name. docs/formats.md describes them.
    """
    antennas = array.rx_antennas if isinstance(array, Scene) else array.antenna_positions
    generator = torch.Generator().manual_seed(0)
    example = {"pilots": torch.randn(4, len(antennas), 2, generator=generator) / 2**0.5}
    if targets:
        example["targets"] = torch.randn(4, targets, len(antennas), 2, generator=generator)
    if "noise" in inspect.signature(network.forward).parameters:
        example["noise"] = torch.full((4, 1), 0.1)
    contract = Contract.describing(CHANNEL_ESTIMATION, example, antennas, array.carrier)
    write_checked(copy.deepcopy(network).float().cpu(), example, contract, Path(path))


def export_classifier(
    network: nn.Module, path: str | os.PathLike[str], dwell: Dwell, labels: Sequence[str]
) -> None:
    """Save any torch module as a classifier for the dwell of a data set or of a sounding.

    Its `forward` takes echoes [batch, frames, subcarriers, R, T, 2], scaled to a peak of one, and
    gives a logit for each label.
    """
    echoes = torch.randn(3, *dwell.shape, 2, generator=torch.Generator().manual_seed(0)) / 4
    contract = contract_for(dwell, ["echoes"], labels)
    write_checked(copy.deepcopy(network).float().cpu(), {"echoes": echoes}, contract, Path(path))


def load_weights(network: nn.Module, path: Path, labels: Sequence[str] = ()) -> None:
    """From a model that was exported from a network of the same kind and size.

    A classifier for other `labels` gives all but its last layer.
    """
    try:
        stored = {tensor.name: tensor for tensor in onnx.load(path).graph.initializer}
    except DecodeError:
        raise ModelError(f"{path} is not an ONNX model") from None
    has_new_labels = labels and Model(path, RECOGNITION).contract.labels != labels
    for name, values in network.state_dict().items():
        if name.startswith("critic.") or name.endswith("num_batches_tracked"):  # not exported
            continue
        if has_new_labels and name.startswith("verdict."):
            values.fill_(name.endswith("temperature"))  # from zero, the first step already sorts
            continue
        if name not in stored or tuple(stored[name].dims) != values.shape:
            raise ModelError(f"{path} has no weights '{name}' of the shape {list(values.shape)}")
        values.copy_(torch.tensor(onnx.numpy_helper.to_array(stored[name])))


def write_checked(
    network: nn.Module, example: dict[str, Tensor], contract: Contract, path: Path
) -> float:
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
        positional, named = _arguments(fewer)
        expected = network(*positional, **named).numpy()
        actual = Model(draft, contract.task)(**{name: x.numpy() for name, x in fewer.items()})
        difference = float(np.abs(actual - expected).max() / np.abs(expected).max())
        if not difference < TOLERANCE:
            raise ModelError(f"the exported model differs from torch by {difference:.1e}")
    return difference


def _arguments(inputs: dict[str, Tensor]) -> tuple[tuple[Tensor, ...], dict[str, Tensor]]:
    named = {name: values for name, values in inputs.items() if name == "noise"}
    return tuple(values for name, values in inputs.items() if name not in named), named


def _convert(network: nn.Module, example: dict[str, Tensor]) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    positional, named = _arguments(example)
    batch = torch.export.Dim("batch")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            network,
            positional,
            kwargs=named,
            input_names=list(example),
            output_names=["output"],
            dynamic_shapes=[{0: batch}] * len(example),
            opset_version=OPSET,
            optimize=False,  # the weights keep their names, so that training can start from them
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
