"""What became of each burst, as -v lists it, and --min-snr."""

import re
import unittest
from typing import NamedTuple

from programs import generate
from recordings import RecordingCase

NAME = "air_433.92M_250k.cu8"
LINE = re.compile(r"burst from (\S+) to \S+ s: (\S+) MHz, (\S+) dBFS, snr \S+ dB, (\d+) ms(.*)")
NEAR_AND_FAR = "press level_dbfs=-10 press start_s=0.6 level_dbfs=-35 offset_hz=-60000"


class Burst(NamedTuple):
    start_s: float
    freq_mhz: float
    level_dbfs: float
    length_ms: float
    outcome: str


class Finder(RecordingCase):
    def bursts(self, scene: str, *options: str) -> list[Burst]:
        generate(self.folder / NAME, f"format=cu8 {scene}")
        return [Burst(float(start), float(freq), float(level), float(length), outcome)
                for start, freq, level, length, outcome
                in LINE.findall(self.decode("-v", *options, NAME).messages)]

    def test_a_carrier_of_any_length_is_one_burst_with_its_true_measures(self) -> None:
        for length_ms in (30, 80, 300, 1000):
            with self.subTest(length_ms):
                [burst] = self.bursts(f"seconds=1.6 press runs={length_ms}000 repeats=1 start_s=.3")
                self.assertIn("a steady carrier", burst.outcome)
                self.assertAlmostEqual(burst.start_s, 0.3, delta=0.01)
                self.assertAlmostEqual(burst.length_ms, length_ms, delta=17)
                self.assertAlmostEqual(burst.freq_mhz, 433.95, delta=0.002)
                self.assertAlmostEqual(burst.level_dbfs, -12, delta=2)

    def test_a_carrier_that_never_ends_is_told_of_while_it_lasts(self) -> None:
        [burst] = self.bursts("seconds=5 carrier_hz=40000 carrier_dbfs=-15")
        self.assertIn("so far: a steady carrier", burst.outcome)
        self.assertLess(burst.length_ms, 4000)

    def test_dense_frames_are_not_taken_for_a_carrier(self) -> None:
        for fob in ("fsk-nrz", "fsk-manchester", "manchester"):
            bursts = self.bursts(f"seconds=3 press fob={fob} repeats=25 gap_us=500")
            self.assertEqual([each.outcome for each in bursts], [": decoded"], fob)

    def test_each_fate_has_its_reason_and_a_remedy(self) -> None:
        [burst] = self.bursts("other kind=four-tones")
        self.assertRegex(burst.outcome, "more than two tones.*try")
        [burst] = self.bursts("press", "--min-bits", "99")
        self.assertRegex(burst.outcome, "too few bits.*--min-bits 1")
        near, far = self.bursts(f"seconds=1.2 {NEAR_AND_FAR}", "--min-snr", "40")
        self.assertEqual(near.outcome, ": decoded")
        self.assertIn("left out", far.outcome)

    def test_min_snr_leaves_out_weaker_records_and_their_events(self) -> None:
        near, _ = generate(self.folder / NAME, f"format=cu8 seconds=1.2 {NEAR_AND_FAR}")
        printed = self.decode(NAME).records
        self.assertEqual(len(printed), 2)
        limit = str(printed[0]["snr_db"])
        self.assertEqual([each["bits"] for each in self.decode("--min-snr", limit, NAME).records],
                         [near["bits"]])
        events = self.decode("--min-snr", "40", "--events", NAME).records
        self.assertEqual([(each["event_type"], each["time"] < 0.5) for each in events],
                         [("press", True), ("release", True)])
        self.assertIn("a lower --min-snr", self.decode("--min-snr", "99", NAME).messages)
        self.assert_refused(self.decode("--min-snr", "loud", NAME), "dB from 0 to 200", 2)

    def test_a_flipper_recording_of_fsk_with_an_am_preset(self) -> None:
        noise = "97 -412 230 -88 1210 -350 64 -2900 131 -167 "
        runs = (noise + "61000 -9000 ") * 4
        for preset, is_told in (("Ook650Async", True), ("2FSKDev476Async", False)):
            name = self.write("fob.sub", "Filetype: Flipper SubGhz RAW File\nVersion: 1\n"
                              f"Preset: FuriHalSubGhzPreset{preset}\nProtocol: RAW\n"
                              f"RAW_Data: {runs}\n")
            messages = self.decode(name).messages
            self.assertEqual("FSK recorded with an AM preset" in messages, is_told, messages)
            self.assertEqual("--coding" in messages, not is_told, messages)


if __name__ == "__main__":
    unittest.main()
