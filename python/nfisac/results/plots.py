"""The report's figures. Each draws one view of an outcome on a Matplotlib figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from nfisac.aliases import Real
from nfisac.results.outcome import Outcome
from nfisac.scene.bodies import Body

STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "font.size": 10,
    "text.parse_math": False,  # names are the user's text
}
USER, TARGET, SCATTERER, DETECTION = "#0072b2", "#d55e00", "#777777", "#00c08b"
LABEL = "#007a58"
MOST_USERS_SHOWN = 6
MOST_NAMES_SHOWN = 24
PICTURE_DEPTH_DB = 50


def top_view(figure: Figure, outcome: Outcome) -> None:
    scene, axes = outcome.scene, figure.add_subplot()
    bodies, station = scene.bodies, scene.station.position
    for user in scene.users[:MOST_NAMES_SHOWN]:
        routes = [[bodies[name].position] for name in user.via] + [[]] * user.line_of_sight
        for route in routes:
            x, y, _ = np.transpose([user.position, *route, station])
            axes.plot(x, y, color=USER, linewidth=0.8, alpha=0.45, linestyle=":" if route else "-")
    axes.plot(*scene.rx_antennas.T[:2], "s", color="black", markersize=3, label="array")
    duration = len(outcome.frames) * scene.frame_period
    _draw_bodies(axes, scene.users, duration, "o", USER, "users")
    _draw_bodies(axes, scene.targets, duration, "D", TARGET, "targets")
    for target in scene.mesh_targets:
        axes.fill(*target.placed.footprint().T, color=TARGET, alpha=0.25, linewidth=0)
    _draw_bodies(axes, scene.scatterers, duration, "^", SCATTERER, "scatterers")
    if len(found := _detected(outcome.frames)):
        axes.plot(*found.T[:2], ".", color=DETECTION, markersize=4, label="detections")
    for name, body in list(bodies.items())[:MOST_NAMES_SHOWN]:
        axes.annotate(name[:30], body.position[:2], (4, -12), textcoords="offset points")
    for each in outcome.frames[0]["detections"] if outcome.classifier else ():
        text = f"{each['label'][:30]} {each['confidence']:.0%}"
        axes.annotate(
            text,
            each["position"][:2],
            (-8, 8),
            textcoords="offset points",
            ha="right",
            color=LABEL,
            weight="bold",
        )
    axes.set(xlabel="x (m)", ylabel="y (m)")
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.1)
    axes.legend(
        ncols=5, loc="lower center", bbox_to_anchor=(0.5, 1), columnspacing=0.6, handletextpad=0
    )


def range_angle(figure: Figure, outcome: Outcome) -> None:
    picture, axes = outcome.picture, figure.add_subplot()
    assert picture is not None
    levels = 10 * np.log10(picture.powers / max(picture.powers.max(), 1e-30) + 1e-30)
    mesh = axes.pcolormesh(
        np.degrees(picture.azimuths), picture.ranges, levels,
        vmin=-PICTURE_DEPTH_DB, vmax=0, cmap="magma", shading="gouraud",
    )  # fmt: skip
    x, y, z = (_detected(outcome.frames[:1]) - outcome.scene.rx_antennas.mean(axis=0)).T
    azimuths, ranges = np.degrees(np.arctan2(y, x)), np.sqrt(x**2 + y**2 + z**2)
    axes.scatter(azimuths, ranges, s=260, facecolors="none", edgecolors=DETECTION)
    axes.set(xlabel="azimuth (°)", ylabel="range (m)", xlim=(-90, 90), xticks=range(-90, 91, 30))
    axes.set_ylim(0, picture.ranges[-1])
    figure.colorbar(mesh, label="power (dB)")


def constellations(figure: Figure, outcome: Outcome) -> None:
    users = outcome.users[:MOST_USERS_SHOWN]
    rows = 1 if len(users) < 3 else 2
    for index, user in enumerate(users):
        axes = figure.add_subplot(rows, -(-len(users) // rows), index + 1)
        assert user.constellation is not None
        symbols = user.constellation.ravel()[-20_000:]
        axes.plot(symbols.real, symbols.imag, ".", color=f"C{index}", markersize=1, alpha=0.3)
        axes.set(title=user.name[:30], xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect="equal")
        axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])


def errors(figure: Figure, outcome: Outcome) -> None:
    above, below = figure.subplots(2, sharex=True)
    users = outcome.users[:MOST_USERS_SHOWN]
    for index, user in enumerate(users):
        line = {"color": f"C{index}", "marker": "." if len(user.nmse) < 50 else ""}
        above.plot(_decibels(user.nmse), **line)
        above.plot(_decibels(user.ls_nmse), linestyle="--", **line)
        below.plot(user.ber, **line)
        below.plot(user.uncoded_ber, linestyle="--", **line)
    above.set_ylabel("NMSE (dB)")
    # Matplotlib would leave out a name that starts with an underscore.
    labels = [f" {user.name[:30]}" for user in users]
    above.legend(above.lines[::2], labels, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    # No frame can show a BER between zero and this power of ten.
    least = int(np.floor(np.log10(len(users[0].ber) / users[0].bits)))
    decades = range(least, 1)
    below.set_yscale("symlog", linthresh=10.0**least, linscale=0.9)
    below.set_yticks([0, *(10.0**n for n in decades)], ["0", *(f"1e{n}" for n in decades)])
    below.set(xlabel="frame", ylabel="BER", ylim=(-(10.0**least) / 2, 1))
    below.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _draw_bodies(
    axes: Axes, bodies: tuple[Body, ...], duration: float, marker: str, colour: str, label: str
) -> None:
    if bodies:
        x, y, _ = np.transpose([body.at(np.array([0, duration])) for body in bodies])
        axes.plot(x, y, color=colour, linewidth=1)
        axes.plot(x[0], y[0], marker, color=colour, markersize=7, label=label)


def _detected(frames: list[dict[str, list[dict[str, Real]]]]) -> Real:
    return np.reshape([found["position"] for f in frames for found in f["detections"]], (-1, 3))


def _decibels(ratios: list[float]) -> Real:
    return 10 * np.log10(np.maximum(ratios, 1e-10))
