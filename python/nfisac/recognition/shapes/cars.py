"""Saloons, hatchbacks, estates, SUVs and pickups."""

from dataclasses import dataclass

import numpy as np

from nfisac.aliases import Real
from nfisac.recognition.shapes.workshop import SIDES, SQUARE, Workshop

Span = tuple[float, float]


@dataclass(frozen=True)
class Style:
    """Ranges of metres. The `cabin` ends so far from the tail, as a share of the length."""

    length: Span
    height: Span
    wheel_radius: Span
    cabin: Span
    rear_slope: Span


STYLES = {
    "saloon": Style((4.0, 5.2), (1.2, 1.55), (0.29, 0.36), (0.08, 0.26), (0.2, 1.0)),
    "hatchback": Style((3.2, 4.5), (1.35, 1.65), (0.26, 0.34), (0.0, 0.05), (0.15, 0.8)),
    "estate": Style((4.3, 5.0), (1.4, 1.7), (0.3, 0.35), (0.0, 0.03), (0.05, 0.5)),
    "suv": Style((3.9, 5.1), (1.6, 2.0), (0.34, 0.43), (0.0, 0.04), (0.0, 0.45)),
    "pickup": Style((4.7, 5.7), (1.7, 2.0), (0.36, 0.44), (0.3, 0.42), (0.0, 0.15)),
}


def car(shop: Workshop) -> None:
    name = shop.pick(list(STYLES))
    style = STYLES[name]
    plumpness = shop.between(1, 1.3) if shop.chance(0.25) else 1  # as in games
    length, height = shop.between(*style.length), shop.between(*style.height) * plumpness**0.7
    width = shop.between(1.6, 1.8 + 0.04 * length) * plumpness
    radius = shop.between(*style.wheel_radius) * plumpness
    floor, waist = radius * shop.between(0.4, 1), height * shop.between(0.54, 0.7)
    axles = length * np.array([shop.between(0.15, 0.24), shop.between(0.78, 0.86)])
    cabin = length * shop.between(*style.cabin), length * shop.between(0.66, 0.84)

    if shop.chance(0.9):
        road_wheels(shop, axles, width, radius)
    if not shop.roundness and shop.chance(0.3):
        _slab(shop, length, width, (floor, waist, height), cabin)
        return
    _body(shop, length, width, (floor, waist), cabin, axles, radius)
    _cabin(shop, cabin, width, (waist - 0.06, height), shop.between(*style.rear_slope))
    if name == "pickup":
        for side in SIDES:
            rail = [cabin[0] / 2, side * (width / 2 - 0.1), waist + 0.05]
            shop.block(rail, [cabin[0], 0.1, 0.3])
    if shop.wants_detail():
        for side in SIDES:
            mirror = [cabin[1] - 0.35, side * (width / 2 + 0.07), waist + 0.07]
            shop.block(mirror, [0.1, 0.22, 0.13], "plastic")
    if shop.wants_detail() and shop.chance(0.3):
        shop.block([0.15, 0, waist + 0.15], [0.25, 0.85 * width, 0.04], pitch=-0.2)
    ends(shop, length, width, floor + 0.12, 0.8 * waist)
    middle = [length / 2, 0, (floor + waist) / 2]
    shop.clutter(middle, [0.9 * length, 0.96 * width, 0.8 * (waist - floor)], 10, 0.25)


def road_wheels(shop: Workshop, axles: Real, width: float, radius: float) -> None:
    tread, rim = radius * shop.between(0.5, 0.95), shop.between(0.5, 0.75)
    track = (width - tread) / 2 + shop.between(-0.06, 0.1)
    spokes = shop.pick([0, 5, 6]) if shop.wants_detail() else 0
    for x in axles:
        for side in SIDES:
            shop.wheel(x, side * track, radius, tread, rim, spokes)


def ends(shop: Workshop, length: float, width: float, bumper: float, lamps: float) -> None:
    """What the nose and the tail carry, with its height."""
    for x in 0.03, length - 0.03:
        if shop.wants_detail():
            size = [shop.between(0.1, 0.35), width * shop.between(0.75, 1), shop.between(0.1, 0.25)]
            shop.block([x, 0, bumper], size, shop.pick(["metal", "plastic"]))
        if shop.wants_detail():
            size = [0.14, shop.between(0.15, 0.4), shop.between(0.08, 0.2)]
            for side in SIDES:
                shop.block([x, side * 0.33 * width, lamps], size, "glass")
    if shop.wants_detail():
        for z in np.linspace(bumper + 0.1, lamps, shop.pick([1, 3, 5])):
            shop.block([length, 0, z], [0.06, 0.4 * width, 0.025], roundness=0)


def _slab(
    shop: Workshop, length: float, width: float, heights: tuple[float, float, float], cabin: Span
) -> None:
    """The plainest car: its outline from the side, pushed across."""
    floor, waist, height = heights
    x = [cabin[0], cabin[0] + shop.between(0.05, 0.6), cabin[1] - shop.between(0.05, 0.6), cabin[1]]
    nose = waist * shop.between(0.7, 1)
    sections = zip([-0.01, *x, length], [waist, waist, height, height, waist, nose], strict=True)
    shop.loft(
        np.array(
            [
                [[at, y * width / 2, top if z > 0 else floor] for y, z in SQUARE]
                for at, top in sections
            ]
        )
    )


def _body(
    shop: Workshop,
    length: float,
    width: float,
    heights: Span,
    cabin: Span,
    axles: Real,
    radius: float,
) -> None:
    """Below the windows: sections from the tail to the nose."""
    floor, waist = heights
    count = shop.segments(length / 2, least=2) if shop.roundness else 2
    x = length * (1 - np.cos(np.linspace(0, np.pi, count))) / 2
    arch = 1.15 * radius if shop.chance(0.3 + 0.6 * shop.detail) else 0
    if arch:
        around = arch * np.cos(np.linspace(0, np.pi, shop.segments(arch, least=6) // 2 + 1))
        x = np.append(x, np.add.outer(axles, around))
    x = np.unique(np.append(x, cabin).round(2).clip(0, length))

    drops = [shop.between(0.85, 1), 1, 1, shop.between(0.65, 0.98)]
    tops = waist * np.interp(x, [0, *cabin, length], drops)
    bottoms = np.full(len(x), floor)
    for axle in axles if arch else ():
        bottoms = np.maximum(bottoms, floor + 1.3 * np.sqrt((arch**2 - (x - axle) ** 2).clip(0)))
    bottoms = np.minimum(bottoms, tops - 0.1)
    # The ends draw in, in plan and in height.
    blunting = (1 - abs(2 * x / length - 1) ** shop.between(3, 12)) ** 0.5
    plan, depth = (1 - shop.between(0, 0.6) * shop.roundness * (1 - blunting) for _ in range(2))
    section = shop.outline(width / 2, shop.roundness * shop.between(0.25, 0.6))
    rings = np.empty((len(x), len(section), 3))
    rings[..., 0] = x[:, None]
    rings[..., 1] = np.outer(plan * width / 2, section[:, 0])
    heights_at = ((tops + floor) / 2)[:, None] + np.outer(depth * (tops - floor) / 2, section[:, 1])
    rings[..., 2] = np.maximum(heights_at, bottoms[:, None])
    shop.loft(rings)


def _cabin(shop: Workshop, cabin: Span, width: float, heights: Span, rear_slope: float) -> None:
    """Level sections from the waist to the roof."""
    (back, front), (waist, height) = cabin, heights
    slopes = np.array([rear_slope, shop.between(0.15, 1.0)])
    slopes *= min(1, 0.6 * (front - back) / slopes.sum())
    lean = shop.between(0, 0.28)
    plan = shop.outline(width / 2, shop.roundness * shop.between(0.2, 0.6))

    def rings(shares: Real) -> Real:
        """From 0 at the waist, by way of 1 at the top of the glass, to 2 on the roof."""
        glass, roof = shares.clip(0, 1), (shares - 1).clip(0, 1)
        inward = (glass + shop.roundness * glass**2) / (1 + shop.roundness)
        shrink = 1 - 0.9 * shop.roundness * roof**2
        low, high = back + slopes[0] * inward, front - slopes[1] * inward
        result = np.empty((len(shares), len(plan), 3))
        result[..., 0] = ((low + high) / 2)[:, None] + np.outer(
            shrink * (high - low) / 2, plan[:, 0]
        )
        result[..., 1] = np.outer(shrink * (0.47 * width - lean * inward), plan[:, 1])
        rise = 0.85 * glass + 0.15 * np.sin(np.pi / 2 * roof)
        result[..., 2] = (waist + (height - waist) * rise)[:, None]
        return result

    steps = shop.segments(0.5) // 6 + 2 if shop.roundness else 2
    windows = rings(np.linspace(0, 1, steps))
    is_open = shop.wants_detail() and shop.chance(0.3)
    if not is_open:
        shop.loft(windows, "glass", capped=False)
    shop.loft(rings(np.linspace(1, 2, steps)))
    if is_open or shop.wants_detail():
        for corner in SQUARE:
            shop.tube(windows[:, (plan @ corner).argmax()], 0.04)
    for x in np.linspace(back, front, 4)[1:3] if is_open else ():
        for side in SIDES:
            shop.block([x, side * width / 5, waist + 0.1], [0.15, 0.5, 0.5], "plastic", pitch=0.3)
