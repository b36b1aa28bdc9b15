"""People who walk or ride. Their limbs hold one pose."""

import math

import numpy as np

from nfisac.aliases import Real
from nfisac.recognition.shapes.workshop import SIDES, Workshop

TYPICAL_HEIGHT = 1.75


def person(shop: Workshop) -> None:
    scale = shop.between(1.45, 1.95) / TYPICAL_HEIGHT
    stride, swing = shop.between(-0.4, 0.4), shop.between(0, 0.3)
    spread = shop.between(0.22, 0.35) if shop.chance(0.85) else shop.between(0.35, 0.7)
    hips = scale * np.array([0, 0, 0.92 - 0.4 * stride**2])
    feet = [scale * np.array([side * stride, side * 0.11, 0.05]) for side in SIDES]
    hands = [
        scale * np.array([-side * math.copysign(swing, stride), side * spread, 0.65 + spread])
        for side in SIDES
    ]
    figure(shop, scale, hips, shop.between(-0.05, 0.15), hands, feet)
    if shop.chance(0.15):
        shop.block(hands[0] - [0, 0, 0.2], [0.4, 0.12, 0.3], "plastic")


def rider(shop: Workshop, seat: Real, grip: Real, rest: Real) -> None:
    """With the left hand at `grip` and the left foot at `rest`."""
    mirror = np.array([1, -1, 1])
    hips = seat + np.array([0, 0, 0.08])
    lean = float(np.clip(1.3 * (grip[0] - seat[0] - 0.5), 0, 0.8)) + shop.between(-0.1, 0.2)
    figure(shop, shop.between(0.9, 1.1), hips, lean, [grip, grip * mirror], [rest, rest * mirror])


def figure(
    shop: Workshop, scale: float, hips: Real, lean: float, hands: list[Real], feet: list[Real]
) -> None:
    """Hands and feet are the left one, then the right. `lean` is forwards, in radians."""
    girth = scale * shop.between(0.75, 1.35)
    spine = scale * np.array([math.sin(lean), 0, math.cos(lean)])
    head = scale * shop.between(0.9, 1.5)
    torso = [0.23 * girth, 0.37 * girth, 0.66 * scale]
    shop.block(hips + 0.26 * spine, torso, "skin", pitch=-lean)
    shop.block(hips + (0.6 + 0.1 * head) * spine, [0.2 * head, 0.17 * head, 0.24 * head], "skin")
    for side, hand, foot in zip(SIDES, hands, feet, strict=True):
        aside = np.array([0, side * girth, 0])
        shoulder = hips + 0.52 * spine + 0.2 * aside
        arm = _limb(shoulder, hand, 0.62 * scale, np.array([-0.5, 0.5 * side, -0.7]))
        shop.tube(arm, girth * np.array([0.052, 0.042, 0.032]), "skin")
        leg = _limb(hips + 0.09 * aside, foot, 0.89 * scale, np.array([0.9, 0.25 * side, 0.3]))
        shop.tube(leg, girth * np.array([0.088, 0.06, 0.042]), "skin")
        shop.block(foot + np.array([0.05, 0, 0]), [0.26, 0.1, 0.1], "rubber")
    if shop.chance(0.2):
        pack = hips + 0.33 * spine - np.array([0.19 * girth, 0, 0])
        shop.block(pack, [0.18, 0.3, 0.42], "plastic", pitch=-lean)


def _limb(root: Real, tip: Real, length: float, bend: Real) -> Real:
    slack = math.sqrt(max(length**2 - math.dist(root, tip) ** 2, 0.002)) / 2
    return np.stack([root, (root + tip) / 2 + slack * bend, tip])
