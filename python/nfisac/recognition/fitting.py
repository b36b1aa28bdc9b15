"""A classifier's contract: which model a name means, and whether it fits a dwell."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nfisac.aliases import Integers, Real
from nfisac.errors import ModelError, suggest
from nfisac.models import job_folder, shipped, trained
from nfisac.models.contract import GEOMETRY_TOLERANCE, RECOGNITION, Contract, Recognition
from nfisac.models.runner import Model
from nfisac.recognition.dwell import Dwell
from nfisac.recognition.focus.layout import INPUTS
from nfisac.recognition.inputs import WHOLE_DWELL_INPUTS

DEFAULT = "focus"
FOCUSED_INPUTS = set(INPUTS)
# The shipped files of each name, best first.
SHIPPED = {
    DEFAULT: ["focus"],
    "stf": ["stf-4x4", "stf-1x1"],
    "stf-no-transformer": [],
    "fft-cnn": [],
}
# Objects keep their size, so a model holds only near its carrier.
CARRIER_TOLERANCE = 0.03
TONE_TOLERANCE, FRAME_TOLERANCE = 8e-4, 0.05  # of the carrier, and of the model's dwell


@dataclass(frozen=True)
class Fit:
    """A model, with the frames and the tones of the dwell that it reads."""

    name: str
    model: Model
    frames: Integers
    tones: Integers


def contract_for(
    dwell: Dwell, inputs: Sequence[str], labels: Sequence[str], lengths: Sequence[float] = ()
) -> Contract:
    takes_any_dwell = set(inputs) == FOCUSED_INPUTS
    terms = Recognition(
        tx_positions=dwell.tx_positions.tolist(),
        times=None if takes_any_dwell else (dwell.times - dwell.times[0]).tolist(),
        frequencies=None if takes_any_dwell else dwell.frequencies.tolist(),
        lengths=list(lengths),
    )
    described = Contract.describing(RECOGNITION, inputs, dwell.rx_positions, dwell.carrier)
    return described.model_copy(update={"labels": list(labels), "recognition": terms})


def fit_model(choice: str | os.PathLike[str] | None, dwell: Dwell) -> Fit:
    """A name means the user's own weights if they fit, and else shipped ones. None is shipped."""
    problems = []
    for path in _candidates(os.fspath(choice or "")):
        model = Model(path, RECOGNITION)
        name = path.stem if path == shipped(path.stem) else str(path)
        try:
            return Fit(name, model, *_check(model, dwell))
        except ModelError as problem:
            problems.append(f"the model {name} does not fit: {problem}")
    raise ModelError("; ".join(problems))


def _candidates(choice: str) -> list[Path]:
    if not choice:
        return [shipped(DEFAULT)]
    if choice not in SHIPPED:
        if choice.lower().endswith(".onnx") or Path(choice).exists():
            return [Path(choice)]
        raise ModelError(f"there is no model '{choice}'; {suggest(choice, SHIPPED)}")
    has_own = not SHIPPED[choice] or (job_folder(choice) / f"{choice}.onnx").exists()
    return [*([trained(choice)] if has_own else []), *map(shipped, SHIPPED[choice])]


def _check(model: Model, dwell: Dwell) -> tuple[Integers, Integers]:
    contract, terms, inputs = model.contract, model.contract.recognition, set(model.shapes)
    if not (terms and contract.labels and contract.carrier):
        raise ModelError("its metadata lacks `carrier`, `labels` or `recognition`")
    if inputs != FOCUSED_INPUTS and not inputs <= set(WHOLE_DWELL_INPUTS):
        raise ModelError(f"its inputs are {sorted(inputs)}; see docs/formats.md")
    if abs(dwell.carrier / contract.carrier - 1) > CARRIER_TOLERANCE:
        raise ModelError(
            f"it is for {contract.carrier / 1e9:g} GHz, not {dwell.carrier / 1e9:g} GHz"
        )
    _check_arrays(contract, np.array(terms.tx_positions), dwell)
    frames: Integers
    tones: Integers
    frames, tones = np.arange(dwell.shape[0]), np.arange(dwell.shape[1])
    if terms.times:
        tolerance = FRAME_TOLERANCE * max(terms.times)
        frames = _nearest(
            terms.times, dwell.times - dwell.times[0], tolerance, "frames at", 1e-3, "ms"
        )
    if terms.frequencies:
        wanted, own = (
            np.subtract(terms.frequencies, contract.carrier),
            dwell.frequencies - dwell.carrier,
        )
        tolerance = TONE_TOLERANCE * dwell.carrier if len(wanted) > 1 else np.inf
        tones = _nearest(wanted.tolist(), own, tolerance, "tones off the carrier by", 1e6, "MHz")
    return frames, tones


def _check_arrays(contract: Contract, own_tx: Real, dwell: Dwell) -> None:
    """The station may stand anywhere and face any way, but it must be as upright as the model's."""
    own_rx = np.array(contract.antenna_positions)
    counts, own_counts = dwell.shape[2:], (len(own_rx), len(own_tx))
    if counts != own_counts:
        raise ModelError(
            "it is for {} receive and {} transmit antennas, not {} and {}".format(
                *own_counts, *counts
            )
        )
    own, actual = (
        np.concatenate([own_rx, own_tx]),
        np.concatenate([dwell.rx_positions, dwell.tx_positions]),
    )
    contract.model_copy(update={"antenna_positions": own.tolist()}).check_array(
        actual, dwell.carrier
    )
    assert contract.carrier
    own, actual = (
        (each - each.mean(axis=0)) * carrier
        for each, carrier in ((own, contract.carrier), (actual, dwell.carrier))
    )
    if abs(own - actual)[:, 2].max() > 3 * GEOMETRY_TOLERANCE * np.linalg.norm(own, axis=1).max():
        raise ModelError(
            "its antennas lie at other heights: an array is tilted, swapped or reversed"
        )


def _nearest(
    wanted: list[float], own: Real, tolerance: float, what: str, unit: float, symbol: str
) -> Integers:
    gaps = abs(np.subtract.outer(wanted, own))
    chosen = gaps.argmin(axis=1)
    if gaps.min(axis=1).max() > tolerance or len(set(chosen)) < len(chosen):
        listed = (
            ", ".join(f"{value / unit:.3g}" for value in values[:16]) for values in (wanted, own)
        )
        raise ModelError(f"it reads {what} {next(listed)} {symbol}, and there are {next(listed)}")
    return chosen
