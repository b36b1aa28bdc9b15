"""The command that reproduces a paper."""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from nfisac.cli.progress import progress
from nfisac.errors import InputError, suggest
from nfisac.files import check_destination
from nfisac.models import shipped

SHIPPED_PATHS = 3
ESTIMATION, RECOGNITION = PAPERS = "channel-estimation", "target-recognition"
QUICK_MINUTES, QUICK_SAMPLES, PAPER_SAMPLES = 0.2, 100, 2000
QUICK_ECHOES, ECHOES, QUICK_EPOCHS, FULL_EPOCHS = 240, 8000, 4, 100
DWELL_SIZES, FULL_DWELL_SIZES = (1, 4, 8), (1, 2, 4, 8, 16)


def reproduce(
    paper: Annotated[str, Argument(help=", ".join(PAPERS), show_default=False)],
    out: Annotated[Path, Option(help="The folder for the results. Give it again to resume.")],
    minutes: Annotated[
        float | None,
        Option(min=0.001, max=1e6, help="Of training for each network. By default, a quick trial."),
    ] = None,
    full: Annotated[
        bool, Option("--full", help="The paper's own schedule and sizes, which need a GPU.")
    ] = False,
    paths: Annotated[
        list[int] | None,
        Option(min=1, max=16, help="L = K. By default 3 and 6, or 3 in a quick trial."),
    ] = None,
    samples: Annotated[
        int | None,
        Option(min=2, max=100_000, help="Test channels (2,000) or echoes (8,000). Fewer if quick."),
    ] = None,
    data: Annotated[
        Path | None, Option(help="A data set of cars and motorcycles, in place of generated ones.")
    ] = None,
) -> None:
    """Write a paper's tables and figures, beside its own."""
    if paper not in PAPERS:
        raise InputError(f"there is no paper '{paper}'; {suggest(paper, PAPERS)}")
    if full and minutes:
        raise InputError("give --minutes or --full, not both")
    if (paths and paper != ESTIMATION) or (data and paper != RECOGNITION):
        raise InputError(f"--paths is for {ESTIMATION}, and --data for {RECOGNITION}")
    check_destination(out / "README.md")
    if paper == ESTIMATION:
        page = _channel_estimation(out, minutes, full, paths, samples)
    else:
        page = _target_recognition(out, minutes, full, data, samples)
    echo(page.read_text(encoding="utf-8").partition("## Figure")[0] + f"Results: {page}")


def _target_recognition(
    out: Path, minutes: float | None, full: bool, data: Path | None, samples: int | None
) -> Path:
    from nfisac.experiments import target_recognition as experiment
    from nfisac.experiments import target_recognition_report as report
    from nfisac.recognition.data.making import make_dataset
    from nfisac.recognition.data.store import DataSet

    sizes = FULL_DWELL_SIZES if full else DWELL_SIZES
    if data:
        echoes = DataSet(data)
    else:
        count = max(samples or (ECHOES if full or minutes else QUICK_ECHOES), 12)
        echoes = make_dataset(
            experiment.paper_recipe(count, sizes[-1]), out / "data", progress=progress
        )
    seconds = 60 * (minutes or math.inf)
    epochs = FULL_EPOCHS if full else math.inf if minutes else QUICK_EPOCHS
    reproduction = experiment.Reproduction(echoes, out / "jobs", seconds, epochs, progress)
    return report.write(reproduction.run(sizes), out)


def _channel_estimation(
    out: Path, minutes: float | None, full: bool, paths: list[int] | None, samples: int | None
) -> Path:
    import torch

    from nfisac.experiments import channel_estimation as experiment
    from nfisac.experiments import channel_estimation_report as report
    from nfisac.learning.trainer import Schedule

    is_quick = not (full or minutes)
    samples = samples or (QUICK_SAMPLES if is_quick else PAPER_SAMPLES)
    minutes = minutes or QUICK_MINUTES
    schedule = experiment.PAPER_SCHEDULE if full else Schedule(seconds=60 * minutes)
    findings = []
    for count in paths or ((SHIPPED_PATHS,) if is_quick else (3, 6)):
        start = shipped("cat-cenet") if is_quick and count == SHIPPED_PATHS else None
        findings.append(
            experiment.reproduce(count, schedule, samples, out / "jobs", progress, start)
        )

    device = "a GPU" if torch.cuda.is_available() else f"{torch.get_num_threads()} CPU thread(s)"
    training = "by the paper's schedule" if full else f"for {minutes:g} minutes on {device}"
    if is_quick:
        training += f", CAT-CENet at L = {SHIPPED_PATHS} from its shipped weights"
    return report.write(
        findings, f"Each network trained {training}; {samples:,} test channels", out
    )
