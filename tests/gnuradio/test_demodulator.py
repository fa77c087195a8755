"""The demodulator block gives what the Python function does, however the scheduler cuts it up."""

import unittest

import numpy as np
from gnuradio import blocks, gr
from gnuradio.fobrx import demodulator

from fobrx import demodulate
from flowgraphs import RATE, assert_same_bursts, load, run_demodulator, tags_in
from programs import EXAMPLES, SPIKED_EXAMPLE, FolderCase, decode, generate

SPIKED = load(SPIKED_EXAMPLE)
(SPIKED_RECORD,) = decode(SPIKED_EXAMPLE)
SPIKED_BITS = [int(bit) for bit in SPIKED_RECORD["bits"]] * SPIKED_RECORD["repeats"]


class Demodulator(FolderCase):
    def test_the_examples_in_any_chunks(self) -> None:
        for example in EXAMPLES:
            samples = load(example)
            for chunk in (1 << 20, 97):
                with self.subTest(example=example.name, chunk=chunk):
                    assert_same_bursts(run_demodulator(samples, chunk=chunk),
                                       demodulate(samples, RATE))

    def test_the_bits_and_the_measures_are_the_decoders(self) -> None:
        given = run_demodulator(SPIKED)
        self.assertEqual(given.bits.tolist(), SPIKED_BITS)
        ((_, burst),) = given.level_tags["burst"]
        self.assertEqual((burst["modulation"], burst["folded"]), ("ook", False))
        self.assertAlmostEqual(burst["offset_hz"], SPIKED_RECORD["offset_hz"], delta=1)

    def test_each_frame_has_a_tag_in_the_levels_and_in_the_bits(self) -> None:
        path = self.folder / "press.cfile"
        generate(path, "seconds=0.4 press repeats=3")
        given = run_demodulator(load(path), chunk=1000)
        self.assertEqual(given.bit_tags["frame"], [(0, 24), (24, 24), (48, 24)])
        self.assertEqual(given.level_tags["frame"],
                         [(at, 24) for at, _ in given.level_tags["bit"][::24]])

    def test_a_burst_that_ends_with_the_input_comes_out_of_the_first_port_alone(self) -> None:
        end_s = SPIKED_RECORD["time"] + SPIKED_RECORD["duration"] + 0.005
        flowgraph = gr.top_block()
        sink = blocks.vector_sink_f()
        flowgraph.connect(blocks.vector_source_c(SPIKED[:round(end_s * RATE)]), demodulator(RATE),
                          sink)
        flowgraph.run()
        self.assertEqual([value for _, value in tags_in(sink)["bit"]], SPIKED_BITS)

    def test_a_held_button_comes_in_parts_between_which_another_fob_may_lie(self) -> None:
        path = self.folder / "held.cfile"
        generate(path, "seconds=3.2 press repeats=60 press fob=fsk-nrz start_s=1 offset_hz=-70000")
        given = run_demodulator(load(path), report_interval=1)
        self.assertEqual(len(given.level_tags["burst"]), 2)
        self.assertGreater(len(given.level_tags["continued"]), 0)
        assert_same_bursts(given, demodulate(load(path), RATE, report_interval=1))

    def test_settings_are_the_decoders(self) -> None:
        self.assertEqual((1 - run_demodulator(SPIKED, invert=True).bits).tolist(), SPIKED_BITS)
        self.assertEqual([demodulator(rate).level_rate() for rate in (48e3, 2.4e6)], [48e3, 1e6])
        with self.assertRaisesRegex(ValueError, "rate must be from"):
            demodulator(250)
        with self.assertRaisesRegex(ValueError, "coding must be one of"):
            demodulator(RATE, coding="morse")

    def test_no_burst_gives_no_output(self) -> None:
        for count in (0, 1, 5000):
            self.assertEqual(len(run_demodulator(np.zeros(count, np.complex64)).levels), 0)


if __name__ == "__main__":
    unittest.main()
