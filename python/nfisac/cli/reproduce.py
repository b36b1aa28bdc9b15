"""The command that reproduces a paper."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from nfisac.cli.progress import progress
from nfisac.errors import InputError, suggest
from nfisac.files import check_destination

PAPERS = ("channel-estimation",)
QUICK_MINUTES, QUICK_SAMPLES, PAPER_SAMPLES = 0.2, 100, 2000


def reproduce(
    paper: Annotated[str, Argument(help=", ".join(PAPERS), show_default=False)],
    out: Annotated[Path, Option(help="The folder for the results. Give it again to resume.")],
    minutes: Annotated[
        float | None,
        Option(min=0.001, max=1e6, help="Of training for each network. By default, a quick trial."),
    ] = None,
    full: Annotated[
        bool, Option("--full", help="The paper's own schedule: nine million samples each.")
    ] = False,
    paths: Annotated[
        list[int] | None, Option(min=1, max=16, help="L = K. By default, 3 and 6.")
    ] = None,
    samples: Annotated[
        int | None,
        Option(min=2, max=100_000, help="Test channels: 2,000, or 100 in a quick trial."),
    ] = None,
) -> None:
    """Write a paper's tables and figures, beside its claims and the bounds."""
    if paper not in PAPERS:
        raise InputError(f"there is no paper '{paper}'; {suggest(paper, PAPERS)}")
    if full and minutes:
        raise InputError("give --minutes or --full, not both")
    check_destination(out / "README.md")

    import torch

    from nfisac.experiments import channel_estimation as experiment
    from nfisac.experiments import channel_estimation_report as report
    from nfisac.learning.trainer import Schedule

    samples = samples or (PAPER_SAMPLES if full or minutes else QUICK_SAMPLES)
    minutes = minutes or QUICK_MINUTES
    device = "a GPU" if torch.cuda.is_available() else f"{torch.get_num_threads()} CPU thread(s)"
    schedule = experiment.PAPER_SCHEDULE if full else Schedule(seconds=60 * minutes)
    training = "by the paper's schedule" if full else f"for {minutes:g} minutes on {device}"
    findings = [
        experiment.reproduce(count, schedule, samples, out / "jobs", progress)
        for count in paths or (3, 6)
    ]
    page = report.write(
        findings, f"Each network trained {training}; {samples:,} test channels", out
    )
    echo(page.read_text(encoding="utf-8").partition("## Figure")[0] + f"Results: {page}")
