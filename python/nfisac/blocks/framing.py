"""Bytes into checked blocks and back. A block is a length, a payload and a CRC-32."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gnuradio import digital, gr

from nfisac import _blocks
from nfisac.aliases import Bytes
from nfisac.blocks.base import FrameBlock, Port
from nfisac.link.frame import CRC_BYTES, LENGTH_BYTES, Uplink

_CRC32 = digital.crc(32, 0x04C11DB7, 0xFFFFFFFF, 0xFFFFFFFF, True, True)


def _checksum(content: bytes) -> bytes:
    return int(_CRC32.compute(list(content))).to_bytes(CRC_BYTES, "big")


class Framer(FrameBlock):
    """For each user, bytes in and a block's bits out, one to a byte.

    A user's last payload may be short. After it, that user sends empty ones until all have ended.
    """

    def __init__(self, uplink: Uplink) -> None:
        users, self._capacity = len(uplink.scene.users), uplink.payload_bytes
        payloads, blocks = Port(np.uint8, 1, self._capacity), Port(np.uint8, 1, uplink.block_bits)
        super().__init__("framer", [payloads] * users, [blocks] * users)
        self._short_lengths: dict[int, int] = {}

    def process(self, *frames: Any) -> Sequence[Any]:
        lengths = [self._short_lengths.pop(user, self._capacity) for user in range(len(frames))]
        return [
            np.stack([self._block(payload[:length].tobytes()) for payload in payloads])
            for payloads, length in zip(frames, lengths, strict=True)
        ]

    def awaited_inputs(self) -> list[int]:
        waiting = super().awaited_inputs()
        if flowing := [p for p in waiting if not _blocks.input_is_exhausted(self.gateway, p)]:
            return flowing
        if not any(collector.ready or collector.place for collector in self._collectors):
            return waiting
        for user in waiting:
            collector = self._collectors[user]
            self._short_lengths[user] = collector.place
            collector.take(np.zeros((self._capacity - collector.place, 1), np.uint8))
        return []

    def _block(self, payload: bytes) -> Bytes:
        content = len(payload).to_bytes(LENGTH_BYTES, "big") + payload.ljust(self._capacity, b"\0")
        return np.unpackbits(np.frombuffer(content + _checksum(content), np.uint8))


class Deframer(FrameBlock):
    """The inverse. A block that fails its CRC is counted and passed on whole, which keeps every
    later byte in its place."""

    def __init__(self, uplink: Uplink) -> None:
        super().__init__(
            "deframer",
            [Port(np.uint8, 1, uplink.block_bits)],
            [Port(np.uint8, 1, uplink.payload_bytes, tagged=False)],
        )
        self.bad_frames = 0

    def process(self, *frames: Any) -> Sequence[Any]:
        payloads = b"".join(self._payload(np.packbits(bits).tobytes()) for bits in frames[0])
        return [np.frombuffer(payloads, np.uint8)]

    def stop(self) -> bool:
        if self.bad_frames:
            gr.logger(self.name()).warn(
                f"{self.bad_frames} of {self.frames_done} frames failed their CRC"
            )
        return super().stop()

    def _payload(self, block: bytes) -> bytes:
        content = block[:-CRC_BYTES]
        if _checksum(content) != block[-CRC_BYTES:]:
            self.bad_frames += 1
            return content[LENGTH_BYTES:]
        return content[LENGTH_BYTES:][: int.from_bytes(content[:LENGTH_BYTES], "big")]
