"""The shipped classifier on shapes that it never saw, beside the echo-width baseline.

    ./run python benchmarks/recognition_accuracy.py FOLDER [PART ...]

The parts are generated, external, conditions, noise, flowgraph and pairs. FOLDER keeps their data
sets, of about 12 GB. `external` needs NFISAC_EXTERNAL_DATA, a folder whose meshes/index.json gives
each mesh's file, category, up, forward and length_m.
"""

import json
import sys
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import nfisac
from nfisac.blocks.simulation import Simulation
from nfisac.recognition.baselines import EchoWidth
from nfisac.recognition.data.catalogue import Generated
from nfisac.recognition.data.making import make_dataset
from nfisac.recognition.data.recipe import PAPER_STATION, Recipe
from nfisac.recognition.data.samples import simulate
from nfisac.recognition.scores import accuracy_interval, balanced_accuracy, calibration_error
from nfisac.recognition.shapes import BUILDERS, generate
from nfisac.results.confusion import summary

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import shapes

BUDGETS = [(1, 1), (1, 8), (4, 4), (8, 1), (8, 8)]
PAIR = ["car", "motorcycle"]


def generated_set(name, samples, seed, kinds=BUILDERS, **keys):
    entries = [{"generate": kind, "count": samples // len(kinds)} for kind in kinds]
    return make_dataset(Recipe(shapes=entries, samples=samples, seed=seed, **keys), FOLDER / name)


def scored(data, answers, chosen=slice(None)):
    labels, answers = data.labels[chosen], np.array(answers)[chosen]
    low, high = accuracy_interval(labels, answers, data.shape_ids[chosen])
    return f"{balanced_accuracy(labels, answers):.3f} ({low:.3f}–{high:.3f})"


def at_budgets(data, budgets, make):
    """What `make(dwell)` gives for each sample, at each budget."""
    tones = {budget: data.dwell.chosen_tones(*budget) for budget in budgets}
    readers = {budget: make(data.dwell.part(budget[0], tones[budget])) for budget in budgets}
    results = {budget: [] for budget in budgets}
    for echoes in map(data.echoes, range(len(data))):
        for budget, read in readers.items():
            results[budget].append(read(np.ascontiguousarray(echoes[: budget[0], tones[budget]])))
    return results


def compared(data):
    few = generated_set("baseline", 500, seed=2)
    found = at_budgets(data, BUDGETS, lambda dwell: nfisac.Classifier(dwell).recognise)
    seen, widths = (at_budgets(d, BUDGETS, lambda w: EchoWidth(w).features) for d in (few, data))
    pair, few_pair = np.isin(data.labels, PAIR), np.isin(few.labels, PAIR)
    for budget in BUDGETS:
        firsts = [objects[0] for objects in found[budget]]
        labels = np.array([first.label for first in firsts])
        of_pair = [max(PAIR, key=first.probabilities.get) for first in firsts]
        confidences = np.array([first.confidence for first in firsts])
        model, known = EchoWidth(data.dwell).model, np.array(seen[budget])
        by_width = model.fit(known, few.labels).predict(widths[budget])
        pair_by_width = model.fit(known[few_pair], few.labels[few_pair]).predict(widths[budget])
        yield (
            f"{budget}: car or motorcycle {scored(data, of_pair, pair)}, "
            f"by width {scored(data, pair_by_width, pair)}; "
            f"their labels among five {scored(data, labels, pair)}; "
            f"all {scored(data, labels)}, by width {scored(data, by_width)}; "
            f"calibration error {calibration_error(confidences, labels == data.labels):.3f}; "
            f"{np.mean([len(objects) > 1 for objects in found[budget]]):.1%} split in several"
        )
    yield summary(data.labels, labels, data.shape_ids)
    places = np.array([first.position for first in firsts])
    truth = np.array([data.row("positions", sample) for sample in range(len(data))])
    misses = np.linalg.norm((places - truth)[:, :2], axis=1)
    yield "From the footprint's centre: {:.1f} m for half, {:.1f} m for 19 in 20".format(
        *np.percentile(misses, [50, 95])
    )


def generated():
    yield from compared(generated_set("generated", 2500, seed=1))


def external():
    index = shapes.external("meshes/index.json")
    entries = [
        {
            "label": each["category"],
            "mesh": index.parent / each["file"],
            "length": each["length_m"],
            **{key: each[key] for key in ("up", "forward")},
        }
        for each in json.loads(index.read_text())
    ]
    # Cars and motorcycles get a thousand between them, and the rest far fewer.
    for name, samples, is_pair in ("external", 1000, True), ("external-rest", 150, False):
        own = [entry for entry in entries if (entry["label"] in PAIR) == is_pair]
        data = make_dataset(Recipe(shapes=own, samples=samples, seed=3), FOLDER / name)
        if is_pair:
            yield from compared(data)
        else:
            yield from _briefly(name, data)


def _briefly(name, data):
    answers = at_budgets(data, BUDGETS[::4], lambda dwell: nfisac.Classifier(dwell).classify)
    yield f"{name}: " + "; ".join(
        f"{budget} {balanced_accuracy(data.labels, np.array([each.label for each in own])):.3f}"
        for budget, own in answers.items()
    )


def conditions():
    """The same shapes and poses in each."""
    for name, keys in {
        "usual": {},
        "ground": {"ground": "asphalt"},
        "errors": {"gain_error_db": 0.5, "phase_error_deg": 5},
        "noisy": {"echo_snr_db": 5},
        "noiseless": {"echo_snr_db": None},
        "mast": {"height": -3},
    }.items():
        yield from _briefly(name, generated_set(name, 250, seed=4, **keys))


def noise():
    for frames, subcarriers in (1, 1), (8, 8):
        recipe = Recipe(shapes=[{"generate": "noise"}], frames=frames, subcarriers=subcarriers)
        classifier, nothing = nfisac.Classifier(recipe.dwell), [Generated("noise", ())]
        dwells = (simulate(recipe, range(n, n + 1), nothing)["echoes"][0] for n in range(1000))
        unknown = sum(classifier.classify(echoes).label == "unknown" for echoes in dwells)
        yield f"({frames}, {subcarriers}): {unknown} of 1000 are unknown"


def _target(kind, seed, position, rng):
    heading = rng.uniform(0, 15) * np.exp(2j * np.pi * rng.random())
    keys = shapes.write_obj(generate(kind, seed), FOLDER / f"{kind}-{seed[-1] % 2}.obj")
    velocity = [heading.real, heading.imag, 0]
    return {**keys, "position": [position.real, position.imag, 0], "velocity": velocity}


def _scene(targets):
    return nfisac.Scene(
        carrier=4.9e9, station=PAPER_STATION, frame_interval=5e-4, echo_snr_db=20, targets=targets
    )


def _place(rng, nearest, farthest=50, widest_deg=60):
    azimuth = np.radians(rng.uniform(-widest_deg, widest_deg))
    return rng.uniform(nearest, farthest) * np.exp(1j * azimuth)


def _ideal(scene, classifier, rng):
    from nfisac.propagation import media, meshes

    dwell = classifier.dwell
    arrays = meshes.dipoles(scene.station, scene.wavelength)
    clean = nfisac.scattering.dwell(meshes.targets(scene), *arrays, dwell.frequencies, dwell.times)
    level = media.reference_echo(scene.wavelength) * 10 ** (-scene.echo_snr_db / 20) / 2**0.5
    pairs = rng.standard_normal((*clean.shape, 2), np.float32).view(np.complex64)[..., 0]
    return classifier.recognise(scene.wavelength * clean + level * pairs)


def flowgraph(count=1000):
    """Each scene through the whole flowgraph, and as an ideal tensor."""
    rng, rows = np.random.default_rng(5), []
    classifier = nfisac.Classifier(Recipe(shapes=[{"generate": "car"}]).dwell)
    for number, kind in enumerate([*BUILDERS] * (count // len(BUILDERS))):
        place = _place(rng, 9 if kind == "truck" else 5)
        scene = _scene([_target(kind, [5, number], place, rng)])
        streamed = Simulation(scene, frames=8, seed=number).complete().frames[0]["detections"]
        rows.append([kind, streamed[0]["label"], _ideal(scene, classifier, rng)[0].label])
        if (number + 1) % 100 == 0:
            truth, streamed, ideal = np.transpose(rows)
            yield (
                f"{len(rows)} scenes: {balanced_accuracy(truth, streamed):.3f} streamed, "
                f"{balanced_accuracy(truth, ideal):.3f} ideal"
            )


def pairs(count=300):
    """A car and a motorcycle or a second car, 10 m apart in any direction, as ideal tensors."""
    rng, rows = np.random.default_rng(6), []
    classifier = nfisac.Classifier(Recipe(shapes=[{"generate": "car"}]).dwell)
    for number in range(count):
        middle, angle = _place(rng, 13, 45, 40), rng.uniform(-np.pi, np.pi)
        places = [middle + side * 5 * np.exp(1j * angle) * middle / abs(middle) for side in (1, -1)]
        kinds = "car", PAIR[number % 2]
        targets = [_target(kinds[n], [6, number, n], places[n], rng) for n in range(2)]
        found = _ideal(_scene(targets), classifier, rng)
        hits = [
            any(
                each.label == kind and abs(complex(*each.position[:2]) - place) < 4
                for each in found
            )
            for kind, place in zip(kinds, places, strict=True)
        ]
        rows.append([np.degrees(np.arcsin(abs(np.sin(angle)))), all(hits) and len(found) == 2])
    angles, is_right = np.transpose(rows)
    for low in range(0, 90, 15):
        own = is_right[(low <= angles) & (angles < low + 15)]
        yield f"{low} to {low + 15}° off the line: both right in {own.sum():.0f} of {len(own)}"


if __name__ == "__main__":
    FOLDER = Path(sys.argv[1])
    FOLDER.mkdir(parents=True, exist_ok=True)
    for part in generated, external, conditions, noise, flowgraph, pairs:
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            with threadpool_limits(1):
                for line in part():
                    print(line, flush=True)
