"""A weather sensor for the generator, and the real rtl_433 to read it."""

import os
from typing import Any

RTL_433 = ["rtl_433", "-c", os.devnull, "-M", "time:off", "-F", "json"]
READING = {"model": "Nexus-TH", "id": 90, "channel": 1, "battery_ok": 1, "temperature_C": 21.5,
           "humidity": 48}


def thermometer(**settings: object) -> list[str]:
    """The generator's words for a Nexus that sends READING, in 77 ms a repeat."""
    bits = f"{90:08b}1000{215:012b}1111{48:08b}"
    return ["press", "coding=ppm", f"bits={bits}", "pulse_us=500", "short_us=1000", "long_us=2000",
            "gap_us=4000", *(f"{key}={value}" for key, value in settings.items())]


def distinct(readings: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Without their times, and without repeats."""
    bare = [{key: value for key, value in each.items() if key != "time"} for each in readings]
    return [each for index, each in enumerate(bare) if each not in bare[:index]]
