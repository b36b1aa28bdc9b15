import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
import torch
from torch import nn

import nfisac
from closed_form import error_db
from nfisac.errors import InputError, ModelError
from nfisac.estimation.estimator import Observations
from nfisac.estimation.training_set import OwnChannels, SimulatedPoints
from nfisac.learning import trainer
from nfisac.learning.attribution import contributions
from nfisac.learning.cost import nonzero_parameters
from nfisac.learning.exporter import load_weights
from nfisac.learning.job import Job
from nfisac.learning.networks.cat_cenet import CatCeNet, mat_cenet
from nfisac.learning.pruning import Pruning
from nfisac.learning.trainer import Schedule
from nfisac.models import job_folder, shipped
from scenes import gaussian, small_street, street, ula

SCENE = small_street(station={"rx": ula(16)})
DATA = SimulatedPoints(SCENE.rx_antennas, SCENE.carrier, shards=2)


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.mark.parametrize(("ratio", "parameters"), [(0, 0.70e6), (0.5, 0.64e6), (0.8, 0.61e6)])
def test_cat_cenet_has_the_sizes_in_its_paper(ratio, parameters):
    network = CatCeNet(256, 3)
    Pruning(network, ratio).finish()
    assert nonzero_parameters(network) == pytest.approx(parameters, rel=0.016)


def test_pruning_ramps_up_and_never_lets_a_weight_back():
    network = nn.Linear(100, 100)
    pruning, zeros = Pruning(network, 0.8), []
    for done in 0, 0.1, 0.3, 0.6, 0.9:
        nn.init.normal_(network.weight_orig)
        pruning.tighten(done)
        zeros.append(network.weight_mask == 0)
    assert [int(each.sum()) for each in zeros] == [0, 3370, 7000, 8000, 8000]
    assert all((later >= earlier).all() for earlier, later in pairwise(zeros))


def test_pruning_empties_no_layer_of_the_shipped_network():
    network = CatCeNet(256, 3)
    load_weights(network, shipped("cat-cenet"))
    Pruning(network, 0.8).finish()
    assert min(weights.count_nonzero() / weights.numel() for weights in network.parameters()) > 0.15


def test_mat_cenet_has_the_size_in_that_paper():
    assert nonzero_parameters(mat_cenet(256)) == pytest.approx(1.03e6, rel=0.02)


def test_training_can_start_from_the_shipped_weights():
    network, observed = CatCeNet(256, 3).eval(), np.exp(1j * np.arange(256.0) ** 2 / 99)[None]
    load_weights(network, shipped("cat-cenet"))
    pilots = torch.view_as_real(torch.tensor(observed, dtype=torch.complex64))
    in_torch = network(pilots, torch.zeros(1, 3, 256, 2)).detach().numpy() @ [1, 1j]
    estimator = nfisac.make_estimator("cat-cenet", street().rx_antennas, 30e9)
    assert error_db(estimator(Observations(observed[None]))[0], in_torch) < -80
    with pytest.raises(ModelError, match="has no weights"):
        load_weights(CatCeNet(64, 3), shipped("cat-cenet"))


@pytest.mark.parametrize(
    ("name", "methods"),
    [
        ("mat-cenet", ["mat-cenet"]),
        ("mia-gan", ["mia-gan"]),
        ("score", ["score", "score-langevin"]),
    ],
)
def test_a_baseline_learns_and_is_then_found_by_name(tmp_path, monkeypatch, name, methods):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with pytest.raises(ModelError, match=f"nfisac train {name}"):
        nfisac.make_estimator(name, SCENE.rx_antennas, SCENE.carrier)
    flat = gaussian(200, 1, 1) * np.ones(16)
    data = OwnChannels(nfisac.ChannelSet(flat, np.array([30e9]), SCENE.rx_antennas), targets=3)
    job = Job(name, data, job_folder(name))
    job.prepare()
    job.train(Schedule(samples=150 * 16, batch=16))
    assert nfisac.__path__[0].encode() not in job.model.read_bytes()
    noisy = Observations(flat / abs(flat) + gaussian(200, 1, 16, seed=1), np.ones(200))
    for method in methods:
        estimates = nfisac.make_estimator(method, SCENE.rx_antennas, SCENE.carrier)(noisy)
        assert error_db(estimates, flat / abs(flat)) < -4


def test_a_folder_refuses_to_become_another_job(tmp_path):
    Job("cat-cenet", DATA, tmp_path)
    with pytest.raises(InputError, match="another job, which differs in: seed"):
        Job("cat-cenet", DATA, tmp_path, seed=1)


def test_torchrun_shares_the_work(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE.model_dump_json())
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
    ]
    command = "-m nfisac train cat-cenet --out . --scene scene.yaml --shards 2 --minutes 0.01"
    card = subprocess.check_output([*launch, *command.split()], cwd=tmp_path, text=True)
    assert card.count("on 2 × ") == 1
    assert nfisac.make_estimator(str(tmp_path / "cat-cenet.onnx"), SCENE.rx_antennas, SCENE.carrier)


def test_attribution_of_a_linear_network_follows_its_weights():
    class Blend(torch.nn.Module):
        def forward(self, pilots, targets):
            return pilots + targets[:, 1]

    shares = contributions(Blend(), torch.randn(50, 64, 2), torch.randn(50, 3, 64, 2))
    assert shares == pytest.approx([0.5, 0, 0.5, 0], abs=0.02)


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
        trainer.fit(
            network, Shrinking(), tmp_path / checkpoint, Schedule(3000), 0, lambda _: next(steps)
        )
        return network.weight

    with pytest.raises(StopIteration):
        fit("broken.pt", stop_after=700)
    resumed = fit("broken.pt", stop_after=1000)
    assert torch.equal(resumed, fit("unbroken.pt"))
    assert torch.allclose(resumed, 0.2 * torch.eye(4), atol=0.01)


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("nfisac.learning.job, nfisac.estimation.cluster_set", {"nfisac._kernels", "gnuradio"}),
        ("nfisac.sensing.radar", {"torch", "gnuradio"}),
        ("nfisac.blocks.simulation", {"torch"}),
    ],
)
def test_layers_import_only_what_they_need(module, absent):
    program = f"import sys, {module}; print(*sys.modules)"
    assert not absent & set(
        subprocess.check_output([sys.executable, "-c", program], text=True).split()
    )
