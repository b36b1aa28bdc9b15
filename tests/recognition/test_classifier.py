import numpy as np
import pytest
import torch
from torch import nn

import nfisac
from dwells import cross_scene, recipe, simulated, small_cross
from nfisac.errors import InputError, ModelError
from nfisac.learning import export_classifier
from nfisac.models import shipped
from nfisac.recognition.data.recipe import Recipe
from nfisac.recognition.sounding import Sounding
from nfisac.scattering import Target, dwell, load_shape
from shapes import cross, external


@pytest.fixture(scope="module")
def unseen():
    made = recipe("car", "motorcycle", "person", samples=45, frames=4, range=(8, 40), seed=11)
    return made.dwell, simulated(made)


@pytest.mark.parametrize(("budget", "least"), [((1, 1), 0.75), ((4, 8), 0.88)])
def test_the_shipped_model_labels_and_places_unseen_shapes(unseen, budget, least):
    whole, rows = unseen
    tones = whole.chosen_tones(*budget)
    classifier = nfisac.Classifier(whole.part(budget[0], tones))
    answers = [classifier.classify(echoes[: budget[0], tones]) for echoes in rows["echoes"]]
    assert np.mean([answer.label for answer in answers] == rows["labels"]) > least
    misses = np.array([answer.position for answer in answers]) - rows["positions"]
    assert np.median(np.linalg.norm(misses[:, :2], axis=1)) < 1.5
    for answer in answers:
        assert sum(answer.probabilities.values()) == pytest.approx(1)
        assert answer.confidence == max(answer.probabilities.values())


def test_the_shipped_stf_takes_its_own_part_of_a_larger_dwell(unseen):
    whole, rows = unseen
    classifier, is_vehicle = nfisac.Classifier(whole, "stf"), rows["labels"] != "person"
    answers = [classifier.classify(echoes).label for echoes in rows["echoes"][is_vehicle]]
    assert classifier.method == "stf-4x4"
    assert np.mean(answers == rows["labels"][is_vehicle]) > 0.8


def test_other_peoples_vehicles_are_told_apart():
    files = {"car": ("car_sionna.ply", 4.4), "motorcycle": ("motorcycle_kenney.glb", 2.1)}
    entries = [
        {"label": label, "mesh": external(f"meshes/{name}"), "length": length}
        for label, (name, length) in files.items()
    ]
    entries[1] |= {"up": "+y", "forward": "+z"}
    made = Recipe(shapes=entries, samples=40, frames=1)
    rows, classifier = simulated(made), nfisac.Classifier(made.dwell)
    chances = [classifier.classify(echoes).probabilities for echoes in rows["echoes"]]
    assert np.mean([max(files, key=each.get) for each in chances] == rows["labels"]) > 0.85


@pytest.mark.parametrize("size", [1, 4])
def test_noise_is_unknown(size):
    made = recipe("noise", samples=100, frames=size, subcarriers=size)
    classifier = nfisac.Classifier(made.dwell)
    answers = [classifier.classify(echoes) for echoes in simulated(made)["echoes"]]
    assert {(answer.label, answer.position) for answer in answers} == {("unknown", None)}


def test_bad_samples_spoil_only_their_own_dwell(unseen):
    whole, rows = unseen
    classifier, good = nfisac.Classifier(whole), rows["echoes"][0]
    before = classifier.recognise(good)
    for value in np.nan, np.inf:
        bad = good.copy()
        bad[3, 7, 5, 5] = value
        assert classifier.recognise(bad) == []
    assert classifier.recognise(0 * good) == []
    assert (classifier.spoiled, classifier.recognise(good)) == (2, before)
    with pytest.raises(InputError, match=r"must have the shape \(4, 8, 64, 64\)"):
        classifier.recognise(good[0])


@pytest.mark.parametrize("farther", [(25, 5, 0), (32, 2, 0), (35, -3, 0)])
def test_two_vehicles_10_m_apart_get_their_own_labels(farther):
    sounded = recipe(frames=1).dwell
    car, bike = map(load_shape, (nfisac.CAR_MESH, nfisac.CAR_MESH.with_name("motorcycle.obj")))
    targets = [Target(car, (25, -5, 0), yaw_deg=30), Target(bike, farther, yaw_deg=120)]
    echoes = dwell(targets, *cross(64), sounded.frequencies, sounded.times)
    found = sorted(nfisac.Classifier(sounded).recognise(echoes), key=lambda each: each.label)
    assert [each.label for each in found] == ["car", "motorcycle"]
    for each, target in zip(found, targets, strict=True):
        assert each.position[:2] == pytest.approx(target.position[:2], abs=2.3)


def line(axis, **keys):
    return {"type": "ula", "elements": 64, "axis": axis, **keys}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"carrier": 28e9}, "for 4.9 GHz, not 28 GHz"),
        ({"station": small_cross()}, "64 receive and 64 transmit antennas, not 16 and 16"),
        ({"station": {"tx": line("z"), "rx": line("y")}}, "tilted, swapped or reversed"),
        ({"station": {"tx": line("y", spacing=0.02), "rx": line("z")}}, "wavelengths apart"),
    ],
)
def test_a_mismatch_is_named(changes, cause):
    with pytest.raises(ModelError, match=cause):
        nfisac.Classifier(Sounding(cross_scene(**changes)).dwell)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("fokus", "did you mean 'focus'"),
        ("absent.onnx", "no model file"),
        ("fft-cnn", "nfisac train fft-cnn"),
        (shipped("cat-cenet"), "not for target-recognition"),
        (shipped("stf-4x4"), "it reads frames at 0, 0.5, 1, 1.5 ms, and there are 0, 0.5"),
    ],
)
def test_a_named_model_never_falls_back(model, cause, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with pytest.raises(ModelError, match=cause):
        nfisac.Classifier(recipe(frames=2).dwell, model)


def test_your_own_network_serves_any_array(tmp_path):
    class Louder(nn.Module):
        def forward(self, echoes):
            return echoes.square().sum(dim=(2, 3, 4, 5))

    own = recipe(frames=2, subcarriers=1, station={"rx": {"type": "ula", "elements": 4}}).dwell
    export_classifier(Louder(), tmp_path / "own.onnx", own, ["early", "late"])
    echoes = 1e-6j * np.ones(own.shape) * np.reshape([0.5, 1], (2, 1, 1, 1))
    answer = nfisac.Classifier(own, tmp_path / "own.onnx").classify(echoes)
    assert (answer.label, answer.position) == ("late", None)
    assert answer.confidence == pytest.approx(torch.tensor(4.0 - 1).sigmoid().item())
