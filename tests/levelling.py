"""A faint press with a spike in a wide band, and how level it is behind the stream AGC."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from programs import generate

Samples = NDArray[np.complex64]
WIDE_RATE = 2e6
OFFSET_HZ = 120e3
CHIP_SAMPLES = 700


def write_faint_press(path: Path, level_dbfs: int = -34) -> str:
    """Returns its bits. The settled carrier is 6 dB over the whole band's noise."""
    (sent,) = generate(path, "rate=2000000 seconds=0.5 press fob=pwm spike=decay spike_db=25 "
                       f"spike_ms=8 level_dbfs={level_dbfs} repeats=5 offset_hz=120000")
    return str(sent["bits"])


def worst_pulse_db(flat: Samples, bits: str) -> float:
    """How far from amplitude 1 the carrier gets, in the first chip of any of the press's pulses."""
    frame_chips = 4 * len(bits) + 32
    starts = [round(0.1 * WIDE_RATE) + CHIP_SAMPLES * (frame * frame_chips + 4 * pulse)
              for frame in range(5) for pulse in range(len(bits) + 1)]
    tone = np.exp(-2j * np.pi * OFFSET_HZ / WIDE_RATE * np.arange(CHIP_SAMPLES))
    levels = [abs(np.mean(flat[start:start + CHIP_SAMPLES] * tone)) for start in starts]
    return float(np.max(np.abs(20 * np.log10(levels))))
