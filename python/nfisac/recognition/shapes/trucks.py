"""Buses, large vans, and trucks with a box, a tank or an open bed."""

import numpy as np

from nfisac.aliases import Real
from nfisac.recognition.shapes.cars import ends, road_wheels
from nfisac.recognition.shapes.workshop import SIDES, Workshop


def truck(shop: Workshop) -> None:
    kind = shop.pick(["bus", "bus", "van", "box", "box", "tanker", "open"])
    length = {"bus": shop.between(7, 12.5), "van": shop.between(5.6, 7.6)}.get(
        kind, shop.between(6, 11)
    )
    width = shop.between(2.05, 2.6) * (shop.between(1, 1.2) if shop.chance(0.25) else 1)
    height = shop.between(2.5, 3.2) if kind == "van" else shop.between(2.8, 3.9)
    radius = shop.between(0.38, 0.56)
    axles = [length * shop.between(0.17, 0.3), length - shop.between(0.9, 0.2 * length + 0.2)]
    if length > 8 and shop.chance(0.4):
        axles.append(axles[0] + 2.3 * radius)
    road_wheels(shop, np.array(axles), width, radius)

    floor = radius * shop.between(0.6, 1.1)
    if kind == "bus":
        _coach(shop, (0, length), width, (floor, height))
    else:
        bonnet = shop.between(0.7, 1.5) if kind == "van" or shop.chance(0.4) else 0
        bed = length - bonnet - shop.between(1.3, 2.2)
        roof = min(height, shop.between(2.1, 3.2))
        _coach(shop, (bed, length - bonnet), width * shop.between(0.85, 1), (floor, roof))
        if bonnet:
            size = [bonnet + 0.3, width * shop.between(0.65, 0.95), 0.55 * (roof - floor)]
            shop.block([length - size[0] / 2, 0, floor + size[2] / 2], size)
        deck = floor if kind == "van" else 2.1 * radius
        _load(shop, kind, bed - shop.between(0, 0.3), width, (deck, height))
        shop.block([length / 2, 0, 1.5 * radius], [0.96 * length, 0.9, 0.3], roundness=0)
    ends(shop, length, width, floor + 0.15, floor + 0.6)
    shop.clutter([length / 2, 0, 1.4 * radius], [0.9 * length, 0.9 * width, radius], 6, 0.7)


def _coach(
    shop: Workshop, span: tuple[float, float], width: float, heights: tuple[float, float]
) -> None:
    """A cab or a bus: a band of windows between two of metal."""
    (back, front), (floor, roof) = span, heights
    corner = shop.roundness * shop.between(0.05, 0.45)
    outline = shop.outline(corner, float(corner > 0))
    sill, rake, lean = shop.between(0.35, 0.55), shop.between(0, 0.5), shop.between(0, 0.12)

    def rings(shares: list[float], insets: list[float]) -> Real:
        result = np.empty((len(shares), len(outline), 3))
        for ring, share, inset in zip(result, shares, insets, strict=True):
            above = max(0, share - sill) / (1 - sill)
            nose = front - rake * above
            half = np.array([(nose - back) / 2, width / 2 - lean * above]) - inset - corner
            ring[:, :2] = np.sign(outline) * half + corner * outline + [(nose + back) / 2, 0]
            ring[:, 2] = floor + (roof - floor) * share
        return result

    recess = shop.pick([0, 0.03])
    shop.loft(rings([0, sill], [0, 0]))
    shop.loft(rings([sill, 0.88], [recess, recess]), "glass", capped=False)
    shop.loft(rings([0.88, 0.96, 1], [0, corner / 6, corner / 2]))
    if shop.wants_detail():
        for x in np.arange(back + 0.5, front - 0.6, shop.between(0.9, 1.6)):
            for side in SIDES:
                foot = [x, side * (width / 2 - 0.02), floor + sill * (roof - floor)]
                shop.tube([foot, [x, foot[1] - side * lean, roof - 0.2]], 0.045)
    if shop.wants_detail():
        for side in SIDES:
            shop.block([front - 0.3, side * (width / 2 + 0.15), 0.7 * roof], [0.1, 0.2, 0.4])
    shop.clutter([(back + front) / 2, 0, roof], [0.6 * (front - back), width / 2, 0], 2, 0.8)


def _load(
    shop: Workshop, kind: str, length: float, width: float, heights: tuple[float, float]
) -> None:
    deck, top = heights
    if kind == "tanker":
        radius = min(width, top - deck) / 2
        x = [0, 0.1, 0.4, length - 0.4, length - 0.1, length]
        shop.tube(
            [[at, 0, deck + radius] for at in x], radius * np.array([5, 8, 10, 10, 8, 5]) / 10
        )
        return
    if kind == "open":
        top = deck + shop.between(0.15, 1.4)
    middle, size = [length / 2, 0, (deck + top) / 2], [length, width, top - deck]
    shop.block(middle, size, roundness=shop.pick([0, 0.2 * shop.roundness]))
    shop.clutter(middle, size, 8, 0.4)
    if shop.wants_detail() and shop.chance(0.5):
        for x in np.linspace(0.05, length - 0.05, shop.pick([2, 4, 7])):
            shop.block([x, 0, middle[2]], [0.08, width + 0.08, size[2]], roundness=0)
