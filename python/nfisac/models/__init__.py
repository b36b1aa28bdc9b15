"""The ONNX runner, and the shipped weights with their model cards."""

from pathlib import Path


def shipped(name: str) -> Path:
    return Path(__file__).parent / f"{name}.onnx"
