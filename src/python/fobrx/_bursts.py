"""Copies bursts out of the library, and joins the parts of a long one."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._receiver import Receiver, Record


@dataclass(frozen=True, eq=False)
class Burst:
    """One transmission. Times are seconds from the first sample of the input."""

    start_s: float  # of the first level
    offset_hz: float
    modulation: str
    folded: bool  # too weak frame by frame, so each repeat shows the mean of them all
    level_rate: float
    levels: NDArray[np.float32] = field(repr=False)  # about 0 for low and 1 for high
    first_pulse_s: float | None
    pulses: NDArray[np.int64] = field(repr=False)  # microseconds; negative for a gap
    symbol_times: NDArray[np.float64] = field(repr=False)  # where each bit of each frame starts
    bits: NDArray[np.uint8] = field(repr=False)  # one for each of those times
    records: list[Record]


def _copy(pointer: Any, count: int) -> NDArray[Any]:
    return np.ctypeslib.as_array(pointer, (count,)).copy()


class _Parts:
    """What has come so far of one burst."""

    def __init__(self, first: _library.Burst) -> None:
        self.start_s, self.level_rate = first.start_s, first.level_rate_hz
        self.folded = False
        self.levels: list[NDArray[np.float32]] = []
        self.edges_s: list[NDArray[np.float64]] = []
        self.times_s = [np.empty(0, np.float64)]
        self.bits = [np.empty(0, np.uint8)]
        self.record_indexes: set[int] = set()

    def add(self, part: _library.Burst) -> None:
        if not self.levels or (part.frame_count and not self.record_indexes):
            self.offset_hz, self.modulation = part.offset_hz, part.modulation
        self.folded |= part.folded
        self.levels.append(_copy(part.levels, part.level_count))
        self.edges_s.append(_copy(part.pulse_edges_s, 2 * part.pulse_count))
        for frame in (pointer.contents for pointer in part.frames[:part.frame_count]):
            self.times_s.append(_copy(frame.bit_times_s, frame.bit_count))
            self.bits.append(_copy(frame.bits, frame.bit_count))
            self.record_indexes.add(frame.record_index)

    def joined(self, records: list[Record]) -> Burst:
        edges_s = np.concatenate(self.edges_s)
        # Rounding the edges, and not the runs, lets no error add up.
        pulses = np.diff(np.rint(edges_s * 1e6).astype(np.int64))
        pulses[1::2] *= -1
        return Burst(
            start_s=self.start_s, offset_hz=self.offset_hz,
            modulation=_library.modulation_name(self.modulation).decode(), folded=self.folded,
            level_rate=self.level_rate, levels=np.concatenate(self.levels),
            first_pulse_s=float(edges_s[0]) if len(edges_s) else None, pulses=pulses,
            symbol_times=np.concatenate(self.times_s), bits=np.concatenate(self.bits),
            records=[records[index] for index in sorted(self.record_indexes)])


class Demodulator(Receiver):
    """A receiver that keeps its bursts."""

    def __init__(self, rate: float, **settings: Any) -> None:
        super().__init__(rate, **settings)
        parts: dict[int, _Parts] = {}

        def keep(address: int) -> None:
            part = _library.Burst.from_address(address)
            parts.setdefault(part.id, _Parts(part)).add(part)

        self._parts = parts
        self._on_burst = self._callback(keep)
        _library.check(_library.receiver_on_burst(self._handle, self._on_burst, None))

    def bursts(self, records: list[Record]) -> list[Burst]:
        """Hands them over, in order of their starts. `records` are all that it has given."""
        joined = [self._parts.pop(key).joined(records) for key in list(self._parts)]
        return sorted(joined, key=lambda burst: burst.start_s)
