"""The command that makes labelled echoes."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from nfisac.cli.progress import progress
from nfisac.errors import InputError


def dataset(
    recipe: Annotated[Path, Argument(help="A recipe file.", show_default=False)],
    out: Annotated[Path, Option(help="The Zarr folder to write. Give it again to resume.")],
    scheduler: Annotated[
        str | None, Option(help="A Dask scheduler's address. By default, a cluster on this host.")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, max=1024, help="On this host. By default, one for each core.")
    ] = None,
) -> None:
    """Simulate labelled echoes of shapes, as a Zarr data set."""
    from nfisac.recognition.data.recipe import load_recipe

    if scheduler and workers:
        raise InputError("a scheduler has its own workers, so give --scheduler or --workers")
    loaded = load_recipe(recipe)

    from nfisac.recognition.data.making import make_dataset

    made = make_dataset(loaded, out, scheduler=scheduler, workers=workers, progress=progress)
    echo(f"{out} holds {len(made):,} samples of {len(set(made.shape_ids)):,} shapes")
