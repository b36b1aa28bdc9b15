"""Motorcycles and bicycles, with and without riders. The rear axle is at x = 0."""

import numpy as np

from nfisac.aliases import Real
from nfisac.recognition.shapes.people import rider
from nfisac.recognition.shapes.workshop import SIDES, Workshop


def motorcycle(shop: Workshop) -> None:
    kind = shop.pick(["roadster", "cruiser", "sport", "scooter", "trail"])
    bulk = shop.between(1.2, 2.0) if shop.chance(0.3) else shop.between(0.85, 1.2)
    base = shop.between(1.45, 1.75) if kind == "cruiser" else shop.between(1.2, 1.5)
    radius = shop.between(0.21, 0.28) if kind == "scooter" else shop.between(0.28, 0.36)
    radius *= bulk**0.3
    seat = np.array([base * shop.between(0.2, 0.36), 0, shop.between(0.66, 0.92)])
    head = np.array([base - shop.between(0.2, 0.5), 0, shop.between(0.88, 1.12)])
    spokes, rim = shop.pick([0, 0, 3, 5, 6, 16]), shop.between(0.5, 0.78)
    for x, tread in (0, shop.between(0.12, 0.22)), (base, shop.between(0.09, 0.16)):
        shop.wheel(x, 0, radius, tread * bulk, rim, spokes)
        if shop.wants_detail():
            _mudguard(shop, x, 1.12 * radius, radius, 1.2 * tread * bulk)
    for side in SIDES:
        y = np.array([0, side * 0.09 * bulk, 0])
        shop.tube([y + head, y + np.array([base, 0, radius])], 0.025 * bulk)
        shop.tube([y + np.array([0, 0, radius]), y + np.array([0.45 * base, 0, 0.35])], 0.03 * bulk)
        if shop.wants_detail():
            shop.tube([y + head, y + np.array([0.68 * base, 0, 0.25]), y + seat], 0.018)
        if shop.wants_detail():
            pipe = np.array([[0.65 * base, 0, 0.3], [0.25 * base, 0, 0.28], [-0.2, 0, 0.42]])
            shop.tube(pipe + 2 * y, [0.025, 0.03, shop.between(0.03, 0.07)])
    rise = shop.between(0, 0.3 if kind == "cruiser" else 0.12)
    grip = _handlebar(shop, head, shop.between(0.3, 0.48), rise, 0.015 * bulk)
    _bodywork(shop, kind, base, seat, head, bulk)
    if shop.chance(0.5):
        rider(shop, seat, grip, np.array([shop.between(0.3, 0.6) * base, 0.2 * bulk**0.5, 0.33]))


def bicycle(shop: Workshop) -> None:
    radius = shop.between(0.3, 0.37) if shop.chance(0.85) else shop.between(0.22, 0.3)
    base, gauge = shop.between(0.95, 1.2), shop.between(0.011, 0.028)
    tread, spokes = shop.between(0.025, 0.07), shop.pick([3, 6, 8, 12, 16, 24])
    for x in 0, base:
        shop.wheel(x, 0, radius, tread, 1 - 1.3 * tread / radius, spokes)
    crank = np.array([0.4 * base, 0, 0.28])
    seat = np.array([shop.between(0.17, 0.27) * base, 0, shop.between(0.8, 1.05)])
    head = np.array([base - shop.between(0.14, 0.25), 0, shop.between(0.8, 1.0)])
    joint = crank + shop.between(0.55, 0.85) * (seat - crank)
    for ends in (crank, seat), (crank, head), (joint, head):
        shop.tube(ends, gauge)
    for side in SIDES:
        rear, front = (np.array([x, side * 0.055, radius]) for x in (0, base))
        for ends in (rear, crank), (rear, joint), (front, head):
            shop.tube(ends, 0.65 * gauge)
        if shop.wants_detail():
            shop.block(crank + side * np.array([0.1, 0.13, 0.12]), [0.09, 0.1, 0.025])
    shop.block(seat, [0.27, 0.15, 0.06], "plastic")
    grip = _handlebar(shop, head, shop.between(0.2, 0.37), shop.between(0.03, 0.2), 0.8 * gauge)
    if shop.wants_detail():
        shop.tube(crank + np.array([[0, -0.05, 0], [0, -0.06, 0]]), 0.1)
    if shop.wants_detail() and shop.chance(0.4):
        for x in 0, base:
            _mudguard(shop, x, 1.07 * radius, radius, 0.06)
    if shop.wants_detail() and shop.chance(0.4):
        size = [0.3, shop.between(0.14, 0.35), shop.between(0.02, 0.25)]
        shop.block([shop.pick([0, base]), 0, 2.15 * radius + size[2] / 2], size, "plastic")
    if shop.chance(0.5):
        rider(shop, seat, grip, crank + np.array([0, 0.14, 0]))


def _bodywork(shop: Workshop, kind: str, base: float, seat: Real, head: Real, bulk: float) -> None:
    width = 0.3 * bulk
    saddle = [shop.between(0.55, 1.0), width, 0.13 * bulk]
    shop.block(seat - [0.1, 0, 0.05], saddle, "plastic", pitch=shop.between(-0.25, 0.05))
    if kind == "scooter":
        shop.block([0.15, 0, 0.5], [0.85, 1.2 * width, 0.4])
        shop.block([0.55 * base, 0, 0.22], [0.6, 1.2 * width, 0.1])
        shop.block([head[0], 0, 0.6], [0.16, 1.5 * width, 0.8], pitch=0.25)
    else:
        tank = [shop.between(0.45, 0.7), width * shop.between(0.9, 1.3), 0.24 * bulk**0.7]
        shop.block([head[0] - 0.32, 0, seat[2] + 0.04], tank, pitch=shop.between(0, 0.3))
        engine, size = [0.5 * base, 0, 0.43], [shop.between(0.35, 0.65), 1.1 * width, 0.42]
        shop.block(engine, size)
        shop.clutter(engine, size, 10, 0.2)
    if kind == "sport" or shop.chance(0.15):
        fairing = [shop.between(0.5, 0.9), 1.5 * width, shop.between(0.35, 0.65)]
        shop.block(head - [0, 0, 0.28], fairing, shop.pick(["metal", "plastic"]), pitch=0.5)
    if shop.chance(0.7):
        shop.block(head + np.array([0.16, 0, -0.1]), [0.16, 0.18 * bulk, 0.18 * bulk])
    if shop.chance(0.2):
        shop.block(head + np.array([0.05, 0, 0.22]), [0.02, 0.4, 0.4], "glass", pitch=0.45)
    if shop.chance(0.2):
        for side in SIDES:
            shop.block([-0.05, side * (width / 2 + 0.14), 0.58], [0.5, 0.22, 0.36], "plastic")
    if shop.chance(0.12):
        shop.block([-0.25, 0, seat[2] + 0.2], [0.4, 0.45, 0.3], "plastic")
    shop.clutter([base / 2, 0, 0.68], [1.3 * base, 0.8 * width, 0.3], 8, 0.13)


def _handlebar(shop: Workshop, head: Real, reach: float, rise: float, gauge: float) -> Real:
    """Returns the left grip."""
    grip = head + np.array([-shop.between(0, 0.22), reach, rise])
    for side in SIDES:
        end = grip * [1, side, 1]
        shop.tube([head, head + np.array([-0.02, side * 0.1, 0.8 * rise]), end], gauge)
    if shop.wants_detail() and shop.chance(reach):
        for side in SIDES:
            shop.block(grip * [1, side, 1] + [0.08, 0, 0.17], [0.03, 0.13, 0.09])
    return grip


def _mudguard(shop: Workshop, x: float, radius: float, axle: float, width: float) -> None:
    angles = np.linspace(shop.between(0.3, 1.1), shop.between(2, 3), shop.segments(radius) // 3 + 2)
    section = shop.outline(width / 4, shop.roundness) * [width / 2, width / 10]
    rings = np.empty((len(angles), len(section), 3))
    rings[..., 0] = x + np.outer(np.cos(angles), radius + section[:, 1])
    rings[..., 1] = section[:, 0]
    rings[..., 2] = axle + np.outer(np.sin(angles), radius + section[:, 1])
    shop.loft(rings)
