"""fobrx.burst_agc in real flowgraphs."""

import unittest
from typing import Any, Sequence

import numpy as np
from gnuradio import analog, blocks, fobrx, gr

from flowgraphs import RATE, Samples, load, tag
from levelling import WIDE_RATE, worst_pulse_db, write_faint_press
from programs import SPIKED_EXAMPLE, FolderCase, expected, generate
from stock_chain import add_slicer, chips_for, chips_in, smoother

CHIP_SAMPLES = 350e-6 * RATE


def through(block: Any, samples: Samples, tags: Sequence[Any] = (), chunk: int = 1 << 20) -> Any:
    flowgraph = gr.top_block()
    sink = blocks.vector_sink_c()
    flowgraph.connect(blocks.vector_source_c(samples, tags=list(tags)), block, sink)
    flowgraph.run(chunk)
    return sink


def stock_chain_decodes(front: Any, threshold: float) -> bool:
    """Whether magnitude, a moving average and a fixed threshold find the spiked example's frame."""
    flowgraph = gr.top_block()
    levels = smoother(CHIP_SAMPLES / 10)
    flowgraph.connect(blocks.file_source(gr.sizeof_gr_complex, str(SPIKED_EXAMPLE)), front,
                      blocks.complex_to_mag(), levels)
    sink = add_slicer(flowgraph, levels, threshold)
    flowgraph.run()
    # The silence on either side shows where the frame begins and ends.
    frame = "0" * 8 + chips_for(expected(SPIKED_EXAMPLE)[0]["bits"], "pwm") + "0" * 8
    return frame in chips_in(sink.data(), CHIP_SAMPLES)


class BurstAgc(FolderCase):
    def test_pulses_are_level_and_gaps_low_after_a_40_db_spike(self) -> None:
        path = self.folder / "spike.cf32"
        for spike in ("decay", "step", "tuner"):
            with self.subTest(spike):
                noise_dbfs = -35 if spike == "tuner" else -75
                sent = generate(path, f"seconds=0.3 noise_dbfs={noise_dbfs} press fob=pwm "
                                f"repeats=1 level_dbfs=-45 spike={spike} spike_db=40 spike_ms=5.5")
                agc = fobrx.burst_agc(RATE)
                power = np.abs(np.array(through(agc, load(path)).data())[agc.delay():]) ** 2
                start = 0.1 * RATE
                for i, chip in enumerate(chips_for(sent[0]["bits"], "pwm")):
                    first, end = (round(start + (i + part) * CHIP_SAMPLES) for part in (0.2, 0.8))
                    level_db = 10 * np.log10(power[first:end].mean())
                    if chip == "1":
                        self.assertAlmostEqual(level_db, 0, delta=1, msg=f"chip {i}")
                    else:
                        self.assertLess(level_db, -15, f"chip {i}")
                for idle in (power[:round(start)], power[round(0.14 * RATE):]):
                    self.assertLess(10 * np.log10(idle.mean()), -15)

    def test_it_is_one_for_one_and_tags_stay_on_their_samples(self) -> None:
        samples = load(SPIKED_EXAMPLE)
        for rate, chunk in ((RATE, 101), (RATE, 1 << 20), (2.4e6, 1 << 20)):
            with self.subTest(rate=rate, chunk=chunk):
                agc = fobrx.burst_agc(rate)
                padded = np.concatenate((samples, np.zeros(agc.delay(), np.complex64)))
                offsets = [0, *range(1, len(samples), 997), len(samples) - 1]
                sink = through(agc, padded, [tag(n, "mark", n) for n in offsets], chunk)
                output = np.array(sink.data())
                self.assertEqual(len(output), len(padded))
                marks = [gr.tag_to_python(each) for each in sink.tags()]
                self.assertEqual([mark.value for mark in marks], offsets)
                for mark in marks:
                    self.assertEqual(mark.offset, mark.value + agc.delay())
                    # A gain leaves the phase alone, which identifies the sample.
                    turn = np.angle(output[mark.offset] / samples[mark.value])
                    self.assertAlmostEqual(turn, 0, delta=1e-3)

    def test_a_faint_press_in_a_wide_band_comes_out_level(self) -> None:
        bits = write_faint_press(self.folder / "faint.cf32")
        agc = fobrx.burst_agc(WIDE_RATE)
        output = np.array(through(agc, load(self.folder / "faint.cf32")).data(), np.complex64)
        self.assertLess(worst_pulse_db(output[agc.delay():], bits), 2)

    def test_aligned_it_gives_every_sample_and_tag_at_its_own_offset(self) -> None:
        samples = load(SPIKED_EXAMPLE)[12000:]
        for count, chunk in ((1, 1 << 20), (5000, 101), (len(samples), 1 << 20)):
            with self.subTest(count=count, chunk=chunk):
                offsets = sorted({0, count // 2, count - 1})
                sink = through(fobrx.burst_agc(RATE, aligned=True), samples[:count],
                               [tag(n, "mark", n) for n in offsets], chunk)
                self.assertEqual(len(sink.data()), count)
                gains = np.array(sink.data()) / samples[:count]
                self.assertLess(np.abs(np.angle(gains)).max(), 1e-3)
                self.assertGreater(np.abs(gains).min(), 0)
                self.assertEqual([each.offset for each in sink.tags()], offsets)

    def test_no_fixed_threshold_slices_the_spiked_example(self) -> None:
        for threshold_db in range(-70, 7):
            with self.subTest(threshold_db=threshold_db):
                copy = blocks.copy(gr.sizeof_gr_complex)
                self.assertFalse(stock_chain_decodes(copy, 10 ** (threshold_db / 20)))

    def test_nor_does_it_behind_agc2_as_it_comes(self) -> None:
        self.assertFalse(stock_chain_decodes(analog.agc2_cc(), 0.5))

    def test_behind_burst_agc_any_sensible_threshold_does(self) -> None:
        for threshold in (0.3, 0.5, 0.7):
            self.assertTrue(stock_chain_decodes(fobrx.burst_agc(RATE), threshold), threshold)

    def test_a_bad_rate_is_named(self) -> None:
        with self.assertRaisesRegex(ValueError, "samp_rate"):
            fobrx.burst_agc(0)


if __name__ == "__main__":
    unittest.main()
