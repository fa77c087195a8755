"""fobrx.demodulate."""

import unittest
from typing import Any

import numpy as np

import fobrx
from bit_clock import count_misread
from programs import FolderCase, Record, generate

RATE = 250e3


class Demodulate(FolderCase):
    def hear(self, scene: str, rate: float = RATE,
             **settings: Any) -> tuple[list[Record], list[fobrx.Burst]]:
        """The presses that were sent, and the bursts, which must hold just decode's records."""
        path = self.folder / "scene.cfile"
        presses = generate(path, f"rate={rate} {scene}")
        samples = np.fromfile(path, np.complex64)
        bursts = fobrx.demodulate(samples, rate, **settings)
        self.assertCountEqual([record for burst in bursts for record in burst.records],
                              fobrx.decode(samples, rate, **settings))
        return presses, bursts

    def test_levels_pulses_and_times_are_those_that_were_sent(self) -> None:
        bits = "011101001101010100010110"
        for rate, level_rate in ((48e3, 48e3), (RATE, RATE), (2.4e6, 1e6)):
            with self.subTest(rate):
                _, (burst,) = self.hear(
                    f"seconds=0.3 press bits={bits} short_us=400 long_us=1200 trailer_us=400 "
                    "gap_us=12400 repeats=2 offset_hz=-9000 spike=decay spike_db=15", rate)
                frame = [run for bit in bits for run in [(400, -1200), (1200, -400)][int(bit)]]
                np.testing.assert_allclose(burst.pulses, frame + [400, -12400] + frame + [400],
                                           atol=40)
                starts_s = 0.1 + 1.6e-3 * np.r_[0:24, 32:56]
                np.testing.assert_allclose(burst.symbol_times, starts_s, atol=40e-6)
                self.assertAlmostEqual(burst.first_pulse_s or 0, 0.1, delta=40e-6)
                self.assertEqual("".join(map(str, burst.bits)), 2 * bits)
                middles = np.rint((starts_s + 800e-6 - burst.start_s) * level_rate).astype(int)
                np.testing.assert_allclose(burst.levels[middles], burst.bits, atol=0.2)
                self.assertEqual((burst.modulation, burst.level_rate, burst.levels.dtype),
                                 ("ook", level_rate, np.float32))
                self.assertAlmostEqual(burst.offset_hz, -9000, delta=500)

    def test_the_clock_lies_on_the_bits_of_every_kind_of_fob(self) -> None:
        for fob in "pwm pwm-preamble ppm manchester fsk-manchester fsk-nrz".split():
            with self.subTest(fob):
                (press,), (burst,) = self.hear(f"press fob={fob} clock_drift=0.05 jitter_us=4")
                self.assertEqual("".join(map(str, burst.bits)), 4 * press["bits"])
                self.assertEqual(count_misread(burst), (0, len(burst.bits) - 4))

    def test_a_burst_with_no_record_has_its_levels_and_pulses(self) -> None:
        _, (burst,) = self.hear("seconds=0.3 press runs=3000-1000+500 repeats=1")
        np.testing.assert_allclose(burst.pulses, [3000, -1000, 500], atol=40)
        self.assertAlmostEqual((burst.levels > 0.5).sum() / RATE, 3500e-6, delta=80e-6)
        self.assertEqual((burst.records, len(burst.symbol_times), len(burst.bits)), ([], 0, 0))

    def test_a_held_button_is_one_burst_beside_another_fob(self) -> None:
        presses, bursts = self.hear("seconds=3.2 press repeats=60 "
                                    "press fob=fsk-nrz start_s=1 offset_hz=-70000",
                                    report_interval=1)
        self.assertEqual(["".join(map(str, burst.bits)) for burst in bursts],
                         [60 * presses[0]["bits"], 4 * presses[1]["bits"]])
        self.assertGreater(len(bursts[0].records), 1)
        self.assertEqual(len(bursts[0].pulses), 60 * 50 - 1)
        self.assertEqual([count_misread(burst)[0] for burst in bursts], [0, 0])

    def test_frames_far_apart_are_one_burst_if_they_are_one_record(self) -> None:
        _, (burst,) = self.hear("seconds=1.2 press gap_us=170000")
        self.assertEqual(count_misread(burst), (0, 4 * 23))

    def test_a_folded_press_shows_the_mean_of_its_repeats_at_each(self) -> None:
        (press,), bursts = self.hear("seconds=1.9 press start_s=0.5 repeats=20 level_dbfs=-55")
        (burst,) = (burst for burst in bursts if burst.records)
        self.assertTrue(burst.folded)
        self.assertEqual(burst.records[0]["bits"], press["bits"])
        self.assertEqual(count_misread(burst), (0, 23 * burst.records[0]["repeats"]))

    def test_nothing_gives_nothing(self) -> None:
        self.assertEqual(fobrx.demodulate([], RATE), [])


if __name__ == "__main__":
    unittest.main()
