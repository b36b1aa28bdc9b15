"""The command that checks an installation."""

import subprocess
import sys
from dataclasses import dataclass

from typer import Exit, echo

REBUILD = "delete the build folder, and build again with `./run doctor`"


@dataclass(frozen=True)
class Check:
    """`program` prints what it found. It runs alone, because a wrong ABI can crash an import."""

    name: str
    program: str
    fix: str
    required: bool = True


CHECKS = (
    Check(
        "SIMD kernels",
        "from nfisac import _kernels\n"
        "best, *others = _kernels.simd_targets()\n"
        "assert best not in ('SCALAR', 'EMU128'), 'there is no vector instruction set in use'\n"
        "print(best)",
        f"if this is a virtual machine, pass the host's CPU features to it; otherwise {REBUILD}",
    ),
    Check(
        "GNU Radio",
        "import importlib.util, sys\n"
        "assert importlib.util.find_spec('gnuradio'), f'{sys.executable} cannot find it'\n"
        "from gnuradio import gr\n"
        "print(gr.version())",
        "install it, and use its own Python or a venv made from that with --system-site-packages",
    ),
    Check(
        "NumPy",
        "import numpy, pmt\npmt.to_python(pmt.to_pmt(numpy.ones(2)))\nprint(numpy.__version__)",
        "GNU Radio needs the NumPy that it was built with: `pip uninstall numpy` in this venv",
    ),
    Check(
        "Block ABI",
        "import nfisac.blocks\nprint('matches GNU Radio')",
        f"the blocks need GNU Radio's own compiler and pybind11, not pip's: {REBUILD}",
    ),
    Check(
        "Block path",
        "from pathlib import Path\n"
        "from gnuradio import gr\n"
        "from nfisac.cli.companion import BLOCK_FILES, block_folder\n"
        "folder = block_folder() or Path(gr.prefix(), 'share/gnuradio/grc/blocks')\n"
        "assert any(folder.glob(BLOCK_FILES)), f'there are no nfisac blocks in {folder}'\n"
        "print(f'{folder}, which `nfisac grc` gives to Companion')",
        f"with GNU Radio's development files installed, {REBUILD}",
    ),
    Check(
        "Models",
        "import nfisac, onnxruntime\n"
        "scene = nfisac.load_scene(nfisac.DEMO_SCENE)\n"
        "nfisac.make_estimator('cat-cenet', scene.rx_antennas, scene.carrier)\n"
        "nfisac.make_estimator('gridless', scene.rx_antennas, scene.carrier)\n"
        "from nfisac.recognition.sounding import Sounding\n"
        "nfisac.Classifier(Sounding(nfisac.load_scene(nfisac.RECOGNITION_SCENE)).dwell)\n"
        "print('load in ONNX Runtime', onnxruntime.__version__)",
        "`pip install --upgrade onnxruntime`, or restore python/nfisac/models from git",
    ),
    Check(
        "Companion",
        "import gi\ngi.require_version('Gtk', '3.0')\nprint('has GTK 3')",
        "`apt install gir1.2-gtk-3.0`, or `conda install gnuradio-grc`",
        required=False,
    ),
    Check(
        "Training",
        "from importlib.metadata import version\nversion('onnxscript')\n"
        "print('torch', version('torch'))",
        "`./run train` installs it, as does `pip install '.[train]'`",
        required=False,
    ),
)


def doctor() -> None:
    """Check the installation, and say how to fix what is wrong."""
    passed = [_report(check) or not check.required for check in CHECKS]
    raise Exit(0 if all(passed) else 1)


def _report(check: Check) -> bool:
    result = subprocess.run([sys.executable, "-c", check.program], capture_output=True, text=True)
    if result.returncode == 0:
        echo(f"ok       {check.name}: {result.stdout.strip()}")
        return True
    cause = result.stderr.strip().rpartition("\n")[2] or f"it crashed ({result.returncode})"
    state = "FAILED" if check.required else "optional"
    echo(f"{state:8} {check.name}: {cause}\n{'':8} To fix: {check.fix}", err=check.required)
    return False
