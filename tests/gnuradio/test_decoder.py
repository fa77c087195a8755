"""fobrx.decoder in real flowgraphs."""

import math
import time
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import pmt
from gnuradio import blocks, fft, fobrx, gr, pdu

from flowgraphs import RATE, add_store, load, records_in, run_decoder, tag
from programs import (EXAMPLES, SPIKED_EXAMPLE, FolderCase, Record, bits_of, decode, expected,
                      generate)

CENTER = 433.92e6
SPIKED_BITS = bits_of(expected(SPIKED_EXAMPLE))


def as_in_a_pdu(value: Any) -> Any:
    """PMT has one value for both null and an empty dictionary, and a stream has no file."""
    if isinstance(value, dict):
        return {key: as_in_a_pdu(each) for key, each in value.items() if key != "file"} or None
    return [as_in_a_pdu(each) for each in value] if isinstance(value, list) else value


class Decoder(FolderCase):
    maxDiff = None

    def printed(self, path: Path, *options: object) -> list[Record]:
        """What the command line makes of the very samples that the block gets."""
        floats = self.folder / "floats.cf32"
        load(path).tofile(floats)
        return list(as_in_a_pdu(decode(floats, "-s", RATE, "-f", CENTER, *options)))

    def test_pdus_equal_the_json_records(self) -> None:
        for example in EXAMPLES:
            for chunk in (97, 1 << 20):
                with self.subTest(example.name, chunk=chunk):
                    records = run_decoder(fobrx.decoder(RATE, CENTER), load(example), chunk=chunk)
                    self.assertEqual(records, self.printed(example))
                    self.assertCountEqual(bits_of(records), bits_of(expected(example)))

    def test_overrides_and_setters_match_the_command_line(self) -> None:
        fsk, spike, two_fobs = EXAMPLES
        cases: list[tuple[Path, str, Any, str]] = [
            (fsk, "modulation", "ook", "--modulation ook"),
            (fsk, "coding", "diff-manchester", "--coding diff-manchester"),
            (fsk, "symbol_us", 125, "--symbol-us 125"),
            (fsk, "invert", True, "--invert"),
            (fsk, "each_frame", True, "--each-frame"),
            (two_fobs, "min_bits", 30, "--min-bits 30"),
            (spike, "no_agc", True, "--no-agc"),
        ]
        for example, name, value, options in cases:
            with self.subTest(name):
                printed = self.printed(example, *options.split())
                self.assertNotEqual(printed, self.printed(example))
                made = fobrx.decoder(RATE, CENTER, **{name: value})
                self.assertEqual(run_decoder(made, load(example)), printed)
                changed = fobrx.decoder(RATE, CENTER)
                getattr(changed, f"set_{name}")(value)
                self.assertEqual(run_decoder(changed, load(example)), printed)

    def test_min_confidence_matches_the_command_line(self) -> None:
        path = self.folder / "fading.cf32"
        generate(path, "seconds=4 noise_dbfs=-20 " + " ".join(
            f"press repeats=1 start_s={0.1 + i / 8} level_dbfs={-26 - i / 4}" for i in range(30)))
        counts = []
        for least in (0, 1):
            records = run_decoder(fobrx.decoder(RATE, CENTER, min_confidence=least), load(path))
            self.assertEqual(records, self.printed(path, "--min-confidence", least))
            counts.append(len(records))
        self.assertGreater(counts[0], counts[1])

    def test_a_users_make_names_the_record(self) -> None:
        path = self.folder / "own.cf32"
        generate(path, "press fob=ppm")
        make = self.folder / "own.yaml"
        make.write_text("{version: 1, name: own, coding: ppm, unit_us: 490, length: 36,\n"
                        " symbols: [[pulse 1, gap 2], [pulse 1, gap 4]]}")
        for source in (make, self.folder):
            records = run_decoder(fobrx.decoder(RATE, makes=str(source)), load(path))
            self.assertEqual([record["protocol"] for record in records], ["own"])
        make.write_text("version: 2")
        with self.assertRaisesRegex(ValueError, "own.yaml:1: version 2"):
            fobrx.decoder(RATE, makes=str(make))

    def test_report_interval_splits_a_held_button(self) -> None:
        path = self.folder / "held.cf32"
        generate(path, "seconds=3 press repeats=60")
        self.assertEqual(len(run_decoder(fobrx.decoder(RATE), load(path))), 1)
        parts = run_decoder(fobrx.decoder(RATE, report_interval=1), load(path))
        self.assertGreater(len(parts), 1)
        self.assertEqual(sum(part["repeats"] for part in parts), 60)

    def test_stock_pdu_blocks_take_its_output(self) -> None:
        flowgraph = gr.top_block()
        decoder = fobrx.decoder(RATE)
        split = pdu.pdu_split()
        store = blocks.message_debug()
        flowgraph.connect(blocks.vector_source_c(load(SPIKED_EXAMPLE)), decoder)
        flowgraph.msg_connect(decoder, "frames", split, "pdu")
        flowgraph.msg_connect(split, "vec", store, "store")
        flowgraph.run()
        self.assertEqual(store.num_messages(), 1)
        bits = pmt.u8vector_elements(store.get_message(0))
        self.assertEqual(["".join(map(str, bits))], SPIKED_BITS)

    def test_a_burst_at_the_very_end_of_a_file_always_arrives(self) -> None:
        path = self.folder / "abrupt.cf32"
        sent = generate(path, "seconds=0.0855 press fob=pwm repeats=1 start_s=0.05")
        for attempt in range(100):
            flowgraph = gr.top_block()
            decoder = fobrx.decoder(RATE)
            flowgraph.connect(blocks.file_source(gr.sizeof_gr_complex, str(path)), decoder)
            store = add_store(flowgraph, decoder)
            flowgraph.run()
            self.assertEqual(bits_of(records_in(store)), bits_of(sent), f"attempt {attempt}")

    def test_tiny_inputs_end(self) -> None:
        for count in range(4):
            self.assertEqual(run_decoder(fobrx.decoder(RATE), np.zeros(count, np.complex64)), [])

    def test_tags_change_rate_and_frequency_and_time_goes_on(self) -> None:
        slow, fast = self.folder / "slow.cf32", self.folder / "fast.cf32"
        sent = generate(slow, "seed=1 seconds=0.4 press offset_hz=20000")
        sent += generate(fast, "seed=2 seconds=0.4 rate=1e6 press offset_hz=-200000")
        switch = len(load(slow))
        tags = [tag(0, "rx_rate", RATE), tag(0, "rx_freq", pmt.from_uint64(315_000_000)),
                tag(switch, "rx_freq", CENTER), tag(switch, "rx_rate", 1_000_000)]
        decoder = fobrx.decoder(48e3)
        records = run_decoder(decoder, np.concatenate((load(slow), load(fast))), tags)
        self.assertEqual(bits_of(records), bits_of(sent))
        for record, time_s, freq_hz in zip(records, (0.1, 0.5), (315.02e6, 433.72e6)):
            self.assertAlmostEqual(record["time"], time_s, delta=0.001)
            self.assertAlmostEqual(record["freq_hz"], freq_hz, delta=2000)
        self.assertEqual((decoder.samp_rate(), decoder.center_freq()), (1e6, CENTER))

    def test_repeated_and_bad_tags_do_not_cut_a_burst(self) -> None:
        values = [("rx_rate", RATE), ("rx_freq", CENTER), ("rx_rate", 5.0), ("rx_rate", "fast"),
                  ("rx_freq", math.nan), ("rx_freq", (1, 2)), ("other", 1e6)]
        tags = [tag(14000 + 500 * i, key, value) for i, (key, value) in enumerate(values)]
        records = run_decoder(fobrx.decoder(RATE, CENTER), load(SPIKED_EXAMPLE), tags)
        self.assertEqual(records, self.printed(SPIKED_EXAMPLE))

    def test_a_setter_works_while_the_flowgraph_runs(self) -> None:
        path = self.folder / "looped.cf32"
        generate(path, "seconds=1 press offset_hz=0")
        flowgraph = gr.top_block()
        decoder = fobrx.decoder(RATE, CENTER)
        flowgraph.connect(blocks.file_source(gr.sizeof_gr_complex, str(path), True),
                          blocks.throttle(gr.sizeof_gr_complex, 20 * RATE), decoder)
        store = add_store(flowgraph, decoder)
        flowgraph.start()
        self.addCleanup(flowgraph.wait)
        self.addCleanup(flowgraph.stop)
        for center in (CENTER, 315e6, 868.3e6):
            decoder.set_center_freq(center)
            deadline = time.monotonic() + 120
            while not any(abs(each["freq_hz"] - center) < 2000 for each in records_in(store)):
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.01)

    def test_several_run_in_one_flowgraph_beside_stock_ffts(self) -> None:
        flowgraph = gr.top_block()
        stores = []
        for example in 2 * EXAMPLES:
            source = blocks.vector_source_c(load(example), tags=[tag(0, "rx_rate", RATE)])
            decoder = fobrx.decoder(1e6)
            flowgraph.connect(source, decoder)
            flowgraph.connect(source, blocks.stream_to_vector(gr.sizeof_gr_complex, 64),
                              fft.fft_vcc(64, True, []),
                              blocks.null_sink(64 * gr.sizeof_gr_complex))
            stores.append(add_store(flowgraph, decoder))
        flowgraph.run()
        for example, store in zip(2 * EXAMPLES, stores):
            self.assertCountEqual(bits_of(records_in(store)), bits_of(expected(example)))

    def test_a_bad_setting_is_named_and_changes_nothing(self) -> None:
        decoder = fobrx.decoder(RATE)
        bad = {"samp_rate": 10, "center_freq": math.inf, "modulation": "qam", "coding": "",
               "symbol_us": -1, "min_bits": -1, "min_confidence": 2, "report_interval": 0}
        for name, value in bad.items():
            with self.subTest(name):
                with self.assertRaisesRegex(ValueError, name):
                    fobrx.decoder(**{"samp_rate": RATE, name: value})
                with self.assertRaisesRegex(ValueError, name):
                    getattr(decoder, f"set_{name}")(value)
        self.assertEqual(bits_of(run_decoder(decoder, load(SPIKED_EXAMPLE))), SPIKED_BITS)


if __name__ == "__main__":
    unittest.main()
