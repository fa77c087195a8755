"""Runs as a receiver would hear them: keyed onto a carrier, in noise."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from frames import Runs
from programs import BUILD, json_lines, run

RATE_HZ = 250_000
QUIET_S = 0.4  # before each press


def carrier(runs: Runs, offset_hz: float, deviation_hz: float,
            pause_us: float) -> NDArray[np.complex128]:
    """With a deviation it is FSK, which is off only in gaps of `pause_us` or more."""
    ends = np.round(np.cumsum(np.abs(runs)) * 1e-6 * RATE_HZ).astype(int)
    widths_us = np.repeat(runs, np.diff(ends, prepend=0))
    on = widths_us > (-pause_us if deviation_hz else 0)
    hertz = offset_hz + deviation_hz * np.sign(widths_us)
    return np.asarray(on * np.exp(2j * np.pi * np.cumsum(hertz) / RATE_HZ))


def write_iq(path: Path, presses: Iterable[Runs], snr_db: float, seed: int, deviation_hz: float = 0,
             pause_us: float = 4000) -> Path:
    """As cu8. The SNR is over the whole band."""
    chance = np.random.default_rng(seed)
    quiet = np.zeros(round(QUIET_S * RATE_HZ))
    parts = [
        part for runs in presses
        for part in (quiet, carrier(runs, chance.uniform(20e3, 70e3), deviation_hz, pause_us))
    ]
    amplitude = 10**(snr_db / 20)
    samples = amplitude * np.concatenate([*parts, quiet]).view(np.float64)
    samples += chance.normal(0, np.sqrt(0.5), len(samples))
    np.clip(np.round(127.5 + 50 / (amplitude + 2) * samples), 0, 255).astype(np.uint8).tofile(path)
    return path


def without_makes(folder: Path) -> list[object]:
    """Options that replace every built-in make by one that fits nothing, for the blind reading."""
    folder.mkdir(exist_ok=True)
    for make in json_lines(run(BUILD / "fobrx", "protocols", "-F", "json")):
        (folder / f"{make['protocol']}.yaml").write_text(
            f"version: 1\nname: {make['protocol']}\ncoding: piwm\nunit_us: 1\nlength: 999\n")
    return ["--makes", folder]
