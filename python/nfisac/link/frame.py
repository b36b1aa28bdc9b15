"""The uplink frame: how many bits it holds, and where each goes."""

import numpy as np

from nfisac.aliases import Bytes, Complex, Real
from nfisac.errors import InputError
from nfisac.link.modulation import Qam
from nfisac.link.pilots import Pilots
from nfisac.scene import Scene

LENGTH_BYTES = 4
CRC_BYTES = 4
# The CCSDS rate-1/2 code, which GNU Radio decodes with SIMD.
CONSTRAINT_LENGTH = 7
POLYNOMIALS = (109, 79)
SCRAMBLER_SEED = 2
LEAST_VARIANCE = 1e-4  # keeps the likelihoods finite without noise


class Uplink:
    """A frame holds one block: a length, a payload and a CRC, coded, scrambled and interleaved.

    Attributes:
        payload_bytes: what a frame carries for its user.
        block_bits: before coding.
        coded_bits: after it.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.qam = Qam(scene.link.bits_per_symbol)
        self.data_symbols = scene.waveform.symbols - scene.link.pilot_symbols
        self.is_coded = scene.link.code != "none"
        self._capacity = self.data_symbols * scene.waveform.used_count * self.qam.bits_per_symbol
        rate, tail = (len(POLYNOMIALS), CONSTRAINT_LENGTH - 1) if self.is_coded else (1, 0)
        self.block_bits = (self._capacity // rate - tail) // 8 * 8
        self.coded_bits = (self.block_bits + tail) * rate
        self.payload_bytes = self.block_bits // 8 - LENGTH_BYTES - CRC_BYTES
        self._check()

        self.pilots = Pilots(scene)
        random = np.random.RandomState(SCRAMBLER_SEED)
        self._places = random.permutation(self._capacity)[: self.coded_bits]
        self._scrambler = random.randint(2, size=self._capacity).astype(np.uint8)

    def grid(self, coded: Bytes, user: int) -> Complex:
        """From [coded_bits] to what the user sends, [symbols, subcarriers]."""
        bits = self._scrambler_for(user)
        bits[self._places] ^= coded
        data = self.qam.modulate(bits).reshape(self.data_symbols, -1)
        waveform = self.scene.waveform
        grid = np.zeros((waveform.symbols, waveform.subcarriers), np.complex64)
        grid[:, waveform.used] = np.concatenate([self.pilots.sent_by(user), data])
        return grid

    def log_likelihoods(self, symbols: Complex, variances: Real, user: int) -> Real:
        """From [data symbols, used subcarriers] to [coded_bits], positive for a one."""
        ratios = self.qam.log_likelihoods(symbols, np.maximum(variances, LEAST_VARIANCE)).ravel()
        return np.where(self._scrambler_for(user), -ratios, ratios)[self._places]

    def _scrambler_for(self, user: int) -> Bytes:
        """Users that send the same bytes still send unrelated symbols."""
        return np.roll(self._scrambler, user * self.qam.bits_per_symbol)

    def _check(self) -> None:
        scene = self.scene
        if not scene.users:
            raise InputError("the scene has no users, so it has no link")
        if self.data_symbols < 1:
            raise InputError("link.pilot_symbols must be fewer than waveform.symbols")
        if scene.waveform.used_count < len(scene.users):
            raise InputError(
                f"{len(scene.users)} users need a pilot each, and a frame uses only "
                f"{scene.waveform.used_count} subcarriers"
            )
        if self.payload_bytes < 1:
            raise InputError(
                f"a frame of {self._capacity} bits has no room for a payload; "
                "raise waveform.subcarriers or waveform.symbols"
            )
