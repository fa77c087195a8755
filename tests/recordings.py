"""One generated press, writers for the forms that recorders save it in, and a way to run fobrx."""

import functools
import json
import struct
import subprocess
import tempfile
import unittest
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from programs import BUILD, Record, generate, json_lines

Samples = npt.NDArray[np.float64]

PROGRAM = BUILD / "fobrx"
RATE = 200_000  # no format's default, so a rate that was not read shows in the timings
CENTRE = 433_920_000
OFFSET = 30_000
START_S = 0.05
SECONDS = 0.4
REPEATS = 4
BITS = "011101001101010100010110"
SHORT_US, LONG_US, GAP_US = 350, 1050, 10850
PRESS = (f"press fob=pwm bits={BITS} short_us={SHORT_US} long_us={LONG_US} trailer_us={SHORT_US} "
         f"gap_us={GAP_US} start_s={START_S} repeats={REPEATS} offset_hz={OFFSET} level_dbfs=-10")


def generated(settings: str) -> Samples:
    """Interleaved I and Q."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene")
        generate(path, f"rate={RATE} format=cf32 {settings}")
        return np.fromfile(path, np.float32).astype(np.float64)


@functools.cache
def press() -> Samples:
    return generated(f"seconds={SECONDS} noise_dbfs=-35 {PRESS}")


def magnitude() -> Samples:
    levels: Samples = np.hypot(press()[0::2], press()[1::2])
    return levels


def encode(values: Samples, number: str) -> bytes:
    """`number` is a numpy type such as "u1" or ">i2", or "<i3" for 24 bits."""
    if number == "<i3":
        return np.frombuffer(encode(values, "<i4"), np.uint8).reshape(-1, 4)[:, 1:].tobytes()
    stored = np.dtype(number)
    if stored.kind == "f":
        return values.astype(stored).tobytes()
    full_scale = 2.0 ** (8 * stored.itemsize - 1)
    zero = full_scale - 0.5 if stored.kind == "u" else 0
    return bytes(np.round(values * (full_scale - 1) + zero).astype(stored).tobytes())


def iq(number: str) -> bytes:
    return encode(press(), number)


def timings() -> list[int]:
    """The press as signed microseconds."""
    frame = [width for bit in BITS
             for width in ((LONG_US, -SHORT_US) if bit == "1" else (SHORT_US, -LONG_US))]
    return (frame + [SHORT_US, -GAP_US]) * REPEATS


def flipper_text(preset: str = "FuriHalSubGhzPresetOok650Async") -> str:
    values = [str(value) for value in [-round(START_S * 1e6), *timings()]]
    lines = [f"RAW_Data: {' '.join(values[at:at + 64])}\n" for at in range(0, len(values), 64)]
    return (f"Filetype: Flipper SubGhz RAW File\nVersion: 1\nFrequency: {CENTRE + OFFSET}\n"
            f"Preset: {preset}\nProtocol: RAW\n{''.join(lines)}")


def rtl_433_text() -> str:
    values = timings()
    lines = [f"{pulse} {-gap}\n" for pulse, gap in zip(values[0::2], values[1::2])]
    return (f";pulse data\n;version 1\n;timescale 1us\n;ook {len(lines)} pulses\n"
            f";freq1 {CENTRE + OFFSET}\n;centerfreq {CENTRE} Hz\n;samplerate 250000 Hz\n"
            f"0 {round(START_S * 1e6)}\n{''.join(lines)};end\n")


def chunk(name: bytes, body: bytes, size: int | None = None) -> bytes:
    stated = struct.pack("<I", len(body) if size is None else size)
    return name + stated + body + bytes(len(body) % 2)


def auxi(centre: int = CENTRE) -> bytes:
    return chunk(b"auxi", bytes(32) + struct.pack("<II", centre, RATE) + bytes(124))


def wav(values: Samples, number: str, channels: int = 2, *, before: bytes = b"",
        after: bytes = b"", size: int | None = None, rf64: bool = False,
        rate: int = RATE) -> bytes:
    """`size` replaces the sizes in the header, as a recorder that never closed the file does."""
    data = encode(values, number)
    frame_bytes = len(data) // len(values) * channels
    layout = chunk(b"fmt ", struct.pack("<HHIIHH", 3 if "f" in number else 1, channels, rate,
                                        rate * frame_bytes, frame_bytes, 8 * int(number[-1])))
    if not rf64:
        return chunk(b"RIFF", b"WAVE" + layout + before + chunk(b"data", data, size) + after, size)
    rest = layout + before + chunk(b"data", data, 0xffffffff) + after
    sizes = (40 + len(rest), len(data), len(data) // frame_bytes) if size is None else (size,) * 3
    return chunk(b"RF64", b"WAVE" + chunk(b"ds64", struct.pack("<QQQI", *sizes, 0)) + rest,
                 0xffffffff)


def sdriq(values: Samples, bits: int) -> bytes:
    header = struct.pack("<IQQII", RATE, CENTRE, 1720258127000, bits, 0)
    data = encode(values, "<i2") if bits == 16 else encode(values / 256, "<i4")
    return header + struct.pack("<I", zlib.crc32(header)) + data


def sigmf_meta(datatype: str, captures: list[dict[str, Any]] | None = None, **more: Any) -> str:
    """Keys are given without "core:", and None leaves one out."""
    def core(members: dict[str, Any]) -> dict[str, Any]:
        return {key if ":" in key else f"core:{key}": value
                for key, value in members.items() if value is not None}

    if captures is None:
        captures = [{"sample_start": 0, "frequency": CENTRE}]
    members = {"datatype": datatype, "sample_rate": RATE, "version": "1.2.0"} | more
    return json.dumps({"global": core(members), "captures": [core(each) for each in captures],
                       "annotations": []}, indent=2)


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str
    messages: str

    @property
    def records(self) -> list[Record]:
        return json_lines(self.output)


class RecordingCase(unittest.TestCase):
    """Runs the program in an empty folder."""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="fobrx-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, contents: bytes | str) -> str:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def fobrx(self, *arguments: str, piped: bytes = b"") -> Outcome:
        done = subprocess.run([str(PROGRAM), *arguments], cwd=self.folder, input=piped,
                              capture_output=True)
        return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())

    def decode(self, *arguments: str, piped: bytes = b"") -> Outcome:
        return self.fobrx("decode", "-F", "json", *arguments, piped=piped)

    def assert_is_the_press(self, outcome: Outcome, freq_hz: int | None = CENTRE + OFFSET,
                            warning: str | None = None) -> None:
        self.assertEqual(outcome.status, 0, outcome.messages)
        if warning:
            self.assertRegex(outcome.messages, f"warning: .*{warning}")
        else:
            self.assertNotIn("warning", outcome.messages)
        self.assertEqual(
            [(each["modulation"], each["coding"], each["bits"], each["repeats"])
             for each in outcome.records], [("ook", "pwm", BITS, REPEATS)], outcome.messages)
        record = outcome.records[0]
        self.assertAlmostEqual(record["time"], START_S, delta=0.001)
        self.assertAlmostEqual(record["symbol_us"], SHORT_US, delta=10)
        if freq_hz is None:
            self.assertIsNone(record["freq_hz"])
        else:
            self.assertAlmostEqual(record["freq_hz"], freq_hz, delta=2000)

    def assert_refused(self, outcome: Outcome, cause: str, status: int = 1) -> None:
        self.assertEqual((outcome.status, outcome.output), (status, ""), outcome.messages)
        self.assertRegex(outcome.messages, f"error: .*{cause}")
