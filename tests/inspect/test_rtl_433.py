"""rtl_433, given the line that inspect prints, reads the bits that were sent."""

import shutil
import unittest
from pathlib import Path

from inspecting import InspectCase, inspect_json, inspect_text
from programs import json_lines, run

FROM_ZERO = "bits=0010110100111010101100010111010010101101"
SYNC = "sync_high_us=2500 sync_low_us=1000"
EXACT = ["fob=pwm-preamble", "fob=pwm trailer_us=0", f"fob=pwm trailer_us=0 {SYNC}",
         "fob=pwm trailer_us=0 deviation_hz=30000", "fob=pwm-preamble bias_us=80 clock_error=0.1",
         "fob=ppm", "fob=ppm sync_high_us=9000 sync_low_us=4500", "fob=ppm deviation_hz=30000",
         "fob=manchester", f"fob=manchester {FROM_ZERO}", f"fob=manchester {SYNC}",
         f"fob=manchester {SYNC} {FROM_ZERO}", "fob=fsk-manchester",
         f"fob=fsk-manchester {FROM_ZERO}"]


def rows_of(path: Path, spec: str) -> list[str]:
    events = json_lines(run("rtl_433", "-c", "0", "-R", "0", "-X", spec, "-F", "json", "-r", path))
    return ["".join(f"{int(digit, 16):04b}" for digit in row["data"])[:row["len"]]
            for event in events for row in event["rows"] if row["len"] > 0]


@unittest.skipUnless(shutil.which("rtl_433"), "rtl_433 is not installed")
class FlexLine(InspectCase):
    def read(self, press: str, *options: str) -> tuple[str, list[str], str | None]:
        """The bits sent, rtl_433's rows, and inspect's note."""
        path = self.record(f"seconds=0.7 noise_dbfs=-35 press {press} level_dbfs=-4")
        [burst] = inspect_json("burst", *options, path)
        line = burst["rtl_433"]
        self.assertIn(f"rtl_433 -X '{line['spec']}'", inspect_text(*options, path))
        return self.sent[0]["bits"], rows_of(path, line["spec"]), line["note"]

    def test_every_repeat_has_the_same_bits(self) -> None:
        for press in EXACT:
            with self.subTest(press):
                bits, rows, note = self.read(press)
                self.assertEqual((rows, note), ([bits] * 4, None))

    def test_inverted_bits(self) -> None:
        for press in ("fob=pwm-preamble", "fob=ppm", "fob=manchester"):
            with self.subTest(press):
                bits, rows, _ = self.read(press, "--invert")
                self.assertEqual(rows, [bits.translate(str.maketrans("01", "10"))] * 4)

    def test_a_closing_sync_pulse_is_one_more_bit(self) -> None:
        bits, rows, note = self.read("fob=pwm")
        self.assertEqual(rows, [bits + "0"] * 4)
        self.assertIn("one more bit", str(note))

    def test_nrz_differs_only_in_closing_zeros(self) -> None:
        for press in ("fob=fsk-nrz", "fob=fsk-nrz deviation_hz=0"):
            with self.subTest(press):
                bits, rows, note = self.read(press)
                self.assertEqual([row.rstrip("0") for row in rows], [bits] * 4)
                self.assertIn("zeros", str(note))

    def test_another_band_gets_its_frequency(self) -> None:
        self.assertIn("rtl_433 -f 315.03M -X", inspect_text("-f", "315M", self.record("press")))


if __name__ == "__main__":
    unittest.main()
