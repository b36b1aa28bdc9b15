import subprocess
import sys

import pytest


@pytest.fixture
def nfisac_command(tmp_path):
    """Runs the command in a fresh folder, and checks that it succeeds or else fails cleanly."""

    def run(*arguments, fails_with=None):
        command = [sys.executable, "-m", "nfisac", *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in result.stderr, result.stderr
        assert (result.returncode != 0) == bool(fails_with), result.stdout + result.stderr
        assert (fails_with or "") in result.stderr
        return result.stdout

    return run
