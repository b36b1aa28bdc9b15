"""The command that plots a mesh's radar cross section."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from nfisac.cli.progress import progress
from nfisac.files import check_destination


def rcs(
    mesh: Annotated[
        Path,
        Argument(
            help="An OBJ, STL, PLY, OFF or glTF file, or a ShapeNetPart cloud.", show_default=False
        ),
    ],
    out: Annotated[Path, Option(help="The folder for rcs.png and rcs.csv.")] = Path("nfisac-rcs"),
    frequency: Annotated[float, Option(min=1e6, max=1e13, help="In hertz.")] = 4.9e9,
    up: Annotated[str | None, Option(help="The file's axis that points up, such as +y.")] = None,
    forward: Annotated[str | None, Option(help="The file's axis at azimuth 0.")] = None,
    length: Annotated[
        float | None, Option(help="Along `forward`. By default the file is in metres.")
    ] = None,
    material: Annotated[
        list[str] | None,
        Option(
            help="A name or a permittivity such as 3-0.3j, or PART=MATERIAL. It may be repeated."
        ),
    ] = None,
    elevation_deg: Annotated[float, Option(min=-90, max=90, help="Of the radar.")] = 0,
    step_deg: Annotated[float, Option(min=0.01, max=180, help="Between azimuths.")] = 1,
    solver: Annotated[str, Option(help="auto, volume or surface.")] = "auto",
) -> None:
    """Plot a mesh's monostatic radar cross section over azimuth, in both polarisations."""
    import numpy as np

    from nfisac.results import cross_sections
    from nfisac.scattering import load_shape, radar_cross_section

    for name in cross_sections.FILES:
        check_destination(out / name, sources=[mesh])
    choices = (entry.rpartition("=") for entry in material or ())
    materials = {part or "*": choice for part, _, choice in choices}
    shape = load_shape(mesh, up=up, forward=forward, length=length, materials=materials)
    azimuths = np.arange(0, 360 - 1e-9, step_deg)
    with progress("Solving", len(azimuths)) as advance:
        areas = radar_cross_section(
            [shape.body()], frequency, azimuths, elevation_deg, solver=solver, advance=advance
        )

    title = f"{mesh.name[:40]} at {frequency / 1e9:g} GHz, from {elevation_deg:g}° up"
    cross_sections.write(azimuths, 10 * np.log10(areas + 1e-30), title, out)
    size, means = (
        " × ".join(f"{e:.3g}" for e in shape.extents),
        10 * np.log10(areas.mean(axis=1) + 1e-30),
    )
    echo(f"{size} m, {len(shape.faces):,} faces, {len(shape.wheels)} axles")
    echo(f"Mean RCS: {means[0]:.1f} dBsm VV, {means[1]:.1f} dBsm HH")
    echo(f"Plot: {out / cross_sections.PLOT}")
