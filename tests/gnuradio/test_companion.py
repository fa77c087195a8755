"""The files for GNU Radio Companion, and the route through a FIFO with no block of ours."""

import os
import subprocess
import sys
import unittest

from gnuradio import blocks, gr

from programs import (BUILD, SOURCE, SPIKED_EXAMPLE, FolderCase, bits_of, expected, json_lines,
                      run)

FLOWGRAPHS = sorted((SOURCE / "src" / "gnuradio" / "examples").glob("*.grc"))
SPIKED_BITS = bits_of(expected(SPIKED_EXAMPLE))


class Companion(FolderCase):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        run("grcc", "--output", cls.folder, *FLOWGRAPHS)

    def test_the_examples_compile(self) -> None:
        self.assertEqual(len(FLOWGRAPHS), 5)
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

    def test_the_demodulated_signal_reaches_its_time_sink_at_level_1(self) -> None:
        peak = run(sys.executable, "-c", """if True:
            import time
            from PyQt5 import Qt
            from gnuradio import blocks
            from demodulate import demodulate
            application = Qt.QApplication([])
            flowgraph = demodulate()
            levels = blocks.vector_sink_f()
            flowgraph.connect(flowgraph.level, levels)
            flowgraph.start()
            deadline = time.monotonic() + 120
            while (min(flowgraph.time_sink.nitems_read(1), levels.nitems_read(0)) < 8000
                   and time.monotonic() < deadline):
                application.processEvents()
            flowgraph.stop()
            flowgraph.wait()
            print(max(levels.data()))""", cwd=self.folder, QT_QPA_PLATFORM="offscreen")
        self.assertAlmostEqual(float(peak.split()[-1]), 1, delta=0.25)

    def test_the_agc_example_runs_and_passes_samples(self) -> None:
        run(sys.executable, "-c", """if True:
            import sys, time
            from PyQt5 import Qt
            from agc_before_after import agc_before_after
            application = Qt.QApplication([])
            flowgraph = agc_before_after(path=sys.argv[1])
            flowgraph.start()
            deadline = time.monotonic() + 120
            while flowgraph.time_sink.nitems_read(1) == 0 and time.monotonic() < deadline:
                application.processEvents()
            count = flowgraph.time_sink.nitems_read(1)
            flowgraph.stop()
            flowgraph.wait()
            sys.exit(count == 0)""", SPIKED_EXAMPLE, cwd=self.folder, QT_QPA_PLATFORM="offscreen")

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
