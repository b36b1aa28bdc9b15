import csv
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from scenes import gaussian, small_street

GUIDE = Path(__file__).parents[2] / "docs" / "own-estimator.md"


def table(folder):
    rows = csv.DictReader((folder / "sweep.csv").read_text().splitlines())
    return {(row["method"], float(row["snr_db"])): float(row["nmse"]) for row in rows}


def test_the_guide_to_an_estimator_of_ones_own_works_as_written(nfisac_command, tmp_path):
    text = GUIDE.read_text(encoding="utf-8")
    for name, program in re.findall(r"```python\n# (\w+\.py)\n(.*?)```", text, re.S):
        (tmp_path / name).write_text(program, encoding="utf-8")
    subprocess.run([sys.executable, "my_network.py"], cwd=tmp_path, check=True)
    [command] = re.findall(r"^nfisac (sweep .*)$", text, re.M)
    nfisac_command(*command.split(), "--samples", 50)
    nmse = table(tmp_path / "comparison")
    assert nmse["mine.onnx", -10] < nmse["ls", -10] / 5
    assert nmse["my_method:strongest_beams", 0] < nmse["ls", 0] / 2
    output = subprocess.check_output([sys.executable, "my_flowgraph.py"], cwd=tmp_path, text=True)
    assert float(output) == pytest.approx(2 / (2 + 1), abs=0.01)


@pytest.mark.parametrize("source", ["scene.yaml", "set.npz"])
def test_sweep_takes_a_scene_or_a_channel_set(nfisac_command, tmp_path, source):
    (tmp_path / "scene.yaml").write_text(small_street(echo_snr_db=20).model_dump_json())
    nfisac_command("simulate", "scene.yaml", "--out", "set.npz", "--frames", 3)
    nfisac_command("sweep", source, "--snr-db", -5, "0,5", "--out", ".")
    nmse = table(tmp_path)
    assert nmse["ls", -5] == pytest.approx(10**0.5, rel=0.05)
    assert nmse["gridless", 5] < nmse["ls", 5] / 100
    assert all(
        (tmp_path / f"{plot}.{kind}").exists()
        for plot in ("nmse", "ber")
        for kind in ("png", "pdf")
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1 / 0", "mine:f failed: ZeroDivisionError"),
        ("given.channels[0]", "of the shape [3, 1, 32]"),
        ("(", "cannot load mine:f"),
    ],
)
def test_a_function_that_fails_is_named(nfisac_command, tmp_path, body, message):
    antennas = small_street().rx_antennas
    np.savez(
        tmp_path / "in.npz",
        channels=gaussian(3, 1, 32),
        frequencies=[30e9],
        antenna_positions=antennas,
    )
    (tmp_path / "mine.py").write_text(f"def f(given, antennas, frequencies): return {body}")
    nfisac_command(
        "estimate", "in.npz", "--out", "out.npz", "--method", "mine:f", fails_with=message
    )


@pytest.mark.timeout(900)
def test_reproduce_writes_the_table_the_claims_and_the_figures(nfisac_command, tmp_path):
    output = nfisac_command(
        "reproduce",
        "channel-estimation",
        "--out",
        ".",
        "--minutes",
        0.002,
        "--paths",
        2,
        "--samples",
        4,
    )
    assert re.search(r"\| CAT-CENet +\| 0\.70 +\| 0\.70 +\| 23\d ", output)
    assert re.search(r"approaches the order of 1e-3 .*\| no ", output)
    assert all((tmp_path / f"figure-{number}.png").exists() for number in (3, 4, 5))


def test_the_cluster_network_learns_to_remove_error(nfisac_command):
    card = nfisac_command("train", "clusters", "--out", ".", "--shards", 3, "--minutes", 0.05)
    assert float(re.search(r"in noise variances \| (\S+)", card)[1]) > 0
