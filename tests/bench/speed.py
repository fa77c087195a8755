"""CPU time and memory, one receiver at a time."""

import statistics
from dataclasses import dataclass
from pathlib import Path

from programs import run
from receivers import RECEIVERS, Receiver
from report import table
from scenes import FOBS, NOISE_DBFS, Scene, record_scene

RUNS = 3
SNR_DB = 15


@dataclass(frozen=True)
class Load:
    title: str
    rate: float
    presses: int
    period_s: float
    interference: str = ""


def crowded_band(seconds: int) -> str:
    """A supply's harmonic and FM voice throughout; each second, four wide packets and chirps.
    None lies on the fob's frequency, and each has as much power as the whole band's noise."""
    def other(kind: str, start_s: float, length_s: float, offset_hz: float, width_hz: float) -> str:
        return (f"other kind={kind} start_s={start_s} seconds={length_s} offset_hz={offset_hz} "
                f"width_hz={width_hz} level_dbfs={NOISE_DBFS}")

    words = [other("hum", 0, seconds, -90e3, 6e3), other("voice", 0, seconds, 170e3, 5e3)]
    words += [other("noise-band", at / 4 + 0.1, 0.02, -300e3, 200e3) for at in range(4 * seconds)]
    words += [other("chirps", at + 0.2, 0.2, 330e3, 125e3) for at in range(seconds)]
    return " ".join(words)


LOADS = (Load("Wideband: 2.4 MS/s, a press every 2 s", 2.4e6, 15, 2),
         Load("Busy: 250 kS/s, a press every 0.3 s", 250e3, 400, 0.3),
         Load("Interference: 1.024 MS/s, a press every 2 s", 1.024e6, 15, 2, crowded_band(30)))


def timed(receiver: Receiver, scene: Scene) -> tuple[float, float, int]:
    """CPU seconds, peak MiB and presses heard. GNU time keeps this process's memory out of it."""
    usage = scene.path.with_suffix(".usage")
    output = run("/usr/bin/time", "--format=%U %S %M", f"--output={usage}",
                 *receiver.command(scene, receiver.settings[0]))
    user_s, system_s, peak_kib = map(float, usage.read_text().split())
    return user_s + system_s, peak_kib / 1024, receiver.heard(scene, output)


def summary(folder: Path, seed: int) -> str:
    rows = []
    for load in LOADS:
        scene = record_scene(folder / "load.cu8", FOBS[0], SNR_DB, load.presses, load.period_s,
                             seed, load.rate, load.interference)
        megasamples = scene.path.stat().st_size / 2e6
        # Taking turns spreads a change in the machine's speed over all of them.
        rounds = [[timed(receiver, scene) for receiver in RECEIVERS] for _ in range(RUNS)]
        for receiver, runs in zip(RECEIVERS, zip(*rounds)):
            cpu_s, peak_mib, heard = zip(*runs)
            rows.append([load.title if receiver is RECEIVERS[0] else "", receiver.name,
                         f"{megasamples / statistics.median(cpu_s):.0f}",
                         f"{max(peak_mib):.0f} MiB", f"{min(heard)} of {load.presses}"])
    return table(["Load", "Receiver", "MS per CPU second", "Peak memory", "Presses"], rows)
