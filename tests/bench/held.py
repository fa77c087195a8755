"""How much further a long press is heard than a short one."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import json_lines, run
from receivers import FOBRX, wrong_from_fobrx
from report import table
from scenes import FOBS, Fob, record_scene
from sensitivity import Point, needed_snr_db

HELD_REPEATS = 16
PERIOD_S = 2.5
SNRS_DB = range(-20, -5)


def measure_point(folder: Path, fob: Fob, snr_db: int, presses: int, seed: int) -> Point:
    scene = record_scene(folder / f"{fob.preset}{snr_db}.cu8", fob, snr_db, presses, PERIOD_S, seed,
                         repeats=HELD_REPEATS)
    output = run(*FOBRX.command(scene, ""))
    scene.path.unlink()
    return Point({FOBRX.name: FOBRX.heard(scene, output) / presses}, len(json_lines(output)),
                 wrong_from_fobrx(scene, output))


def summary(folder: Path, presses: int, seed: int) -> str:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        pending = {fob: [pool.submit(measure_point, folder, fob, snr_db, presses, seed)
                         for snr_db in SNRS_DB] for fob in FOBS}
    rows = []
    for fob, futures in pending.items():
        points = [each.result() for each in futures]
        snr_db = needed_snr_db(points, FOBRX.name, SNRS_DB)
        rows.append([fob.title,
                     f"over {SNRS_DB[-1]:+} dB" if snr_db is None else f"{snr_db:+.1f} dB",
                     f"{sum(each.wrong_records for each in points)} of "
                     f"{sum(each.records for each in points)}"])
    return table(["Fob", "fobrx", "Records with wrong bits, over the sweep"], rows)
