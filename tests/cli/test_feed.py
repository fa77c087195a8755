"""What --pulses makes of awkward and of faint transmissions, as the real rtl_433 reads it."""

import re
import shutil
import unittest

from programs import Record, generate, json_lines, run
from recordings import RecordingCase
from sensors import READING, RTL_433, distinct, thermometer

NAME = "air_433.92M_250k.cu8"


@unittest.skipUnless(shutil.which("rtl_433"), "rtl_433 is not installed")
class Feed(RecordingCase):
    def feed(self, *scene: str) -> str:
        self.sent = generate(self.folder / NAME, " ".join(["format=cu8", *scene]))
        outcome = self.fobrx("decode", "--pulses", "-", NAME)
        self.assertEqual(outcome.status, 0, outcome.messages)
        self.write("fed.ook", outcome.output)
        return outcome.output

    def readings(self, name: str = "fed.ook") -> list[Record]:
        return distinct(json_lines(run(*RTL_433, "-r", name, cwd=self.folder)))

    def test_a_transmission_is_one_package_whatever_else_is_on_the_air(self) -> None:
        pulses = self.feed("seconds=2", *thermometer(repeats=20),
                           "press start_s=0.5 offset_hz=-70000 level_dbfs=-18")
        self.assertEqual(re.findall(r";ook (\d+)", pulses), ["100", str(20 * 37)])
        self.assertIn(READING, self.readings())

    def test_a_sensor_too_faint_for_rtl_433_alone_gives_every_repeat_and_no_stray(self) -> None:
        for seed, level_dbfs in ((1, -26), (2, -28), (3, -30)):
            with self.subTest(level_dbfs):
                pulses = self.feed(f"seconds=1.5 seed={seed} noise_dbfs=-20",
                                   *thermometer(start_s=0.4, repeats=10, level_dbfs=level_dbfs))
                self.assertEqual(re.findall(r";ook (\d+)", pulses), [str(10 * 37)])
                self.assertEqual((self.readings(), self.readings(NAME)), ([READING], []))

    def test_faint_frames_of_each_code_are_spelt_out_with_their_syncs(self) -> None:
        for fob in ("pwm", "pwm-preamble", "ppm", "manchester"):
            with self.subTest(fob):
                clear, faint = (
                    re.findall(r"^(\d+) (\d+)$", self.feed(
                        "seconds=1.5 noise_dbfs=-24",
                        f"press fob={fob} start_s=0.4 repeats=6 level_dbfs={level}"), re.MULTILINE)
                    for level in (-6, -28))
                self.assertEqual(len(faint), len(clear))
                self.assertLess(max(abs(int(one[0]) - int(other[0]))
                                    for one, other in zip(faint, clear)), 150)
                self.assertEqual([(each["bits"], each["repeats"])
                                  for each in self.decode("fed.ook").records],
                                 [(self.sent[0]["bits"], 6)])

    def test_faint_manchester_pulses_that_were_sliced_too_thin_get_their_whole_units(self) -> None:
        for bias_us in (-150, -270):
            pulses = self.feed("noise_dbfs=-24 press fob=manchester short_us=500 level_dbfs=-20",
                               f"bias_us={bias_us}")
            widths_us = {round(int(us), -2) for us in re.findall(r"^(\d+) ", pulses, re.MULTILINE)}
            self.assertEqual(widths_us, {500, 1000}, bias_us)

    def test_a_button_that_is_held_on_and_on_loses_and_doubles_no_frame(self) -> None:
        for level_dbfs in (-6, -26):
            self.sent = generate(self.folder / NAME, "format=cu8 seconds=5.5 noise_dbfs=-24 "
                                 f"press repeats=110 level_dbfs={level_dbfs}")
            outcome = self.fobrx("decode", "--report-interval", "1", "--pulses", "-", NAME)
            self.assertEqual(sum(map(int, re.findall(r";ook (\d+)", outcome.output))), 110 * 25)

    def test_a_pipe_gets_nothing_that_rtl_433_could_misread(self) -> None:
        for scene in ("noise_dbfs=-20 press level_dbfs=-33 repeats=2", "press fob=fsk-manchester"):
            self.assertNotIn("pulses", self.feed(scene))
        self.decode("--pulses", "kept.ook", NAME)
        self.assertEqual(self.decode("kept.ook").records[0]["bits"], self.sent[0]["bits"])


if __name__ == "__main__":
    unittest.main()
