#!/usr/bin/env python3
"""Measures listen on the fake radios: delays, what hopping misses, and long runs at 2.4 MS/s.

Exits with 1 if a target is missed. BUILD needs the target live_tests.
"""

import argparse
import contextlib
import json
import os
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from broker import Broker, fob
from page import Page, Stream
from rig import RATE, RTL_TCP_RATE, Record, Rig, Run, press

FOBS = ("pwm", "ppm", "manchester", "fsk-manchester", "fsk-nrz", "pwm-preamble")
SOAK_RATE = 2_400_000
PWM_FLEX = "n=fob,m=OOK_PWM,s=350,l=1050,r=2000,t=150,bits=25"
SAVING_S = 240  # long enough for the buffers to fill, and writes 1.2 GB
VISIT_S = 0.59  # the default dwell, and a retune of the fake dongle
RETUNE_S = 0.05  # the rtl_tcp client drops this much

MOST_PRESS_DELAY_S = 0.3
MOST_HELD_DELAY_S = 1.0
MOST_EVENT_DELAY_S = 0.35
MOST_MEMORY_MIB = 64
# In the median tenth of the run: a leak shows in every tenth, a buffer that grows once in one.
MOST_GROWTH_MIB = 0.1
KEPT_BURSTS_MIB = 16 * SOAK_RATE * 2 / 2**20  # the page's 16 s of samples
MOST_UNWATCHED_COST = 0.05
MOST_WATCHED_COST = 0.3


def report(line: str, met: bool) -> bool:
    print(f"{'ok  ' if met else 'MISS'} {line}", flush=True)
    return met


def press_every_second(rig: Rig, rate: int) -> list[Record]:
    """Each kind of fob in turn, at offsets across the band and out of step with any buffer."""
    words = []
    for index, name in enumerate(FOBS):
        words += press(index + 0.2 + 0.0173 * index, fob=name, offset_hz=80e3 * index - 200e3)
    return rig.generate(*words, seconds=len(FOBS), rate=rate)


def timed_records(run: Run) -> Iterator[tuple[float, Record]]:
    assert run.process.stdout
    for line in run.process.stdout:
        yield time.monotonic(), json.loads(line)


def press_delay(rig: Rig, radio: str, seconds: int) -> bool:
    """From the moment the fake takes a press's last sample until its line is read from a pipe."""
    presses = press_every_second(rig, RTL_TCP_RATE if radio == "rtl_tcp" else RATE)
    device = device_for(rig, radio)
    run = rig.listen("-d", device, "-T", str(seconds + 0.1), stdout=subprocess.PIPE)
    delays = []
    for printed, record in list(timed_records(run)):
        lap, index = divmod(int(record["time"] + RETUNE_S), len(presses))
        if record["bits"] == presses[index]["bits"]:
            ended = rig.last("origin") + lap * len(presses) + presses[index]["end_s"]
            delays.append(printed - ended)
    if not delays:
        return report(f"{radio}: nothing was heard: {run.stderr}", False)
    return report(
        f"{radio}: {len(delays)} of {seconds} presses, printed after a median of "
        f"{statistics.median(delays) * 1e3:.0f} ms and {max(delays) * 1e3:.0f} ms at most",
        len(delays) == seconds and max(delays) <= MOST_PRESS_DELAY_S,
    )


def held_delay(rig: Rig) -> bool:
    held = rig.generate(*press(0.3, repeats=130), seconds=7)[0]
    run = rig.listen("-T", "7", stdout=subprocess.PIPE)
    printed = [at for at, record in timed_records(run) if record["bits"] == held["bits"]]
    if len(printed) < 2:
        return report(f"held button: only {len(printed)} records", False)
    first_s = printed[0] - rig.last("origin") - held["start_s"]
    longest_s = max(after - before for before, after in zip(printed, printed[1:]))
    return report(
        f"held button: first printed {first_s * 1e3:.0f} ms after it began, "
        f"then at most {longest_s * 1e3:.0f} ms apart",
        first_s <= MOST_HELD_DELAY_S,
    )


def device_for(rig: Rig, radio: str) -> str:
    return {"librtlsdr": "0", "SoapySDR": "driver=fake"}.get(radio) or rig.rtl_tcp()[1]


def event_delay(rig: Rig, radio: str) -> bool:
    """From the first sample of a held button until its `press` reaches an MQTT subscriber."""
    words = []
    for index, name in enumerate(FOBS):
        words += press(3 * index + 0.5 + 0.0173 * index, fob=name, repeats=14)
    rate = RTL_TCP_RATE if radio == "rtl_tcp" else RATE
    presses = rig.generate(*words, seconds=3 * len(FOBS), rate=rate)
    broker = Broker(rig)
    run = rig.listen("-d", device_for(rig, radio), "-T", str(3 * len(FOBS)), "--mqtt", broker.url)
    told: list[float] = []
    while run.process.poll() is None:
        count = sum(each["event_type"] == "press" for each in broker.objects("fobrx/events"))
        told += [time.monotonic()] * (count - len(told))
        time.sleep(0.002)
    if len(told) != len(presses):
        return report(f"{radio}: {len(told)} events for {len(presses)} held buttons", False)
    delays = [at - rig.last("origin") - sent["start_s"] for at, sent in zip(told, presses)]
    return report(
        f"{radio}: press reaches a subscriber a median of {statistics.median(delays) * 1e3:.0f} ms "
        f"and at most {max(delays) * 1e3:.0f} ms after a held button's first frame began",
        max(delays) <= MOST_EVENT_DELAY_S,
    )


def hopping_misses(rig: Rig, bands: str, count: int = 50) -> bool:
    """Presses of three lengths on 433.92 MHz, at seeded random times."""
    chance = random.Random(1)
    codes = {4: "5a5a51", 12: "5a5a52", 30: "5a5a54"}  # by the number of frames
    words = []
    start_s = 0.0
    for repeats in list(codes) * count:
        # A press restarts the round, so the pause must be spread over a whole one.
        start_s += 0.5 + chance.uniform(0, VISIT_S * len(bands.split(",")))
        words += fob(start_s, codes[repeats], repeats=repeats)
        start_s += repeats * 0.045
    sent = rig.generate(*words, seconds=start_s + 1, rate=250_000, name="capture-433.cu8")
    rig.generate(seconds=1, rate=250_000)
    run = rig.listen("-s", "250k", "--hop", bands, "--events", "-T", str(start_s + 1))
    if run.process.wait() != 0:
        return report(f"hopping: {run.stderr}", False)
    heard = [each["match"].get("code") for each in run.records if each["event_type"] == "press"]
    shares = [
        f"{1 - heard.count(code) / count:.0%} of {each['end_s'] - each['start_s']:.1f} s"
        for code, each in zip(codes.values(), sent)
    ]
    return report(f"--hop {bands}: of {count} presses each, misses {', '.join(shares)}", True)


def peak_memory_mib(run: Run) -> float | None:
    status = Path(f"/proc/{run.process.pid}/status").read_text()
    peak = re.search(r"VmHWM:\s+(\d+)", status)
    return int(peak[1]) / 1024 if peak else None


def watch(run: Run) -> None:
    """Reads the page's stream in the background, as an open tab does, until the run ends."""
    stream = Stream(Page(run))
    threading.Thread(target=stream.response.read, daemon=True).start()


def cpu_s(run: Run) -> float:
    """So far, of all its threads."""
    tasks = Path(f"/proc/{run.process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in tasks) / 1e9


def page_cost(rig: Rig, load: str, rate: int, seconds: int = 6, rounds: int = 21) -> bool:
    """The three kinds of run go side by side, so that they meet the same machine. How their
    wake-ups happen to fall moves each by a tenth, so there are many rounds, in turning order."""
    if load == "a press every second":
        press_every_second(rig, rate)
    else:
        rig.generate(seconds=2, rate=rate)
    kinds = ["plain", "unwatched", "watched"]
    spent_s = dict.fromkeys(kinds, 0.0)
    for _ in range(rounds):
        kinds.append(kinds.pop(0))
        runs = {kind: rig.listen("-s", str(rate), "-T", str(seconds + 2),
                                 *([] if kind == "plain" else ["--web", "0"])) for kind in kinds}
        watch(runs["watched"])
        time.sleep(1)  # past the start-up
        before_s = {kind: cpu_s(run) for kind, run in runs.items()}
        time.sleep(seconds)
        for kind, run in runs.items():
            spent_s[kind] += cpu_s(run) - before_s[kind]
        for run in runs.values():
            run.process.wait()
    plain = spent_s["plain"] / (seconds * rounds)
    unwatched, watched = (spent_s[kind] / spent_s["plain"] - 1 for kind in ("unwatched", "watched"))
    return report(f"{rate / 1e6:g} MS/s, {load}: {plain:.2%} of a core without the page, "
                  f"{unwatched:+.1%} with nobody watching, {watched:+.1%} with one viewer",
                  unwatched < MOST_UNWATCHED_COST and watched < MOST_WATCHED_COST)


def soak(rig: Rig, seconds: int, speed: float, *arguments: str,
         broker: Broker | None = None) -> bool:
    """A broker is away for a few seconds in the middle."""
    presses = press_every_second(rig, SOAK_RATE)
    rig.set_fake(speed=speed)
    run = rig.listen("-s", str(SOAK_RATE), "-T", str(seconds), *arguments, stdout=subprocess.PIPE)
    has_page = "--web" in arguments
    if has_page:
        watch(run)
    heard = []
    memory: list[float] = []
    for _, record in timed_records(run):
        heard.append((int(record["time"]), record["bits"]))
        if broker and len(heard) == seconds // 2:
            broker.stop()
        if broker and len(heard) == seconds // 2 + 3:
            broker.start()
        memory += filter(None, [peak_memory_mib(run)])
    sent = [(second, presses[second % len(presses)]["bits"]) for second in range(seconds)]
    right = len(set(heard) & set(sent))
    lost = re.search(r"warning: .*(lost|missed) \d+ ", run.stderr)
    if run.status != 0 or not memory:
        return report(f"soak: {run.stderr}", False)
    tenths = [memory[(len(memory) - 1) * tenth // 10] for tenth in range(11)]
    growth = statistics.median(after - before for before, after in zip(tenths, tenths[1:]))
    published = seconds
    if broker:
        broker.catch_up()
        published = sum(each["event_type"] == "press" for each in broker.objects("fobrx/events"))
    return report(
        f"{' '.join(['soak', *arguments[::2]])}: {seconds} s at 2.4 MS/s and {speed:g} times real "
        f"time: {right} of {seconds} presses, {len(heard) - right} other records, "
        f"{f'{published} published across a restart of the broker, ' if broker else ''}"
        f"{'some' if lost else 'no'} samples lost; peak memory {tenths[1]:.1f} MiB after a tenth "
        f"and {memory[-1]:.1f} MiB at the end, growing {growth:.2f} MiB in the median tenth",
        heard == sent and published == seconds and not lost
        and memory[-1] < MOST_MEMORY_MIB + has_page * KEPT_BURSTS_MIB and growth < MOST_GROWTH_MIB,
    )


def feeding_soak(rig: Rig, seconds: int, speed: float) -> bool:
    """One rtl_433 reads the pulses and another the samples."""
    readers = []
    for form in ("ook", "cu8"):
        os.mkfifo(rig.folder / f"{form}-pipe")
        readers.append(rig.start(["rtl_433", "-c", os.devnull, "-R", "0", "-X", PWM_FLEX, "-F",
                                  "json", "-s", str(SOAK_RATE), "-r", f"{form}:{form}-pipe"]))
    met = soak(rig, seconds, speed, "--pulses", "ook-pipe", "--tee", "cu8-pipe")
    frames = [len(each.records) if each.status == 0 else 0 for each in readers]
    sent = 4 * len(range(0, seconds, len(FOBS)))
    return report(f"rtl_433 read {frames[0]} of that soak's {sent} PWM frames from --pulses, "
                  f"and {frames[1]} from --tee", frames == [sent, sent]) and met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", metavar="BUILD", type=Path)
    parts = ("delay", "events", "hopping", "soak", "mqtt-soak", "feed-soak", "page-cost",
             "page-soak")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--soak-seconds", type=int, default=600)
    parser.add_argument("--speed", type=float, default=1, help="of the soak, times real time")
    options = parser.parse_args()

    def new_rig() -> contextlib.closing[Rig]:
        return contextlib.closing(Rig(options.build))

    met = []
    if "delay" in options.only:
        for radio in ("librtlsdr", "SoapySDR", "rtl_tcp"):
            with new_rig() as rig:
                met.append(press_delay(rig, radio, seconds=24))
        with new_rig() as rig:
            met.append(held_delay(rig))
    for radio in ("librtlsdr", "SoapySDR", "rtl_tcp") if "events" in options.only else ():
        with new_rig() as rig:
            met.append(event_delay(rig, radio))
    for bands in ("433.92M,868.3M", "315M,433.92M,868.3M") if "hopping" in options.only else ():
        with new_rig() as rig:
            met.append(hopping_misses(rig, bands))
    if "mqtt-soak" in options.only:
        with new_rig() as rig:
            broker = Broker(rig)
            met.append(soak(rig, options.soak_seconds, options.speed, "--mqtt", broker.url,
                            broker=broker))
    if "feed-soak" in options.only:
        with new_rig() as rig:
            met.append(feeding_soak(rig, options.soak_seconds, options.speed))
    for load in ("quiet", "a press every second") if "page-cost" in options.only else ():
        for rate in (RATE, SOAK_RATE):
            with new_rig() as rig:
                met.append(page_cost(rig, load, rate))
    if "page-soak" in options.only:
        with new_rig() as rig:
            met.append(soak(rig, options.soak_seconds, options.speed, "--web", "0"))
    if "soak" in options.only:
        with new_rig() as rig:
            met.append(soak(rig, options.soak_seconds, options.speed))
        with new_rig() as rig:
            met.append(soak(rig, SAVING_S, options.speed, "--save", "bursts", "--record", "all"))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
