import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import yaml
import zarr
from distributed import LocalCluster
from gnuradio import gr

import nfisac.blocks
from dwells import cross_scene, simulated, small_cross
from nfisac.recognition.data.recipe import load_recipe
from nfisac.recognition.shapes import generate
from shapes import write_obj, write_shapenet

PEOPLE = {"shapes": [{"generate": "person", "count": 20}], "samples": 400, "frames": 1}
PEOPLE |= {"subcarriers": 2, "station": small_cross(4), "gain_error_db": 1}


def written(folder, content, name="recipe.yaml"):
    (folder / name).write_text(yaml.safe_dump(content))
    return folder / name


def started(folder, *options):
    """`nfisac dataset`, once it has written some samples but not all."""
    command = [sys.executable, "-m", "nfisac", "dataset", "recipe.yaml", "--out", "data", *options]
    process = subprocess.Popen(command, cwd=folder, start_new_session=True)
    count = folder / "data/.zattrs"
    while not (count.exists() and json.loads(count.read_text())["done"]):
        assert process.poll() is None
        time.sleep(0.005)
    return process


def assert_complete(folder):
    group = zarr.open_group(folder / "data", "r")
    for name, values in simulated(load_recipe(folder / "recipe.yaml")).items():
        assert np.array_equal(group[name][:], values), name


def test_a_killed_run_resumes_on_other_workers_to_the_same_data(nfisac_command, tmp_path):
    written(tmp_path, PEOPLE)
    process = started(tmp_path, "--workers", "1")
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    nfisac_command("classify", "data", "--out", "x.json", fails_with="run `nfisac dataset` again")
    nfisac_command("dataset", "recipe.yaml", "--out", "data", "--workers", "2")
    assert_complete(tmp_path)
    written(tmp_path, PEOPLE | {"seed": 1}, "other.yaml")
    nfisac_command("dataset", "other.yaml", "--out", "data", fails_with="another recipe")
    nfisac_command("dataset", "other.yaml", "--out", ".", fails_with="holds other files")
    assert_complete(tmp_path)
    (tmp_path / "data/echoes/0.0.0.0.0").unlink()
    nfisac_command("classify", "data", "--out", "x.json", fails_with="files are missing")


def test_a_killed_worker_changes_nothing(tmp_path):
    written(tmp_path, PEOPLE)
    here = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **here) as cluster:
        process = started(tmp_path, "--scheduler", cluster.scheduler_address)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert json.loads((tmp_path / "data/.zattrs").read_text())["done"] < PEOPLE["samples"]
        assert process.wait() == 0
    assert_complete(tmp_path)


def test_a_folder_of_meshes_becomes_a_model_that_runs_in_the_block(nfisac_command, tmp_path):
    for label, kind in ("van", "car"), ("walker", "person"):
        (tmp_path / "meshes" / label).mkdir(parents=True)
        for seed in range(3):
            write_obj(generate(kind, seed), tmp_path / f"meshes/{label}/{seed}.obj")
    recipe = {"shapes": [{"folder": "meshes"}], "samples": 60, "frames": 1, "range": [10, 30]}
    nfisac_command("dataset", written(tmp_path, recipe), "--out", "data", "--workers", "1")
    nfisac_command(
        "train", "focus", "--data", "data", "--start", "shipped", "--out", "job", "--minutes", 0.06
    )
    printed = nfisac_command("classify", "data", "--model", "job/focus.onnx", "--out", "out.json")
    answers = json.loads((tmp_path / "out.json").read_text())
    right = np.mean(
        [answer["label"] for answer in answers] == nfisac.DataSet(tmp_path / "data").labels
    )
    assert right > 0.8
    assert f"Balanced accuracy: {right:.3f}" in printed

    target = {"mesh": nfisac.CAR_MESH, "position": [20, 3, 0], "yaw_deg": 50}
    scene, graph = (
        cross_scene(targets=[target], echo_snr_db=20, sensing={"frames": 1}),
        gr.top_block(),
    )
    classifier = nfisac.blocks.classifier(scene, tmp_path / "job/focus.onnx")
    source, echo = nfisac.blocks.sounding_source(scene, 1), nfisac.blocks.echo(scene, framed=True)
    graph.connect(source, echo, nfisac.blocks.sounder(scene), classifier)
    nfisac.blocks.run(graph)
    assert [found["label"] for found in classifier.latest[0]["detections"]] == ["van"]


def test_shapenet_clouds_go_through_coupled_dipoles_into_the_stf(nfisac_command, tmp_path):
    for synset, kind in ("02958343", "car"), ("03790512", "motorcycle"):
        for seed in range(2):
            write_shapenet(tmp_path / "shapenet" / synset, generate(kind, seed), seed, 100)
    recipe = {"shapes": [{"folder": "shapenet"}], "solver": "dipoles", "samples": 8, "frames": 2}
    recipe |= {"subcarriers": 1, "station": small_cross()}
    nfisac_command("dataset", written(tmp_path, recipe), "--out", "data", "--workers", "1")
    nfisac_command("train", "stf", "--data", "data", "--out", "job", "--minutes", 0.06)
    nfisac_command("classify", "data", "--model", "job/stf.onnx", "--out", "out.json")
    answers = json.loads((tmp_path / "out.json").read_text())
    assert [set(each["probabilities"]) for each in answers] == [
        {"car", "motorcycle", "unknown"}
    ] * 8
    curve = np.genfromtxt(tmp_path / "job/curve.csv", delimiter=",", names=True)
    assert curve["training_loss"][-1] < curve["training_loss"][0]


@pytest.mark.parametrize("domain", ["frequency", "time"])
def test_run_labels_each_vehicle_in_every_frame(nfisac_command, tmp_path, domain):
    nfisac_command(
        "run", nfisac.RECOGNITION_SCENE, "--out", "out", "--frames", 3, "--domain", domain
    )
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert (report["classifier"], len(report["frames"])) == ("focus", 3)
    found = {each["label"]: each for each in report["frames"][2]["detections"]}
    targets = nfisac.load_scene(nfisac.RECOGNITION_SCENE).targets
    for label, target in zip(["car", "motorcycle", "person"], targets, strict=True):
        assert found[label]["position"][:2] == pytest.approx(target.position[:2], abs=2.3)
        radial = np.dot(target.velocity, target.position) / np.linalg.norm(target.position)
        assert found[label]["radial_velocity"] == pytest.approx(radial, abs=1)


def test_where_no_model_fits_the_report_says_why(nfisac_command, tmp_path):
    target = {"position": [20, 3, 0]}
    scene = {"carrier": 4.9e9, "station": small_cross(), "targets": [target]}
    nfisac_command("run", written(tmp_path, scene), "--out", "out", "--frames", 1)
    report, cause = json.loads((tmp_path / "out/report.json").read_text()), "not 16 and 16"
    assert [set(each) for each in report["frames"][0]["detections"]] == [
        {"position", "radial_velocity", "snr_db"}
    ]
    assert cause in report["unlabelled"]
    assert cause in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    nfisac_command("run", "recipe.yaml", "--out", "out", "--model", "focus", fails_with=cause)


def test_reproduce_writes_the_table_and_the_figures(nfisac_command, tmp_path):
    printed = nfisac_command("reproduce", "target-recognition", "--out", "out", "--samples", 12)
    assert "shapes and the solver differ" in printed
    assert "0.939 0.920 0.939" in printed
    assert len((tmp_path / "out/scores.csv").read_text().splitlines()) == 1 + 7 * 9
    assert len(list((tmp_path / "out").glob("*.png"))) == 5
