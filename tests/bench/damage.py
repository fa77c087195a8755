"""Strong presses, each damaged in one way: how many are heard, and how many give a wrong code."""

import os
import random
from bisect import bisect
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from programs import Record, decode, generate
from report import share, table
from scenes import CLOCK_SPREAD, FOBS

# The generator's name for each kind, and the table's.
DAMAGE = {
    "none": "None",
    "let-go": "The button is let go within a frame",
    "late-start": "The first frame starts late",
    "bounce": "Contact bounce",
    "dropouts": "Dropouts",
    "lost-samples": "Lost samples",
    "repeated-samples": "Repeated samples",
    "walking": "Rayleigh fading, walking",
    "driving": "Rayleigh fading, driving",
    "gain-steps": "Tuner gain steps",
    "battery-sag": "Battery sag",
    "burst": "An interfering burst",
    "neighbour": "A louder, slower neighbour",
    "clipping": "Clipping with IQ imbalance"}
PRESETS = (*(fob.preset for fob in FOBS), "pwm-preamble")
# From this confidence a record gives an event.
SURE_CONFIDENCE = 0.9
# Low enough that a neighbour 20 dB over the fob does not clip.
NOISE_DBFS = -40
SNRS_DB = (12, 19)
REPEATS = (4, 8)
# The longest press takes 0.87 s, and a neighbour may outlast it by 0.2 s.
PERIOD_S = 1.5
LEAD_S = 0.3
# A neighbour starts up to 20 ms before its press.
EARLY_S = 0.05


@dataclass(frozen=True)
class Outcome:
    """The records of one press, without those of its neighbour."""

    right: list[Record]
    wrong: list[Record]


def judge(presses: list[Record], records: list[Record]) -> list[Outcome]:
    """A record belongs to the last press that began before it, give or take EARLY_S."""
    starts_s = [press["start_s"] - EARLY_S for press in presses]
    outcomes = [Outcome([], []) for _ in presses]
    for record in records:
        index = max(bisect(starts_s, record["time"]) - 1, 0)
        if record["bits"] == presses[index]["bits"]:
            outcomes[index].right.append(record)
        elif record["bits"] != presses[index].get("neighbour_bits"):
            outcomes[index].wrong.append(record)
    return outcomes


def measure_scene(folder: Path, damage: str, preset: str, count: int, seed: int) -> list[Outcome]:
    chance = random.Random(f"{seed} {damage} {preset}")
    settings = (f"format=cu8 seconds={count * PERIOD_S} noise_dbfs={NOISE_DBFS} "
                f"seed={chance.randrange(10 ** 9)}")
    for i in range(count):
        settings += (
            f" press fob={preset} damage={damage} repeats={chance.randint(*REPEATS)}"
            f" level_dbfs={NOISE_DBFS + chance.uniform(*SNRS_DB)} edge_us=5 random_phase=1"
            f" start_s={LEAD_S + i * PERIOD_S + chance.uniform(-0.02, 0)}"
            f" offset_hz={chance.uniform(-45e3, 45e3)}"
            f" clock_error={chance.uniform(-1, 1) * CLOCK_SPREAD}")
    path = folder / f"{damage}-{preset}.cu8"
    presses = generate(path, settings)
    records = decode(path, "-s", "250k")
    path.unlink()
    return judge(presses, records)


def measure(folder: Path, presses: int, seed: int) -> dict[str, list[Outcome]]:
    """`presses` of each preset under each kind of damage."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        pending = {damage: [pool.submit(measure_scene, folder, damage, preset, presses, seed)
                            for preset in PRESETS] for damage in DAMAGE}
    return {damage: [outcome for scene in scenes for outcome in scene.result()]
            for damage, scenes in pending.items()}


def damaged(outcomes: dict[str, list[Outcome]]) -> list[Outcome]:
    return [each for damage in DAMAGE if damage != "none" for each in outcomes[damage]]


def row(title: str, outcomes: list[Outcome]) -> list[str]:
    heard = sum(bool(each.right) for each in outcomes)
    sure_wrong = sum(any(record["confidence"] >= SURE_CONFIDENCE for record in each.wrong)
                     for each in outcomes)
    return [title, share(heard, len(outcomes)), share(sure_wrong, len(outcomes))]


def summary(folder: Path, presses: int, seed: int) -> str:
    outcomes = measure(folder, presses, seed)
    rows = [row(title, outcomes[damage]) for damage, title in DAMAGE.items()]
    return table(["Damage", "Presses heard", "Presses with a sure, wrong record"],
                 [*rows, row("All damaged presses", damaged(outcomes))])
