"""Calibration: of the records that claim a confidence, the share that is right."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import damage
from damage import Outcome, judge
from programs import decode
from report import share, table
from scenes import FOBS, Fob, record_scene
from sensitivity import PERIOD_S

CLAIMS = (0.5, 0.9, 0.99)
# From where no fob is heard to where all are: only in between are there wrong records to count.
SNRS_DB = range(-16, -5)


def measure_in_noise(folder: Path, fob: Fob, snr_db: int, presses: int, seed: int) -> list[Outcome]:
    scene = record_scene(folder / f"{fob.preset}{snr_db}.cu8", fob, snr_db, presses, PERIOD_S, seed)
    records = decode(scene.path, "-s", scene.rate)
    scene.path.unlink()
    return judge(scene.presses, records)


def row(title: str, outcomes: list[Outcome]) -> list[str]:
    right = [record["confidence"] for each in outcomes for record in each.right]
    wrong = [record["confidence"] for each in outcomes for record in each.wrong]
    return [title, *(share(sum(confidence >= claim for confidence in right),
                           sum(confidence >= claim for confidence in right + wrong))
                     for claim in CLAIMS)]


def summary(folder: Path, presses: int, seed: int) -> str:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        pending = [pool.submit(measure_in_noise, folder, fob, snr_db, presses, seed)
                   for fob in FOBS for snr_db in SNRS_DB]
    in_noise = [outcome for scene in pending for outcome in scene.result()]
    return table(["Records that are right", *(f"Claiming {claim} or more" for claim in CLAIMS)],
                 [row(f"In noise, {SNRS_DB[0]:+} to {SNRS_DB[-1]:+} dB", in_noise),
                  row("Under damage", damage.damaged(damage.measure(folder, presses, seed)))])
