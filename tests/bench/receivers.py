"""The three receivers: the command that runs each on a scene, and the presses in its output."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from programs import BUILD, bits_of, json_lines
from scenes import Scene
from stock_chain import chips_for

# The best of a sweep of thirty on these fobs. The speed is measured with the first.
RTL_433_DETECTORS = (
    "minlevel=-30,minsnr=6,magest,classic", "minlevel=-30,minsnr=6,magest,minmax",
    "minlevel=-30,minsnr=4.5,ampest,minmax", "minlevel=-30,minsnr=3,magest,minmax",
    "minlevel=-22,minsnr=1,magest,classic", "level=-21.5,magest,minmax",
    "level=-21.5,magest,classic", "autolevel,magest,minmax")


@dataclass(frozen=True)
class Receiver:
    name: str
    settings: tuple[str, ...]  # the best of these counts
    command: Callable[[Scene, str], list[object]]
    heard: Callable[[Scene, str], int]


def heard_by_fobrx(scene: Scene, output: str) -> int:
    return len(set(bits_of(json_lines(output))) & set(bits_of(scene.presses)))


def wrong_from_fobrx(scene: Scene, output: str) -> int:
    return sum(bits not in bits_of(scene.presses) for bits in bits_of(json_lines(output)))


def rtl_433_command(scene: Scene, detector: str) -> list[object]:
    options = [word for each in detector.split(",") for word in ("-Y", each)]
    return ["rtl_433", "-c", "/dev/null", "-R", 0, "-X", f"n=fob,{scene.fob.flex}", *options,
            "-F", "json", "-s", round(scene.rate), "-r", f"cu8:{scene.path}"]


def heard_by_rtl_433(scene: Scene, output: str) -> int:
    """Polarity, preamble and the bit at either end are conventions, so they do not count."""
    # Not parsed as JSON, which rtl_433 22.11 breaks when a row is empty.
    found = re.findall(r'"len" : (\d+), "data" : "([0-9a-f]+)"', output)
    rows = " ".join(f"{int(data, 16):0{4 * len(data)}b}"[:int(length)] for length, data in found)
    rows += " " + rows.translate(str.maketrans("01", "10"))
    return sum(bits[scene.fob.preamble_bits + 1:-1] in rows for bits in bits_of(scene.presses))


def stock_command(scene: Scene, _: str) -> list[object]:
    return [sys.executable, "-B", Path(__file__).with_name("stock_receiver.py"), scene.path,
            scene.rate, scene.fob.preset, scene.snr_db]


def heard_by_stock_chain(scene: Scene, output: str) -> int:
    return sum(chips_for(bits[scene.fob.preamble_bits:], scene.fob.coding) in output
               for bits in bits_of(scene.presses))


FOBRX = Receiver("fobrx", ("",), lambda scene, _: [
    BUILD / "fobrx", "decode", "-F", "json", "-s", scene.rate, scene.path], heard_by_fobrx)
RTL_433 = Receiver("rtl_433", RTL_433_DETECTORS, rtl_433_command, heard_by_rtl_433)
STOCK = Receiver("GNU Radio", ("",), stock_command, heard_by_stock_chain)
RECEIVERS = (FOBRX, RTL_433, STOCK)
