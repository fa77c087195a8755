"""How much further a known make is heard than the same frames blind."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable

import air
import frames
from frames import Runs, keyed, spelt
from programs import bits_of, decode
from report import table
from sensitivity import Point, needed_snr_db

SNRS_DB = range(-15, 3)
CLEAR_SNR_DB = 20
SURE = 0.9
REPEATS = (1, 4)

SENDERS: dict[str, Callable[[int], Runs]] = {
    "`ev1527`, no check":
    lambda code: frames.pwm(spelt(code % 2**24, 24), 350, 31),
    "`keeloq`, no check":
    lambda code:
    [*[400, -400] * 12, -3600, *keyed(spelt(code % 2**66, 66), [400, -800], [800, -400]), -15600],
    "`magellan`, CRC-8":
    lambda code: frames.magellan(code % 2**16, code >> 16 & 0xff),
    "`x10`, 16 complements":
    lambda code: frames.x10(code & 0xf4, code >> 8 & 0xf8, 560),
}


def measure_point(folder: Path, name: str, presses: list[Runs], snr_db: int, seed: int,
                  readers: dict[str, list[object]], right: dict[str, list[str]]) -> Point:
    path = air.write_iq(folder / f"{name}{snr_db}_250k.cu8", presses, snr_db, seed)
    sure = {
        reader: bits_of(decode(path, "--min-confidence", SURE, *options))
        for reader, options in readers.items()
    }
    path.unlink()
    shares = {
        reader: sum(bits in right[reader] for bits in heard) / len(presses)
        for reader, heard in sure.items()
    }
    return Point(shares, len(sure["known"]),
                 sum(bits not in right["known"] for bits in sure["known"]))


def summary(folder: Path, presses: int, seed: int) -> str:
    readers: dict[str, list[object]] = {"known": [], "blind": air.without_makes(folder / "none")}
    chance = random.Random(seed)
    rows = []
    for title, send in SENDERS.items():
        for repeats in REPEATS:
            sent = [send(chance.getrandbits(66)) * repeats for _ in range(2 * presses)]
            clear = air.write_iq(folder / "clear_250k.cu8", sent, CLEAR_SNR_DB, seed)
            right = {
                reader: bits_of(decode(clear, *options))
                for reader, options in readers.items()
            }
            with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
                pending = [
                    pool.submit(measure_point, folder, "faint", sent, snr_db, seed, readers, right)
                    for snr_db in SNRS_DB
                ]
            points = [each.result() for each in pending]
            known, blind = (needed_snr_db(points, reader, SNRS_DB) for reader in readers)
            rows.append([
                title,
                str(repeats), *(f"over {SNRS_DB[-1]:+} dB" if each is None else f"{each:+.1f} dB"
                                for each in (known, blind)),
                "" if known is None or blind is None else f"{blind - known:.1f} dB",
                f"{sum(each.wrong_records for each in points)} of "
                f"{sum(each.records for each in points)}"
            ])
    return table(["Make", "Frames", "Known", "Blind", "Gain", "Sure records with wrong bits"], rows)
