"""The usual receiver made of stock GNU Radio blocks, for the tests and the benchmark to compare.

It ends at the slicer. In place of a clock recovery block, each run is rounded to whole chips of
the known length, which spares it that block's time to lock.
"""

from typing import Any

import numpy as np
from gnuradio import blocks, digital, gr

CHIPS_OF_BITS = {"pwm": ("1000", "1110"), "ppm": ("100", "10000"), "manchester": ("01", "10"),
                 "nrz": ("0", "1")}
# Longer runs are all just a gap.
MAX_RUN_CHIPS = 64


def add_slicer(flowgraph: gr.top_block, levels: Any, threshold: float) -> Any:
    """Connects a fixed threshold to a float stream, and returns the sink with its decisions."""
    sink = blocks.vector_sink_b()
    flowgraph.connect(levels, blocks.add_const_ff(-threshold), digital.binary_slicer_fb(), sink)
    return sink


def smoother(samples: float) -> Any:
    length = max(round(samples), 1)
    return blocks.moving_average_ff(length, 1 / length)


def chips_in(decisions: list[int], samples_per_chip: float) -> str:
    levels = np.frombuffer(bytes(decisions), np.uint8)
    if levels.size == 0:
        return ""
    starts = np.append(0, np.flatnonzero(np.diff(levels)) + 1)
    counts = np.rint(np.diff(starts, append=levels.size) / samples_per_chip).astype(int)
    chips = np.repeat(levels[starts] + ord("0"), np.minimum(counts, MAX_RUN_CHIPS))
    return str(chips.tobytes().decode())


def chips_for(bits: str, coding: str) -> str:
    """How the generator's preset for this coding sends the bits, from first pulse to last."""
    chips = "".join(CHIPS_OF_BITS[coding][int(bit)] for bit in bits)
    return chips + "1" if coding in ("pwm", "ppm") else chips.strip("0")
