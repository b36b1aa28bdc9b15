import shutil

import numpy as np
import pytest
import zarr
from numcodecs import Pickle

import nfisac
from dwells import recipe, simulated, small_cross
from nfisac.errors import InputError
from nfisac.recognition.data.catalogue import Catalogue
from nfisac.recognition.data.recipe import Recipe, load_recipe
from nfisac.recognition.data.store import TEST, TRAINING, VALIDATION
from nfisac.recognition.shapes import generate
from nfisac.scattering import Shape, Target, dwell, load_shape
from nfisac.scattering.wheels import Wheel
from shapes import WAVELENGTH, error, write_shapenet

SMALL = {"station": small_cross(4), "frames": 2, "subcarriers": 3}


def test_a_sample_is_the_solvers_echo_at_its_recorded_pose():
    made = Recipe(
        shapes=[{"label": "car", "mesh": nfisac.CAR_MESH}], samples=1, echo_snr_db=None, **SMALL
    )
    row = {name: values[0] for name, values in simulated(made).items()}
    target = Target(
        load_shape(nfisac.CAR_MESH), row["positions"], row["velocities"], row["yaws_deg"]
    )
    tx, rx = (nfisac.Array(each) for each in made.station.antennas(WAVELENGTH))
    truth = dwell([target], tx, rx, made.dwell.frequencies, [0, 5e-4])
    assert error(row["echoes"], WAVELENGTH * truth) < 1e-4


def test_the_defaults_are_the_papers():
    rows = simulated(recipe("person", samples=300, station=small_cross(1), frames=1, subcarriers=1))
    places, velocities = rows["positions"] @ [1, 1j, 0], rows["velocities"] @ [1, 1j, 0]
    for values, ends in [
        (abs(places), (5, 50)),
        (np.angle(places, deg=True), (-60, 60)),
        (abs(velocities), (0, 15)),
        (rows["yaws_deg"], (-180, 180)),
    ]:
        quartiles = np.percentile(values, [0, 25, 50, 75, 100])
        assert quartiles == pytest.approx(np.linspace(*ends, 5), abs=0.07 * np.ptp(ends))
    assert np.angle(velocities, deg=True) == pytest.approx(rows["yaws_deg"])
    noise = simulated(recipe("noise", samples=1))["echoes"]
    radar_equation = WAVELENGTH**2 / ((4 * np.pi) ** 3 * 50**4)
    assert noise.shape == (1, 8, 8, 64, 64)
    assert np.mean(abs(noise) ** 2) == pytest.approx(radar_equation / 100, rel=0.01, abs=0)


def test_antenna_errors_have_the_spread_that_was_asked_for():
    usual = {"samples": 10, "frames": 1, "subcarriers": 1, "echo_snr_db": None}
    clean, faulty = (
        simulated(recipe("person", **usual, **errors))["echoes"]
        for errors in ({}, {"gain_error_db": 0.5, "phase_error_deg": 4})
    )
    gains = np.log(faulty / clean)[..., 0]
    assert 20 / np.log(10) * gains.real.std(axis=-1).mean() == pytest.approx(0.5, rel=0.1)
    assert np.degrees(gains.imag.std(axis=-1).mean()) == pytest.approx(4, rel=0.1)


def test_a_clouds_wheels_roll_without_slipping():
    points = np.array([[0, 0, 0], [0, 0, 0.6], [0.3, 0, 0.3], [1, 0, 1]])
    wheel = Wheel(np.array([0, 0, 0.3]), 0.3, np.array([0]))
    shape = Shape(points, np.array([[0, 1, 2]]), np.ones(1), [wheel], np.full(4, 3 + 0j))
    target = Target(shape, (10, 0, 0), (0, 5, 0), yaw_deg=90)
    moved = target.cloud_at(1e-5).vertices - target.cloud_at(0).vertices
    assert moved / 1e-5 == pytest.approx(
        np.array([[0, 0, 0], [0, 10, 0], [0, 5, -5], [0, 5, 0]]), abs=1e-3
    )


def test_labels_share_the_samples_and_so_do_their_shapes():
    made = Recipe(
        shapes=[{"generate": "car", "count": 3}, {"generate": "person", "count": 50}], samples=13
    )
    catalogue = Catalogue(made)
    ids, counts = np.unique(catalogue.shape_ids(range(13)), return_counts=True)
    shares = sorted(zip([catalogue.entries[index].label for index in ids], counts, strict=True))
    assert shares == [("car", 2), ("car", 2), ("car", 3), *[("person", 1)] * 6]


def test_a_folder_gives_its_meshes_and_leaves_out_what_is_not_one(tmp_path):
    for name in (
        "van/a.OBJ",
        "van/more/b.obj",
        "van/._a.obj",
        "van/LICENSE.txt",
        "bus/c.obj",
        "read.md",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(nfisac.CAR_MESH, tmp_path / name)
    catalogue = Catalogue(Recipe(shapes=[{"folder": tmp_path, "length": [4, 6]}]))
    found = sorted((entry.label, entry.name) for entry in catalogue.entries)
    assert found == [("bus", "c.obj"), ("van", "a.OBJ"), ("van", "b.obj")]
    assert len({file.length for file in catalogue.files if 4 < file.length < 6}) == 3


def test_a_shapenet_folder_gives_its_cars_and_motorbikes_at_real_lengths(tmp_path):
    for synset in "02958343", "03790512", "02691156":
        write_shapenet(tmp_path / synset, generate("car", 0), "a", 50)
    entries = Catalogue(Recipe(shapes=[{"folder": tmp_path}])).entries
    assert [entry.label for entry in entries] == ["car", "motorcycle"]
    assert [entry.source.length for entry in entries] == pytest.approx([4.4, 2.15], rel=0.14)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("shapes: [{generate: car}]\nsample: 3", "did you mean 'samples'"),
        ("shapes: [{generate: lorry}]", "no generator for 'lorry'"),
        ("shapes: [{mesh: a.obj}]", r"1: shapes\[0\]: a mesh needs a `label`"),
        ("shapes: [{label: a}]", "one of `mesh`, `folder` and `generate`"),
        ("shapes: [{generate: car, length: 4}]", "`length` is for mesh files"),
        ("shapes: [{folder: absent}]", "there is no folder"),
        ("shapes: [{folder: .}]", "holds no mesh"),
        ("shapes: [{generate: car}]\nrange: [50, 5]", "2: range: expected a number, or a list"),
        ("shapes: [{generate: car}]\nframes: 256\nsubcarriers: 256", "limit is 1"),
        ("shapes: [{generate: car}]\nground_share: 0.5", "there is no `ground`"),
        ("shapes: [{generate: car}]\nsolver: dipoles", "dipoles take point clouds"),
        ("shapes: [{generate: car}]\nversion: 2", "reads version 1 recipes"),
    ],
)
def test_a_faulty_recipe_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        Catalogue(load_recipe(tmp_path / "recipe.yaml"))


def own_set(path, attributes=(), **changes):
    axes = recipe(**SMALL).dwell
    arrays = {
        name: getattr(axes, name)
        for name in ("times", "frequencies", "rx_positions", "tx_positions")
    }
    arrays |= {"echoes": np.ones((80, *axes.shape), complex), "labels": np.arange(80) // 40}
    zarr.save_group(path, **{name: x for name, x in (arrays | changes).items() if x is not None})
    zarr.open_group(path).attrs.update(dict(attributes))
    return path


def test_your_own_set_opens_and_is_split_by_shape(tmp_path):
    names = {"label_names": ["van", "bus"]}
    data = nfisac.DataSet(own_set(tmp_path, names, shape_ids=np.arange(80) // 2))
    assert (data.labels[0], data.labels[-1], data.echoes(3).dtype) == ("van", "bus", np.complex64)
    parts = data.split()
    assert np.array_equal(parts[::2], parts[1::2])
    assert [np.sum(parts[:40] == part) for part in (TRAINING, VALIDATION, TEST)] == [30, 4, 6]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"echoes": None}, "no array `echoes`"),
        ({"echoes": np.ones((80, 2, 3, 4, 4))}, "must be complex"),
        ({"times": np.zeros(5)}, r"`times` must be finite, with the shape \(2,\)"),
        ({"frequencies": np.array([4.8, 4.9, 5.0])}, "absolute, in hertz"),
        ({"labels": np.zeros(3)}, r"`labels` must have the shape \(80,\)"),
        ({"attributes": {"version": 2}}, "newer nfisac"),
        ({"attributes": {"done": 7}}, "only 7 of its 80"),
    ],
)
def test_a_faulty_set_is_refused_with_its_cause(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        nfisac.DataSet(own_set(tmp_path, **changes))


def test_nothing_is_unpickled(tmp_path):
    group = zarr.open_group(own_set(tmp_path, labels=None))
    group.array("labels", np.array(["car"] * 80, object), object_codec=Pickle())
    with pytest.raises(InputError, match="`labels` is pickled"):
        nfisac.DataSet(tmp_path)
