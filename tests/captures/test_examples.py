"""The examples in captures/ decode to their expected output."""

import tempfile
import unittest
from pathlib import Path

from programs import EXAMPLES, LONG_EXAMPLE, SPIKED_EXAMPLE, bits_of, decode, expected

TOLERANCES = {"time": 0.001, "offset_hz": 2000}


class Examples(unittest.TestCase):
    def test_each_gives_its_expected_output_with_no_flags(self) -> None:
        self.assertEqual(len(EXAMPLES), 3)
        for example in [*EXAMPLES, LONG_EXAMPLE]:
            with self.subTest(example.name):
                records = sorted(decode(example), key=lambda record: float(record["time"]))
                self.assertEqual(bits_of(records), bits_of(expected(example)))
                for record, sent in zip(records, expected(example)):
                    for key, value in sent.items():
                        if key in TOLERANCES:
                            self.assertAlmostEqual(record[key], value, delta=TOLERANCES[key])
                        else:
                            self.assertEqual(record[key], value, key)

    def test_a_frame_that_is_cut_within_a_long_pulse_is_not_sure(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            cut = Path(folder) / "cut_250k.cu8"
            cut.write_bytes(EXAMPLES[-1].read_bytes()[:33750])  # two-fobs, in its 13th pulse
            self.assertEqual([record["confidence"] < 0.9 for record in decode(cut)], [True])

    def test_the_spike_is_measured(self) -> None:
        self.assertAlmostEqual(decode(SPIKED_EXAMPLE)[0]["spike_db"], 30, delta=3)

    def test_the_spiked_example_fails_without_the_agc(self) -> None:
        sent = expected(SPIKED_EXAMPLE)[0]["bits"]
        self.assertNotIn(sent, bits_of(decode(SPIKED_EXAMPLE, "--no-agc")))


if __name__ == "__main__":
    unittest.main()
