"""The command that estimates a channel set."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

import nfisac
from nfisac.cli.options import METHOD_HELP
from nfisac.cli.progress import progress
from nfisac.files import check_destination


def estimate(
    source: Annotated[Path, Argument(metavar="IN", help="A noisy channel set, .npz or .mat.")],
    out: Annotated[Path, Option(help="The channel set to write.")],
    method: Annotated[str | None, Option(help=METHOD_HELP)] = None,
) -> None:
    """Estimate the channels in a noisy channel set."""
    from nfisac.estimation.batches import estimate_all

    check_destination(out, sources=[source])
    noisy = nfisac.ChannelSet.load(source)
    estimator = nfisac.make_estimator(method, noisy.antenna_positions, noisy.frequencies, threads=0)
    with progress("Estimating", len(noisy.channels)) as advance:
        channels, paths = estimate_all(estimator, noisy.observations, advance)
    found = {f"path_{name}": column for name, column in vars(paths).items()} if paths else {}
    replace(noisy, channels=channels, noise_variance=None).save(out, method=estimator.name, **found)
    echo(f"Estimated {len(channels)} channels with {estimator.name}, into {out}")
