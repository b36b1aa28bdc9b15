"""The command that estimates a channel set."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

import nfisac
from nfisac.cli.progress import progress
from nfisac.files import check_destination


def estimate(
    source: Annotated[Path, Argument(metavar="IN", help="A noisy channel set, .npz or .mat.")],
    out: Annotated[Path, Option(help="The channel set to write.")],
    method: Annotated[
        str | None, Option(help="cat-cenet, ls or an ONNX file. By default, the best that fits.")
    ] = None,
) -> None:
    """Estimate the channels in a noisy channel set."""
    check_destination(out, sources=[source])
    noisy = nfisac.ChannelSet.load(source)
    estimator = nfisac.make_estimator(method, noisy.antenna_positions, noisy.carrier, threads=0)
    with progress("Estimating", len(noisy.channels)) as advance:
        estimated = noisy.estimated(estimator, advance)
    estimated.save(out, method=estimator.name)
    echo(f"Estimated {len(estimated.channels)} channels with {estimator.name}, into {out}")
