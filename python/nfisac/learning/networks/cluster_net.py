"""The default estimator's network: what a cluster holds beyond the points fitted to it."""

import torch
from torch import Tensor, nn

from nfisac.estimation.cluster_beams import OFFSETS

WIDTH = 128


class ClusterNet(nn.Module):
    """Weighs each beam of the residual and of the points, from powers alone.

    So it cannot depend on the channel's phase, and changes nothing where both are empty.
    """

    def __init__(self) -> None:
        super().__init__()
        weights = nn.Linear(WIDTH, 2 * len(OFFSETS))
        for parameter in weights.parameters():
            nn.init.zeros_(parameter)
        self.weigh = nn.Sequential(
            nn.Linear(3 * len(OFFSETS) + 1, WIDTH),
            nn.SiLU(),
            nn.Linear(WIDTH, WIDTH),
            nn.SiLU(),
            weights,
        )

    def forward(self, beams: Tensor, roughness: Tensor) -> Tensor:
        """
        Args:
            beams: [batch, 2, offsets, 2], the residual and the points, in units of the noise.
            roughness: [batch, 1].

        Returns:
            [batch, offsets, 2], the correction.
        """
        residual, points = beams.unbind(1)
        residual_power, points_power = beams.square().sum(-1).unbind(1)
        softened = points / (1 + points_power).sqrt()[..., None]
        features = [
            residual_power.log1p() - 0.5,
            points_power.log1p() / 3 - 0.5,
            (residual * softened).sum(-1).clamp(-4, 4),
            roughness.clamp(0).log1p() - 1,
        ]
        of_residual, of_points = self.weigh(torch.cat(features, dim=1))[..., None].chunk(2, dim=1)
        correction: Tensor = of_residual * residual + of_points * softened
        return correction
