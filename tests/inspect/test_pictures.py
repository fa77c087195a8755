"""The picture's files. What goes into the picture is tested in test_traces.c."""

import os
import struct
import unittest
from pathlib import Path
from xml.etree import ElementTree

from inspecting import HAS_CAIRO, InspectCase, attempt, inspect_text
from programs import SPIKED_EXAMPLE, decode

SVG = "{http://www.w3.org/2000/svg}"
TRACE, LEVEL, HIGHLIGHT, ONE = "0072b2", "d55e00", "e69f00", "cde6f7"


def png_size(path: Path) -> tuple[int, int]:
    signature, width, height = struct.unpack(">8s8xII", path.read_bytes()[:24])
    assert signature == b"\x89PNG\r\n\x1a\n"
    return width, height


def shapes_in(path: Path, paint: str, colour: str) -> int:
    """How many paths have this fill or stroke. Versions of cairo word that in two ways."""
    count = 0
    for shape in ElementTree.parse(path).iter(f"{SVG}path"):
        style = dict(part.split(":") for part in shape.get("style", "").replace(" ", "").split(";")
                     if part) | shape.attrib
        if style.get(paint, "").startswith("rgb("):
            shares = style[paint][4:-1].replace("%", "").split(",")
            count += "".join(f"{round(float(share) * 2.55):02x}" for share in shares) == colour
    return count


@unittest.skipUnless(HAS_CAIRO, "built without cairo")
class Pictures(InspectCase):
    def draw(self, name: str, *words: object) -> Path:
        picture = self.folder / name
        inspect_text("-o", picture, *words)
        return picture

    def test_the_spiked_example_has_its_traces_and_a_cell_for_each_one(self) -> None:
        picture = self.draw("spike.svg", SPIKED_EXAMPLE)
        self.assertEqual(shapes_in(picture, "stroke", TRACE), 2)
        self.assertEqual(shapes_in(picture, "stroke", LEVEL), 2)  # and its key
        self.assertEqual(shapes_in(picture, "stroke", HIGHLIGHT), 1)
        self.assertEqual(shapes_in(picture, "fill", ONE), 11)

    def test_a_zoom_shows_fewer_bits(self) -> None:
        picture = self.draw("zoom.svg", "--from", 0.0502, "--to", 0.0552, SPIKED_EXAMPLE)
        self.assertEqual(shapes_in(picture, "fill", ONE), 3)

    def test_the_chosen_burst_is_drawn(self) -> None:
        path = self.record("press bits=1000000100000100 level_dbfs=-20 "
                           "press bits=1011011101110111 start_s=0.6")
        self.assertEqual(shapes_in(self.draw("one.svg", "--burst", 1, path), "fill", ONE), 3)
        self.assertEqual(shapes_in(self.draw("one.svg", path), "fill", ONE), 12)

    def test_500_bits_are_wrapped_over_rows(self) -> None:
        short = png_size(self.draw("8.png", self.record("press bits=10110010 trailer_us=0")))
        long = png_size(self.draw("500.PNG", self.record("press fob=fsk-nrz nbits=500 repeats=2")))
        self.assertEqual((short[0], long[0]), (1800, 1800))
        self.assertGreater(long[1], short[1] + 600)

    def test_noise_has_only_a_spectrogram(self) -> None:
        picture = self.draw("noise.svg", self.record(""))
        self.assertEqual(shapes_in(picture, "stroke", TRACE), 0)
        self.assertEqual(len(list(ElementTree.parse(picture).iter(f"{SVG}image"))), 1)

    def test_pulses_have_no_envelope(self) -> None:
        pulses = self.folder / "spike.ook"
        decode(SPIKED_EXAMPLE, "--pulses", pulses)
        picture = self.draw("pulses.svg", pulses)
        self.assertEqual([shapes_in(picture, "stroke", ink) for ink in (TRACE, LEVEL)], [1, 0])

    def test_odd_recordings_and_zooms_are_drawn(self) -> None:
        tiny = self.folder / "tiny_250k.cu8"
        tiny.write_bytes(bytes(range(100)))
        silent = self.folder / "silent_250k.cf32"
        silent.write_bytes(bytes(80000))
        cases: list[list[object]] = [[tiny], [silent], ["--to", 0.001, SPIKED_EXAMPLE],
                                     ["--from", 0.06, "--to", 0.060000001, SPIKED_EXAMPLE],
                                     ["--format", "s16", "-s", "48k", SPIKED_EXAMPLE]]
        for words in cases:
            with self.subTest(words):
                self.assertEqual(png_size(self.draw("odd.png", *words))[0], 1800)

    def test_a_hostile_name_stays_text(self) -> None:
        for name in (b"<script>&\xff\x01", "\uffff".encode(), "\u00e9".encode() * 110):
            picture = self.draw("name.svg", self.record("seconds=0.3 press", os.fsdecode(name)))
            self.assertNotIn("script", picture.read_text())
            self.assertEqual(shapes_in(picture, "stroke", TRACE), 2)

    def test_failures_lose_nothing(self) -> None:
        self.assert_refused(1, "No such file", "-o", self.folder / "no" / "a.png", SPIKED_EXAMPLE)
        kept = self.folder / "kept.png"
        kept.write_text("kept")
        self.assert_refused(1, "no burst 2", "-o", kept, "--burst", 2, SPIKED_EXAMPLE)
        self.assert_refused(2, "the recording itself", "-o", kept, "--format", "cu8", kept)
        self.assertEqual(kept.read_text(), "kept")
        full = self.folder / "full.png"
        full.symlink_to("/dev/full")
        self.assert_refused(1, "No space left", "-o", full, SPIKED_EXAMPLE)


@unittest.skipIf(HAS_CAIRO, "built with cairo")
class WithoutCairo(InspectCase):
    def test_only_the_picture_is_refused(self) -> None:
        self.assert_refused(1, "built without cairo", "-o", self.folder / "a.png", SPIKED_EXAMPLE)
        self.assertIn(b"b38a52", attempt(SPIKED_EXAMPLE).stdout)


if __name__ == "__main__":
    unittest.main()
