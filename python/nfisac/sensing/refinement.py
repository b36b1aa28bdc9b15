"""Fitting points to the range profiles by damped Gauss-Newton steps."""

import numpy as np

from nfisac.aliases import Complex, Integers, Real
from nfisac.sensing.point_echo import PointEcho

MOST_STEPS = 30
FIRST_DAMPING = 1e-4
MOST_DAMPING = 1e3
# Sideways speed shows only faintly, and would otherwise bend to fit a neighbour's echo.
USUAL_SIDEWAYS_SPEED = 30.0
# While other echoes are still to be found, a step must explain this share of them.
WORTHWHILE = 1e-4
SETTLED = 1e-9  # of the echoes' energy: what is left to gain then lies below the dynamic range


def subtract(residual: Complex, echoes: list[PointEcho]) -> None:
    for echo in echoes:
        residual[echo.bins] -= echo.values


def restore(residual: Complex, echoes: list[PointEcho]) -> None:
    for echo in echoes:
        residual[echo.bins] += echo.values


def refine(residual: Complex, echoes: list[PointEcho], noise: float) -> list[PointEcho]:
    """Fit the echoes together.

    Args:
        residual: [bins, cells], with the echoes subtracted. It is kept so.
        noise: the variance of an entry. A step that would explain less is not taken.
    """
    damping = FIRST_DAMPING
    negligible = 0.1 * noise + SETTLED * sum(_energy(echo.values) for echo in echoes)
    for _ in range(MOST_STEPS):
        gradient = np.concatenate([echo.correlate(residual) for echo in echoes])
        unexplained = _unexplained(residual[bins_of(echoes)], noise)
        sideways = np.concatenate([echo.sideways for echo in echoes])
        curvature = _curvature(echoes) + np.diag(sideways * unexplained / USUAL_SIDEWAYS_SPEED**2)
        while True:
            step = _solve(curvature, gradient, damping)
            if (
                damping > MOST_DAMPING
                or not step @ gradient > negligible + WORTHWHILE * unexplained
            ):
                return echoes
            parts = np.split(step, len(echoes))
            trial = [echo.stepped(part) for echo, part in zip(echoes, parts, strict=True)]
            if _replace_if_better(residual, echoes, trial):
                echoes, damping = trial, damping / 10
                break
            damping = max(10 * damping, FIRST_DAMPING)
    return echoes


def _curvature(echoes: list[PointEcho]) -> Real:
    size = echoes[0].mixes.shape[1]
    blocks = np.empty((len(echoes), size, len(echoes), size))
    for row, one in enumerate(echoes):
        for column, other in enumerate(echoes[: row + 1]):
            blocks[row, :, column] = block = one.overlap(other)
            blocks[column, :, row] = block.T
    return blocks.reshape(len(echoes) * size, -1)


def _solve(curvature: Real, gradient: Real, damping: float) -> Real:
    """A parameter that the data says nothing about, such as speed in one symbol, stays as it is."""
    scale = np.sqrt(curvature.diagonal())
    scale[scale == 0] = 1
    balanced = curvature / np.outer(scale, scale) + (damping + 1e-7) * np.eye(len(scale))
    return np.linalg.solve(balanced, gradient / scale) / scale


def _replace_if_better(residual: Complex, echoes: list[PointEcho], trial: list[PointEcho]) -> bool:
    bins = bins_of(echoes + trial)
    before = residual[bins]
    restore(residual, echoes)
    subtract(residual, trial)
    after = residual[bins]
    # The difference of two nearly equal energies would be lost to rounding.
    if np.vdot(before - after, before + after).real > 0:
        return True
    residual[bins] = before
    return False


def bins_of(echoes: list[PointEcho]) -> Integers:
    return np.unique(np.concatenate([echo.bins for echo in echoes]))


def _unexplained(residual: Complex, noise: float) -> float:
    """The energy beyond what noise may have."""
    return max(noise, _energy(residual) - noise * (residual.size + 8 * residual.size**0.5))


def _energy(values: Complex) -> float:
    return float(np.vdot(values, values).real)
