"""Coded bits into a frame's grid, and combined symbols back into soft bits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nfisac.aliases import Bytes, Complex, Real
from nfisac.blocks.base import FrameBlock, Port
from nfisac.errors import InputError
from nfisac.link.frame import Uplink
from nfisac.link.tracking import track

# GNU Radio's decoder reads 0 as a sure zero and 255 as a sure one. Its metrics are 8 bits wide, and
# overflow unless a typical bit lies well short of those.
TYPICAL_SOFT_BIT = 40


class Mapper(FrameBlock):
    """Coded bits in; one user's frames out, pilots included, a subcarrier to an item."""

    def __init__(self, uplink: Uplink, user: int) -> None:
        if not 0 <= user < len(uplink.scene.users):
            raise InputError(f"there is no user {user}; the scene has {len(uplink.scene.users)}, counted from 0")
        waveform = uplink.scene.waveform
        grid = Port(np.complex64, 1, waveform.symbols * waveform.subcarriers)
        super().__init__("mapper", [Port(np.uint8, 1, uplink.coded_bits)], [grid])
        self._uplink, self._user = uplink, user

    def process(self, *frames: Any) -> Sequence[Any]:
        return [np.stack([self._uplink.grid(bits[:, 0], self._user) for bits in frames[0]])]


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
        return bits >> 7 if self._uplink.is_coded else bits

    def _bits(self, user: int, symbols: Complex, variances: Real) -> Bytes:
        shape = (self._uplink.data_symbols, -1)
        symbols, variances = np.nan_to_num(symbols).reshape(shape), variances.reshape(shape)
        self.symbols[user] = track(symbols, variances, self._uplink.qam)
        ratios = self._uplink.log_likelihoods(self.symbols[user], variances, user)
        if not self._uplink.is_coded:
            return (ratios > 0).astype(np.uint8)
        scale = TYPICAL_SOFT_BIT / max(abs(ratios).mean(), np.float32(1e-30))
        return np.clip(128 + np.floor(ratios * scale), 0, 255).astype(np.uint8)
