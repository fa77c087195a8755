"""Reads a burst's bits back from its levels and its bit times alone, as a user's own slicer would.

It shares no code with the receiver, so it tells whether the clock lies where the bits are.
"""

import numpy as np
from numpy.typing import NDArray

import fobrx
from programs import Record


def frames_of(burst: fobrx.Burst) -> list[tuple[Record, NDArray[np.float64]]]:
    """Each frame's record, and the times of its bits."""
    bits = "".join(map(str, burst.bits))
    left = [record["repeats"] for record in burst.records]
    frames, at = [], 0
    while at < len(bits):
        fitting = [index for index, record in enumerate(burst.records)
                   if left[index] and bits.startswith(record["bits"], at)]
        index = max(fitting, key=lambda index: int(burst.records[index]["nbits"]))
        left[index] -= 1
        record = burst.records[index]
        frames.append((record, burst.symbol_times[at:at + record["nbits"]]))
        at += record["nbits"]
    assert not any(left), "a repeat has no bit times"
    return frames


def _measure(coding: str, levels: NDArray[np.float32]) -> float:
    """A figure for one symbol that rises with its value."""
    early, late = (float(half.mean()) for half in np.array_split(levels, 2))
    return {"pwm": float(levels.sum()), "nrz": early + late, "rz": early + late,
            "manchester": early - late, "slot": float(np.argmax(levels > levels.max() / 2)),
            }.get(coding, len(levels))


def count_misread(burst: fobrx.Burst) -> tuple[int, int]:
    """How many symbols lie nearer to the mean of another value than to that of their own, and of
    how many. A frame's last is left out, since no later time ends it."""
    misread = count = 0
    for record, times in frames_of(burst):
        values = np.array(list(record.get("symbols") or record["bits"]), int)
        starts = np.rint((times[::len(times) // len(values)] - burst.start_s) * burst.level_rate)
        symbols = np.split(burst.levels, starts.astype(int))[1:-1]
        figures = np.array([_measure(record["coding"], levels) for levels in symbols])
        known = np.unique(values[:-1])
        means = np.sort([np.median(figures[values[:-1] == value]) for value in known])
        read = known[np.abs(figures[:, None] - means).argmin(axis=1)]
        misread += int((read != values[:-1]).sum())
        count += len(read)
    return misread, count
