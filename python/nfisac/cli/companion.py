"""The command that opens GNU Radio Companion with our blocks."""

import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nfisac.errors import InputError, NfisacError

BLOCK_FILES = "*nfisac*.block.yml"


def grc(
    flowgraphs: Annotated[
        list[Path] | None, Argument(help=".grc files.", exists=True, show_default=False)
    ] = None,
    compile_to: Annotated[
        Path | None, Option(help="Do not open them: write their Python to this folder, with grcc.")
    ] = None,
) -> None:
    """Open GNU Radio Companion with the nfisac blocks."""
    paths = [str(path) for path in flowgraphs or []]
    if compile_to is None:
        return _become("gnuradio-companion", paths)
    if not paths:
        raise InputError("--compile-to needs a flowgraph to compile")
    compile_to.mkdir(parents=True, exist_ok=True)
    return _become("grcc", ["--output", str(compile_to), *paths])


def block_folder() -> Path | None:
    """Where pip put the blocks' descriptions. CMake puts them where Companion looks by itself."""
    kernels = find_spec("nfisac._kernels")
    folder = Path(kernels.origin).with_name("grc") if kernels and kernels.origin else None
    return folder if folder and folder.is_dir() else None


def _become(program: str, arguments: list[str]) -> None:
    """Under this Python, which then also runs the flowgraphs."""
    script = shutil.which(program)
    if script is None:
        raise NfisacError(f"{program} is not installed; see docs/install.md")
    folders = filter(None, [block_folder(), os.environ.get("GRC_BLOCKS_PATH")])
    os.environ["GRC_BLOCKS_PATH"] = os.pathsep.join(map(str, folders))
    os.execv(sys.executable, [sys.executable, script, *arguments])
