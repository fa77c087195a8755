"""Files that GNU Radio's own file meta sink writes."""

import random
import sys
import unittest
from typing import Any

import numpy as np

from recordings import (BITS, CENTRE, OFFSET, RATE, SECONDS, START_S, RecordingCase, iq, magnitude,
                        press)

try:
    import pmt
    from gnuradio import blocks, gr
except ImportError:
    print("skipped: this Python has no GNU Radio")
    sys.exit(77)

COUNT = round(RATE * SECONDS)
SEGMENT = 7001  # so that headers fall within frames


def tag(offset: int, key: str, value: Any) -> Any:
    return gr.tag_utils.python_to_tag((offset, pmt.intern(key), value, pmt.PMT_F))


def time_tag(offset: int, seconds: float) -> Any:
    whole, fraction = divmod(seconds, 1)
    return tag(offset, "rx_time",
               pmt.make_tuple(pmt.from_uint64(1720258127 + int(whole)), pmt.from_double(fraction)))


def tuned(offset: int = 0, centre: float = CENTRE) -> Any:
    return tag(offset, "rx_freq", pmt.from_double(centre))


class MetaSink(RecordingCase):
    def record(self, name: str, source: Any, item_bytes: int, item_type: Any, is_complex: bool,
               detached: bool = False, segment: int = SEGMENT) -> str:
        extras = pmt.to_pmt({"note": ["fob", 2.5, 3j], "taps": np.zeros(3, np.float32)})
        sink = blocks.file_meta_sink(item_bytes, str(self.folder / name), RATE, 1, item_type,
                                     is_complex, segment, extras, detached)
        graph = gr.top_block()
        graph.connect(source, sink)
        graph.run()
        sink.close()
        return name

    def record_iq(self, name: str, tags: list[Any], presses: int = 1, detached: bool = False,
                  segment: int = SEGMENT) -> str:
        samples = np.tile(press(), presses).view(np.complex128).tolist()
        return self.record(name, blocks.vector_source_c(samples, False, 1, tags), 8,
                           blocks.GR_FILE_FLOAT, True, detached, segment)

    def test_inline(self) -> None:
        name = self.record_iq("fob_315M_1000k.cfile", [time_tag(0, 0.25), tuned()])
        outcome = self.decode(name)
        self.assert_is_the_press(outcome)
        self.assertIn("GNU Radio cf32 (from the header), 200 kS/s", outcome.messages)
        self.assert_is_the_press(self.decode("-", piped=(self.folder / name).read_bytes()))

    def test_detached_with_either_file_or_both_named(self) -> None:
        self.record_iq("fob.dat", [tuned()], detached=True)
        for names in (["fob.dat"], ["fob.dat.hdr"], ["fob.dat", "fob.dat.hdr"]):
            self.assert_is_the_press(self.decode(*names))

    def test_pairs_of_shorts_are_iq_whether_or_not_marked_complex(self) -> None:
        for is_complex in (True, False):
            source = blocks.vector_source_s(np.frombuffer(iq("i2"), np.int16).tolist(), False, 2)
            name = self.record("shorts", source, 4, blocks.GR_FILE_SHORT, is_complex)
            self.assert_is_the_press(self.decode(name), None)

    def test_single_shorts_are_levels(self) -> None:
        source = blocks.vector_source_s((magnitude() * 30000).astype(int).tolist())
        name = self.record("levels", source, 2, blocks.GR_FILE_SHORT, False)
        self.assert_is_the_press(self.decode(name), None)

    def test_tags_do_not_cut_the_recording(self) -> None:
        offsets = [*random.Random(1).sample(range(COUNT), 30), 20_000, 20_001, 20_001 + SEGMENT]
        notes = [tag(offset, f"note{offset % 3}", pmt.from_long(offset)) for offset in offsets]
        true_time = time_tag(30_000, 0.25 + 30_000 / RATE)
        for tags in (notes[-1:], notes, [time_tag(0, 0.25), *notes, true_time]):
            for detached in (False, True):
                name = self.record_iq(f"tagged{detached}", [tuned(), *tags], detached=detached)
                self.assert_is_the_press(self.decode(name))

    def test_complex_to_mag(self) -> None:
        source = blocks.vector_source_f(magnitude().tolist())
        name = self.record("levels", source, 4, blocks.GR_FILE_FLOAT, False)
        self.assert_is_the_press(self.decode(name), None)

    def test_an_overflow_and_a_retune_keep_time_and_frequency(self) -> None:
        tags = [time_tag(0, 0), tuned(), tag(20_000, "note", pmt.PMT_T),
                time_tag(COUNT, 10.5), tuned(COUNT, 315e6)]
        for detached in (False, True):
            records = self.decode(self.record_iq(f"two{detached}", tags, 2, detached)).records
            self.assertEqual([each["bits"] for each in records], [BITS, BITS])
            self.assertAlmostEqual(records[0]["freq_hz"], CENTRE + OFFSET, delta=2000)
            self.assertAlmostEqual(records[1]["freq_hz"], 315e6 + OFFSET, delta=2000)
            self.assertAlmostEqual(records[1]["time"], 10.5 + START_S, delta=0.001)

    def test_a_flowgraph_that_was_killed_leaves_the_size_at_zero(self) -> None:
        for detached, header_name in ((False, "killed"), (True, "killed.hdr")):
            self.record_iq("killed", [], detached=detached, segment=1_000_000)
            closed = (self.folder / header_name).read_bytes()
            size = b"bytes\x0b" + (8 * COUNT).to_bytes(8, "big")
            self.assertIn(size, closed)
            self.write(header_name, closed.replace(size, b"bytes\x0b" + bytes(8)))
            self.assert_is_the_press(self.decode("killed"), None)

    def test_damage_is_named_and_what_came_before_is_kept(self) -> None:
        whole = (self.folder / self.record_iq("whole", [])).read_bytes()
        last = whole.rindex(b"\x09\x07\x02\x00\x04strt")
        self.assert_is_the_press(self.decode(self.write("cut", whole[:last + 50])), None, "cut off")
        outcome = self.decode(self.write("damaged", whole[:last] + b"\xee" * 200))
        self.assertEqual((outcome.status, outcome.records[0]["bits"]), (1, BITS))
        self.assertIn(f"header at byte {last} is damaged", outcome.messages)
        huge = whole[:10] + (2 << 20).to_bytes(8, "big") + whole[18:]
        self.assert_refused(self.decode(self.write("huge", huge)), "limit of 1 MiB")


if __name__ == "__main__":
    unittest.main()
