import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
TEXT = b"Near and far, in one direction.\n" * 1000


def run_python(script, folder):
    return subprocess.check_output([sys.executable, script], cwd=folder, text=True)


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.grc")), ids=lambda path: path.stem)
def test_flowgraph_compiles_and_runs(nfisac_command, tmp_path, example):
    nfisac_command("grc", example, "--compile-to", tmp_path)
    output = run_python(f"{example.stem}.py", tmp_path)
    detections = {"link": 0, "recognition": 2 * 3}.get(example.stem, 13 * 3)
    assert output.count("radial_velocity") == detections
    assert [path.read_bytes() for path in tmp_path.glob("*.txt")] == [TEXT] * (
        2 if example.stem in ("link", "joint") else 0
    )


def test_the_blocks_that_no_example_uses_compile_and_run(nfisac_command, tmp_path):
    graph = yaml.safe_load((EXAMPLES / "link.grc").read_text())
    named = {block["name"]: block["parameters"] for block in graph["blocks"]}
    named["estimator"].update(method="perfect", truth="channel")
    named["channel"].update(domain="time")
    for name, kind, parameters in [
        ("modulator", "nfisac_ofdm_modulator", {}),
        ("demodulator", "nfisac_ofdm_demodulator", {}),
        ("combiner", "nfisac_mmse_combiner", {}),
        ("snapshots", "nfisac_snapshot_estimator", {"method": "ls"}),
        ("channels", "blocks_null_sink", {"type": "complex", "vlen": "256"}),
        ("symbols", "blocks_null_sink", {"type": "complex", "vlen": "2"}),
        ("variances", "blocks_null_sink", {"type": "float", "vlen": "2"}),
    ]:
        graph["blocks"].append(
            {"name": name, "id": kind, "parameters": parameters, "states": {"state": "enabled"}}
        )
    kept = [ends for ends in graph["connections"] if "channel" not in ends]
    added = (
        "transmitter 0 modulator 0, modulator 0 channel 0, channel 0 demodulator 0, "
        "demodulator 0 estimator 0, demodulator 0 receiver 0, demodulator 0 combiner 0, "
        "estimator 0 combiner 1, combiner 0 symbols 0, combiner 1 variances 0, "
        "estimator 0 snapshots 0, snapshots 0 channels 0"
    )
    graph["connections"] = kept + [ends.split() for ends in added.split(",")]
    (tmp_path / "time.grc").write_text(yaml.safe_dump(graph))
    nfisac_command("grc", "time.grc", "--compile-to", tmp_path)
    run_python("link.py", tmp_path)
    assert (tmp_path / "far.txt").read_bytes()[:30_000] == TEXT[:30_000]


def test_scripted_flowgraph_prints_both_messages(tmp_path):
    output = run_python(EXAMPLES / "scripted_flowgraph.py", tmp_path)
    assert output.splitlines() == ["Hello from 8 m", "Hello from 30 m"]
