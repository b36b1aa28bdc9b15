"""Coded bits into a frame's grid, and combined symbols back into soft bits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nfisac.aliases import Bytes, Complex, Real
from nfisac.blocks.base import FrameBlock, Port
from nfisac.link.frame import Uplink
from nfisac.link.tracking import track

# GNU Radio's decoder reads 0 as a sure zero and 255 as a sure one. Its metrics are 8 bits wide, and
# overflow unless a typical bit lies well short of those.
TYPICAL_SOFT_BIT = 40


class Mapper(FrameBlock):
    """Each user's coded bits in; frames out, pilots included, a vector of users to a subcarrier."""

    def __init__(self, uplink: Uplink) -> None:
        waveform, users = uplink.scene.waveform, len(uplink.scene.users)
        grid = Port(np.complex64, users, waveform.symbols * waveform.subcarriers)
        super().__init__("mapper", [Port(np.uint8, 1, uplink.coded_bits)] * users, [grid])
        self._uplink = uplink

    def process(self, *frames: Any) -> Sequence[Any]:
        grids = [
            [self._uplink.grid(bits[:, 0], user) for bits in codewords]
            for user, codewords in enumerate(frames)
        ]
        return [np.stack(grids, axis=-1)]


class Demapper(FrameBlock):
    """The combiner's two outputs in; a stream of bits out for each user, soft if they are coded.

    Attributes:
        symbols: each user's latest frame, after tracking.
    """

    def __init__(self, uplink: Uplink) -> None:
        users = len(uplink.scene.users)
        items = uplink.data_symbols * uplink.scene.waveform.used_count
        inputs = [Port(np.complex64, users, items), Port(np.float32, users, items)]
        super().__init__("demapper", inputs, [Port(np.uint8, 1, uplink.coded_bits)] * users)
        self._uplink = uplink
        self.symbols: list[Complex] = [np.empty(0, np.complex64)] * users

    def process(self, *frames: Any) -> Sequence[Any]:
        symbols, variances = (np.moveaxis(values, 2, 0) for values in frames)
        return [
            np.stack([self._bits(user, *frame) for frame in zip(*own, strict=True)])
            for user, own in enumerate(zip(symbols, variances, strict=True))
        ]

    def hard_bits(self, bits: Bytes) -> Bytes:
        """The decisions that its output stands for."""
        return bits >> np.uint8(7) if self._uplink.is_coded else bits

    def _bits(self, user: int, symbols: Complex, variances: Real) -> Bytes:
        shape = (self._uplink.data_symbols, -1)
        symbols, variances = np.nan_to_num(symbols).reshape(shape), variances.reshape(shape)
        self.symbols[user] = track(symbols, variances, self._uplink.qam)
        ratios = self._uplink.log_likelihoods(self.symbols[user], variances, user)
        if not self._uplink.is_coded:
            return (ratios > 0).astype(np.uint8)
        scale = TYPICAL_SOFT_BIT / max(abs(ratios).mean(), np.float32(1e-30))
        return np.clip(128 + np.floor(ratios * scale), 0, 255).astype(np.uint8)
