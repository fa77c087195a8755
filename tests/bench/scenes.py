"""The benchmark's fobs, and recordings of them."""

import random
from dataclasses import dataclass
from pathlib import Path

from programs import Record, generate

NOISE_DBFS = -24
# A press is 4 frames, and the longest takes 0.42 s.
REPEATS = 4
# The stock chain is tuned to its fob, as the same fob is to within this from press to press.
OFFSET_SPREAD_HZ = 3e3
CLOCK_SPREAD = 0.01


@dataclass(frozen=True)
class Fob:
    """One of the generator's presets, and what the other receivers are told of it."""

    preset: str
    title: str
    coding: str
    chip_us: float
    flex: str  # rtl_433's -X
    offset_hz: float
    deviation_hz: float = 0
    preamble_bits: int = 0


FOBS = (
    Fob("pwm", "OOK PWM, 24 bits", "pwm", 350, "m=OOK_PWM,s=350,l=1050,g=3000,r=15000", 40e3),
    Fob("ppm", "OOK PPM, 36 bits", "ppm", 500, "m=OOK_PPM,s=1000,l=2000,g=3000,r=15000", -55e3),
    Fob("manchester", "OOK Manchester, 64 bits", "manchester", 500,
        "m=OOK_MC_ZEROBIT,s=500,l=500,r=3000", 25e3, preamble_bits=8),
    Fob("fsk-manchester", "FSK Manchester, 80 bits", "manchester", 250,
        "m=FSK_MC_ZEROBIT,s=250,l=250,r=3000", 8e3, 30e3, preamble_bits=8),
    Fob("fsk-nrz", "FSK NRZ, 96 bits", "nrz", 200,
        "m=FSK_PCM,s=200,l=200,r=6000", -6e3, 20e3, preamble_bits=16),
)


@dataclass(frozen=True)
class Scene:
    path: Path
    rate: float
    fob: Fob
    snr_db: float
    presses: list[Record]


def record_scene(path: Path, fob: Fob, snr_db: float, count: int, period_s: float, seed: int,
                 rate: float = 250e3, interference: str = "", repeats: int = REPEATS) -> Scene:
    """Writes `count` presses with new bits in each, as cu8. The SNR is over the whole band.
    `interference` is the generator's words for what else is on the air."""
    chance = random.Random(f"{seed} {fob.preset} {snr_db}")
    settings = (f"format=cu8 rate={rate} seconds={count * period_s + 0.3} "
                f"noise_dbfs={NOISE_DBFS} seed={chance.randrange(10 ** 9)}")
    for i in range(count):
        settings += (
            f" press fob={fob.preset} repeats={repeats} level_dbfs={NOISE_DBFS + snr_db}"
            f" start_s={0.3 + i * period_s + chance.uniform(0, 0.02)} edge_us=5"
            f" offset_hz={fob.offset_hz + chance.uniform(-1, 1) * OFFSET_SPREAD_HZ}"
            f" clock_error={chance.uniform(-1, 1) * CLOCK_SPREAD} random_phase=1")
    return Scene(path, rate, fob, snr_db, generate(path, f"{settings} {interference}"))
