"""The base of every Python block: it cuts streams into frames, and contains failures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pmt
from gnuradio import gr
from numpy.typing import DTypeLike

from nfisac import _blocks
from nfisac.aliases import Values
from nfisac.errors import InputError, NfisacError

WORK_DONE = -1
BATCH_BYTES = 4 << 20
LARGEST_FRAME_BYTES = 4 << 30
FRAME_TAG = pmt.intern("frame")

# Called after each batch with its first frame's number, its inputs and its outputs.
Observer = Callable[[int, Sequence[Any], Sequence[Any]], None]


@dataclass(frozen=True)
class Port:
    """A stream of frames of `items` vectors.

    Attributes:
        tagged: on an output, each frame carries its number. Untagged ones may vary in length.
        kept: on an input, only so many of a frame's first items are read.
        optional: an output that need not be connected.
    """

    dtype: DTypeLike
    width: int
    items: int
    kept: int | None = None
    optional: bool = False
    tagged: bool = True

    @property
    def item_type(self) -> np.dtype[Any]:
        return np.dtype((self.dtype, (self.width,)))


class _Collector:
    """Gathers one input's frames. A frame is often larger than the buffer that it arrives in."""

    def __init__(self, port: Port) -> None:
        self.port = port
        self.kept = port.items if port.kept is None else port.kept
        size = self.kept * port.item_type.itemsize
        if size > LARGEST_FRAME_BYTES:
            raise InputError(
                f"a frame would take {size / 2**30:.0f} GiB, and the limit is "
                f"{LARGEST_FRAME_BYTES >> 30}; use fewer antennas, subcarriers or symbols"
            )
        self._frames = np.empty((max(1, BATCH_BYTES // size), self.kept), port.item_type)
        self.ready = 0
        self.place = 0

    def take(self, items: Values) -> int:
        """Returns how many of the items it took."""
        taken = 0
        while taken < len(items):
            if self.place >= self.kept:
                count = min(len(items) - taken, self.port.items - self.place)
            elif self.ready < len(self._frames):
                count = min(len(items) - taken, self.kept - self.place)
                self._frames[self.ready, self.place :][:count] = items[taken : taken + count]
                self.ready += self.place + count == self.kept
            else:
                break
            taken += count
            self.place = (self.place + count) % self.port.items
        return taken

    def peek(self, count: int) -> Values:
        return self._frames[:count]

    def drop(self, count: int) -> None:
        held = min(self.ready + 1, len(self._frames))
        self._frames[: held - count] = self._frames[count:held]
        self.ready -= count


class FrameBlock(gr.basic_block):
    """Calls `process` with every whole frame that has arrived, and tags each frame it outputs.

    An exception ends the whole flowgraph, and `nfisac.blocks.run` raises it.
    """

    # GNU Radio holds no reference to a Python block, and crashes if one is collected.
    _alive: ClassVar[list["FrameBlock"]] = []

    def __init__(self, name: str, inputs: Sequence[Port], outputs: Sequence[Port]) -> None:
        required = sum(not port.optional for port in outputs)
        signature = gr.py_io_signature(required, len(outputs), [port.item_type for port in outputs])
        super().__init__(name, [port.item_type for port in inputs], signature)
        self.set_tag_propagation_policy(gr.TPP_DONT)
        for index, port in enumerate(outputs):
            self.set_min_output_buffer(index, _blocks.buffer_items(port.item_type.itemsize))
        if required and inputs:
            # This only makes GNU Radio enlarge the buffers upstream, and so the batches. A sink
            # would wait for that many items.
            widest = max(port.item_type.itemsize for port in inputs)
            self.set_relative_rate(2 / _blocks.buffer_items(widest))
        # For a sink, a history enlarges them instead. It is never read.
        self._history = 0 if outputs else BATCH_BYTES // inputs[0].item_type.itemsize
        self.set_history(1 + self._history)
        self.observers: list[Observer] = []
        self.frames_done = 0
        self._outputs = outputs
        self._collectors = [_Collector(port) for port in inputs]
        self._pending: list[Values] = []
        self._has_run = False
        self._own_references = _blocks.owners(self.gateway)
        self._alive[:] = [block for block in self._alive if not block._is_abandoned()] + [self]

    def process(self, *frames: Any) -> Sequence[Any] | None:
        """From [frames, items, width] for each input, to the items for each output.

        The inputs are reused after the call. A source returns None when it has no more.
        """
        raise NotImplementedError

    def tag(self, port: int, frame: int, key: Any, value: Any) -> None:
        """Within `process`: tag the start of a frame, counted from the batch's first."""
        offset = self.nitems_written(port) + frame * self._outputs[port].items
        self.add_item_tag(port, offset, key, value)

    def awaited_inputs(self) -> list[int]:
        """Those that have no whole frame yet."""
        return [port for port, collector in enumerate(self._collectors) if not collector.ready]

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        """Asks only of an input that it waits for: asking of one that has ended would end it."""
        awaited = [] if any(map(len, self._pending)) else self.awaited_inputs()[:1]
        return [self._history + (port in awaited) for port in range(ninputs)]

    def general_work(self, inputs: list[Values], outputs: list[Values]) -> int:
        try:
            return self._work(inputs, outputs)
        except Exception as error:
            known = isinstance(error, NfisacError)
            _blocks.fail(self.gateway, str(error) if known else f"{type(error).__name__}: {error}")
            return WORK_DONE

    def stop(self) -> bool:
        self._has_run = True
        for port, collector in enumerate(self._collectors):
            if 0 < collector.place < collector.kept and _blocks.input_is_exhausted(
                self.gateway, port
            ):
                gr.logger(self.name()).warn(
                    f"the last frame was cut off after {collector.place} of its "
                    f"{collector.port.items} items, and is dropped"
                )
        return True

    def _process_batch(self, connected: int) -> Sequence[Any] | None:
        count = min((collector.ready for collector in self._collectors), default=1)
        frames = [collector.peek(count) for collector in self._collectors]
        results = self.process(*frames)
        if results is None:
            return None
        for observe in self.observers:
            observe(self.frames_done, frames, results)
        for port in range(connected):
            for frame in range(count if self._outputs[port].tagged else 0):
                self.tag(port, frame, FRAME_TAG, pmt.from_long(self.frames_done + frame))
        for collector in self._collectors:
            collector.drop(count)
        self.frames_done += count
        return results

    def _work(self, inputs: list[Values], outputs: list[Values]) -> int:
        for port, collector in enumerate(self._collectors):
            self.consume(port, collector.take(inputs[port][self._history :]))
        if not any(map(len, self._pending)) and not self.awaited_inputs():
            results = self._process_batch(len(outputs))
            if results is None:
                return WORK_DONE
            self._pending = [
                np.reshape(results[i], (-1, out.shape[1])) for i, out in enumerate(outputs)
            ]
        for port, items in enumerate(self._pending):
            count = min(len(items), len(outputs[port]))
            outputs[port][:count] = items[:count]
            self._pending[port] = items[count:]
            self.produce(port, count)
        return gr.WORK_CALLED_PRODUCE if outputs else 0

    def _is_abandoned(self) -> bool:
        return self._has_run and _blocks.owners(self.gateway) <= self._own_references


class FrameSource(FrameBlock):
    """Outputs `make(n)` for frame n, so many times or else for ever."""

    def __init__(
        self, name: str, port: Port, make: Callable[[int], Any], frames: int | None
    ) -> None:
        super().__init__(name, [], [port])
        self._make = make
        self._frames = frames

    def process(self, *frames: Any) -> Sequence[Any] | None:
        return None if self.frames_done == self._frames else [self._make(self.frames_done)]
