"""The OFDM waveform and the link that it carries."""

from typing import Annotated, Literal

from pydantic import Field

from nfisac.scene.record import LowerCase, Record

BITS_PER_SYMBOL = {"qpsk": 2, "16qam": 4, "64qam": 6, "256qam": 8}


class Waveform(Record):
    subcarriers: int = Field(1024, ge=1, le=65_536)
    spacing: float = Field(120e3, ge=1e-3, le=1e12)
    cyclic_prefix: int = Field(72, ge=0, le=65_536)
    symbols: int = Field(14, ge=1, le=4_096)

    @property
    def sample_rate(self) -> float:
        return self.subcarriers * self.spacing

    @property
    def symbol_duration(self) -> float:
        """With the cyclic prefix."""
        return (self.subcarriers + self.cyclic_prefix) / self.sample_rate

    @property
    def used_count(self) -> int:
        """Frames use the central four fifths of the subcarriers."""
        return self.subcarriers * 4 // 5

    @property
    def used(self) -> slice:
        first = (self.subcarriers - self.used_count + 1) // 2
        return slice(first, first + self.used_count)


class Link(Record):
    modulation: Annotated[Literal["qpsk", "16qam", "64qam", "256qam"], LowerCase] = "16qam"
    code: Annotated[Literal["convolutional", "none"], LowerCase] = "convolutional"
    pilot_symbols: int = Field(1, ge=1)

    @property
    def bits_per_symbol(self) -> int:
        return BITS_PER_SYMBOL[self.modulation]
