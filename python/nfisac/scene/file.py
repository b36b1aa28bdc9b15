"""Reading YAML into records, with errors that name the file, the line, the key and the cause."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from nfisac.errors import InputError
from nfisac.scene.record import Record
from nfisac.scene.scene import Scene

LARGEST_FILE = 8 << 20
MOST_ERRORS_SHOWN = 5

RecordType = TypeVar("RecordType", bound=Record)


def load_scene(path: str | os.PathLike[str]) -> Scene:
    """Read and check a scene file."""
    return load(Scene, Path(path))


def load(record: type[RecordType], path: Path) -> RecordType:
    root, data = _parse(path)
    try:
        return record.model_validate(data, context={"folder": path.parent})
    except ValidationError as invalid:
        errors = invalid.errors()[:MOST_ERRORS_SHOWN]
        raise InputError("\n".join(_describe(path, root, error) for error in errors)) from None


class _Loader(yaml.SafeLoader):
    """Leaves scalars as text for the record to convert.

    YAML's own guesses would read 072 as 58, and a user named `no` as false.
    """

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key '{key.value}' is repeated"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node


def _parse(path: Path) -> tuple[yaml.Node, dict[str, Any]]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise InputError(f"{path} is larger than {LARGEST_FILE >> 20} MiB")
        loader = _Loader(content)
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{path}: expected lines of `key: value`")
        return root, loader.construct_document(root)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, [error.context, error.problem]))
        raise InputError(f"{path}{line}: {cause}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"{path} is not UTF-8 text, at byte {error.position}") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None


def _describe(path: Path, root: yaml.Node, error: ErrorDetails) -> str:
    key, line = "", ""
    for step, node in _walk(root, error["loc"]):
        key += f"[{step}]" if isinstance(step, int) else f".{step}"
        line = f":{node.start_mark.line + 1}"
    if error["type"] == "missing":
        cause = f"'{error['loc'][-1]}' is missing"
    elif error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    else:
        cause = _PLAINER.get(error["type"], error["msg"].replace("Input should be", "expected"))
        if isinstance(error["input"], str):
            cause += f", not {error['input']!r}"
    return ": ".join(filter(None, [f"{path}{line}", key.lstrip("."), cause]))


_PLAINER = {
    "float_parsing": "expected a number in SI units",
    "int_parsing": "expected a whole number",
    "model_type": "expected `key: value` pairs",
    "model_attributes_type": "expected `key: value` pairs",
    "tuple_type": "expected a list in [ ]",
    "union_tag_not_found": "'type' is missing",
}


def _walk(node: yaml.Node, steps: tuple[int | str, ...]) -> Iterator[tuple[int | str, yaml.Node]]:
    """Those steps of an error's location that are in the file, each with its node."""
    for step in steps:
        children: dict[int | str, yaml.Node] = {}
        if isinstance(node, yaml.MappingNode):
            children = {key.value: value for key, value in node.value}
        elif isinstance(node, yaml.SequenceNode):
            children = dict(enumerate(node.value))
        if step in children:
            node = children[step]
            yield step, node
