"""Presses decoded against SNR."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from programs import json_lines, run
from receivers import FOBRX, RECEIVERS, wrong_from_fobrx
from report import table
from scenes import FOBS, Fob, record_scene

SNRS_DB = range(-16, 11, 1)
PERIOD_S = 0.6
NEEDED_SHARE = 0.9
# One lucky point is not enough.
POINTS_TO_HOLD = 4
# Told apart in grey and by the colour-blind.
STYLES = (("#0072b2", "o-"), ("#d55e00", "s--"), ("#777777", "^:"))


@dataclass(frozen=True)
class Point:
    shares: dict[str, float]  # of the presses, by receiver
    records: int
    wrong_records: int


Curves = dict[Fob, list[Point]]


def measure_point(folder: Path, fob: Fob, snr_db: int, presses: int, seed: int) -> Point:
    scene = record_scene(folder / f"{fob.preset}{snr_db}.cu8", fob, snr_db, presses, PERIOD_S, seed)
    shares = {}
    records = wrong_records = 0
    for receiver in RECEIVERS:
        best = 0
        for setting in receiver.settings:
            output = run(*receiver.command(scene, setting))
            best = max(best, receiver.heard(scene, output))
            if receiver is FOBRX:
                records, wrong_records = len(json_lines(output)), wrong_from_fobrx(scene, output)
            if best == presses:
                break
        shares[receiver.name] = best / presses
    scene.path.unlink()
    return Point(shares, records, wrong_records)


def measure(folder: Path, presses: int, seed: int) -> Curves:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        pending = {fob: [pool.submit(measure_point, folder, fob, snr_db, presses, seed)
                         for snr_db in SNRS_DB] for fob in FOBS}
        return {fob: [each.result() for each in points] for fob, points in pending.items()}


def needed_snr_db(points: list[Point], name: str, snrs_db: range = SNRS_DB) -> float | None:
    """Where the curve reaches NEEDED_SHARE and holds it, between the points on either side."""
    shares = [point.shares[name] for point in points]
    for i, share in enumerate(shares):
        if min(shares[i:i + POINTS_TO_HOLD]) >= NEEDED_SHARE:
            beyond = (share - NEEDED_SHARE) / (share - shares[i - 1]) if i else 0
            return snrs_db[i] - beyond * snrs_db.step
    return None


def summary(curves: Curves) -> str:
    rows = []
    for fob, points in curves.items():
        needed = [needed_snr_db(points, receiver.name) for receiver in RECEIVERS]
        ours, rtl_433 = needed[:2]
        lead = "" if ours is None or rtl_433 is None else f"{rtl_433 - ours:.1f} dB"
        rows.append([fob.title, *(f"over {SNRS_DB[-1]:+} dB" if snr_db is None
                                  else f"{snr_db:+.1f} dB" for snr_db in needed), lead])
    everything = [point for points in curves.values() for point in points]
    return (table(["Fob", *(each.name for each in RECEIVERS), "Lead over rtl_433"], rows)
            + f"\n\nOver the whole sweep, {sum(each.wrong_records for each in everything):,} of "
            f"fobrx's {sum(each.records for each in everything):,} records had wrong bits.")


def plot(curves: Curves, path: Path) -> None:
    figure = Figure(figsize=(10, 5.6), layout="constrained")
    *panels, legend = figure.subplots(2, 3).flat
    for panel, (fob, points) in zip(panels, curves.items()):
        for receiver, (colour, style) in zip(RECEIVERS, STYLES):
            panel.plot(SNRS_DB, [100 * point.shares[receiver.name] for point in points], style,
                       color=colour, markersize=3.5, label=receiver.name)
        panel.set(title=fob.title, xlabel="SNR in 250 kHz (dB)", ylabel="Presses decoded (%)",
                  ylim=(-4, 104))
        panel.grid(alpha=0.3)
    legend.axis("off")
    legend.legend(panels[0].lines, [
        "fobrx, told nothing", "rtl_433, told the timings",
        "Stock GNU Radio blocks, told the\ntimings, frequency and level"], loc="center",
        frameon=False, labelspacing=1.2)
    # The same figures should give the same file.
    with rc_context({"svg.hashsalt": "fobrx", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
