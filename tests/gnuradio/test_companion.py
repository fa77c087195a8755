"""The files for GNU Radio Companion, and the route through a FIFO with no block of ours."""

import os
import subprocess
import sys
import unittest

from gnuradio import blocks, gr

from programs import (BUILD, SOURCE, SPIKED_EXAMPLE, FolderCase, bits_of, expected, generate,
                      json_lines, run)

FLOWGRAPHS = sorted((SOURCE / "src" / "gnuradio" / "examples").glob("*.grc"))
SPIKED_BITS = bits_of(expected(SPIKED_EXAMPLE))


class Companion(FolderCase):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        run("grcc", "--output", cls.folder, *FLOWGRAPHS)

    def test_the_examples_compile(self) -> None:
        self.assertEqual(len(FLOWGRAPHS), 6)
        for flowgraph in FLOWGRAPHS:
            script = (self.folder / f"{flowgraph.stem}.py").read_text()
            compile(script, flowgraph.name, "exec")
            self.assertIn("from gnuradio import fobrx", script)

    def test_the_file_example_prints_the_frame(self) -> None:
        printed = run(sys.executable, self.folder / "file_to_frames.py", "--path", SPIKED_EXAMPLE)
        self.assertIn(f"(bits . {SPIKED_BITS[0]})", printed)

    def test_the_file_example_needs_no_arguments_in_any_folder(self) -> None:
        printed = run(sys.executable, "file_to_frames.py", cwd=self.folder)
        self.assertIn(f"(bits . {SPIKED_BITS[0]})", printed)

    def test_the_flatten_example_writes_what_the_program_does(self) -> None:
        run(sys.executable, "flatten_file.py", cwd=self.folder)
        run(BUILD / "fobrx", "flatten", SPIKED_EXAMPLE, self.folder / "program.cfile")
        self.assertEqual((self.folder / "flat.cfile").read_bytes(),
                         (self.folder / "program.cfile").read_bytes())

    def show(self, example: str, arguments: str, until: str, result: str = "") -> str:
        """Runs an example that has a window until a condition holds, and prints `result`."""
        return run(sys.executable, "-c", f"""if True:
            import time
            from PyQt5 import Qt
            from gnuradio import blocks
            from {example} import {example}
            application = Qt.QApplication([])
            flowgraph = {example}({arguments})
            kept = blocks.vector_sink_f()
            if hasattr(flowgraph, "demodulator"):
                flowgraph.connect(flowgraph.demodulator, kept)
            flowgraph.start()
            deadline = time.monotonic() + 120
            while not ({until}):
                assert time.monotonic() < deadline
                application.processEvents()
                time.sleep(0.01)
            flowgraph.stop()
            flowgraph.wait()
            print({result})""", cwd=self.folder, QT_QPA_PLATFORM="offscreen")

    def test_a_signal_at_any_offset_and_rate_reaches_the_time_sink_with_its_clock(self) -> None:
        path = self.folder / "own.cfile"
        generate(path, "rate=400000 seconds=0.6 press fob=fsk-nrz offset_hz=-130000")
        printed = self.show(
            "demodulate", f"path={str(path)!r}, samp_rate=400e3",
            "min(flowgraph.time_sink.nitems_read(1), kept.nitems_read(0)) > 8000",
            "max(kept.data()), sum(str(tag.key) == 'frame' for tag in kept.tags())")
        peak, frames = printed.split()[-2:]
        self.assertAlmostEqual(float(peak), 1, delta=0.25)
        self.assertGreater(int(frames), 0)

    def test_correlate_access_code_finds_the_examples_serial_number(self) -> None:
        printed = self.show("access_code", "", "flowgraph.printer.nitems_read(0) > 24")
        self.assertRegex(printed, r"Offset: 20 .*Key: match")

    def test_the_agc_example_runs_and_passes_samples(self) -> None:
        self.show("agc_before_after", f"path={str(SPIKED_EXAMPLE)!r}",
                  "flowgraph.time_sink.nitems_read(1) > 0")

    def test_a_file_sink_into_a_fifo_feeds_the_program(self) -> None:
        fifo = self.folder / "iq.cfile"
        os.mkfifo(fifo)
        with subprocess.Popen([str(BUILD / "fobrx"), "decode", "-s", "250k", "-F", "json", fifo],
                              stdout=subprocess.PIPE, text=True) as program:
            flowgraph = gr.top_block()
            sink = blocks.file_sink(gr.sizeof_gr_complex, str(fifo))
            sink.set_unbuffered(True)
            flowgraph.connect(blocks.file_source(gr.sizeof_gr_complex, str(SPIKED_EXAMPLE)), sink)
            flowgraph.run()
            sink.close()
            sink.do_update()
            printed, _ = program.communicate(timeout=120)
        self.assertEqual(bits_of(json_lines(printed)), SPIKED_BITS)


if __name__ == "__main__":
    unittest.main()
