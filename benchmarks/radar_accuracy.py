"""The radar's errors over random scenes of five targets, as the table in docs/radar.md."""

import numpy as np
from rich.progress import track

import nfisac
from nfisac.sensing.probe import probe

SCENES, TARGETS = 200, 5


def random_scene(rng: np.random.Generator) -> nfisac.Scene:
    places = rng.uniform(10, 70, TARGETS) * np.exp(1j * np.radians(rng.uniform(-60, 60, TARGETS)))
    targets = [
        {
            "position": [place.real, place.imag, 0],
            "velocity": [*rng.uniform(-25, 25, 2), 0],
            "rcs_dbsm": rng.uniform(-5, 15),
        }
        for place in places
    ]
    station = {"rx": {"type": "ula", "elements": 256}}
    return nfisac.Scene(carrier=30e9, station=station, echo_snr_db=0, targets=targets)


def main() -> None:
    position_errors, speed_errors, miscounted = [], [], 0
    for seed in track(range(1000, 1000 + SCENES), transient=True):
        scene = random_scene(np.random.default_rng(seed))
        radar, sent = nfisac.Radar(scene), probe(scene)
        echoes = nfisac.Echo(scene, seed=seed).process(sent.reshape(-1, 1))
        found = radar.detect(echoes.reshape(*sent.shape[:2], -1))
        miscounted += len(found) != TARGETS
        for target in scene.targets:
            [place] = target.at(np.array([radar.middle_time]))
            error, speed = min(
                (np.linalg.norm(d.position - place), d.radial_velocity) for d in found
            )
            position_errors.append(1e3 * error)
            speed_errors.append(abs(speed - place @ target.velocity / np.linalg.norm(place)))
    print("| Error | Median | Worst |\n|---|---|---|")
    for name, errors in ("Position (mm)", position_errors), ("Radial velocity (m/s)", speed_errors):
        print(f"| {name} | {np.median(errors):.2g} | {max(errors):.2g} |")
    print(f"\n{miscounted} scenes had a missed or a false detection.")


if __name__ == "__main__":
    main()
