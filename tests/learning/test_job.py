import subprocess
import sys

import pytest
import torch

import nfisac
from nfisac.errors import InputError
from nfisac.learning import trainer
from nfisac.learning.cat_cenet import CatCeNet
from nfisac.learning.job import Job
from scenes import small_street, ula

SCENE = small_street(station={"rx": ula(16)})


def test_cat_cenet_has_the_size_in_its_paper():
    assert sum(p.numel() for p in CatCeNet(256, 3).parameters()) == pytest.approx(0.70e6, rel=0.01)


def test_a_job_exports_a_model_and_refuses_to_become_another(tmp_path):
    job = Job("cat-cenet", SCENE, tmp_path, seed=0, shards=2)
    job.prepare(lambda shards: None)
    path = job.train(0.2, lambda seconds: None)
    assert nfisac.make_estimator(str(path), SCENE.rx_antennas, SCENE.carrier).name == str(path)
    assert "| Array | 16 antennas (ula) |" in path.with_suffix(".md").read_text(encoding="utf-8")
    assert nfisac.__path__[0].encode() not in path.read_bytes()
    with pytest.raises(InputError, match="another network, array or seed"):
        Job("cat-cenet", SCENE, tmp_path, seed=1, shards=2)


class Shrinking:
    def loss(self, network, rng, batch):
        inputs = torch.tensor(rng.normal(size=(batch, 4)), dtype=torch.float32)
        return (network(inputs) - 0.2 * inputs).square().mean()


def test_interrupted_training_ends_where_unbroken_training_does(tmp_path, monkeypatch):
    clock = iter(range(10**6))  # so that every step takes two seconds
    fake_time = type(
        "Time", (), {"perf_counter": lambda: next(clock), "process_time": lambda: next(clock)}
    )
    monkeypatch.setattr(trainer, "time", fake_time)

    def fit(checkpoint, stop_after=10**6):
        torch.manual_seed(0)
        network, steps = torch.nn.Linear(4, 4), iter(range(stop_after))
        trainer.fit(network, Shrinking(), tmp_path / checkpoint, 3000, 0, lambda _: next(steps))
        return network.weight

    with pytest.raises(StopIteration):
        fit("broken.pt", stop_after=700)
    resumed = fit("broken.pt", stop_after=1000)
    assert torch.equal(resumed, fit("unbroken.pt"))
    assert torch.allclose(resumed, 0.2 * torch.eye(4), atol=0.01)


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("nfisac.learning.job", {"nfisac._kernels", "gnuradio"}),
        ("nfisac.sensing.radar", {"torch", "gnuradio"}),
        ("nfisac.blocks.simulation", {"torch"}),
    ],
)
def test_layers_import_only_what_they_need(module, absent):
    program = f"import sys, {module}; print(*sys.modules)"
    assert not absent & set(
        subprocess.check_output([sys.executable, "-c", program], text=True).split()
    )
