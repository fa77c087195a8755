"""An RTL-SDR Blog V4, which librtlsdr knows only from 2.0."""

import unittest

from rig import LiveTest


class BlogV4(LiveTest):
    def setUp(self) -> None:
        super().setUp()
        self.presses = self.one_press()
        self.rig.set_fake(blog_v4=1)

    def test_it_is_tuned_to_the_frequency_that_was_asked_for(self) -> None:
        for freq_hz, ppm in ((433.92e6, 0), (868.3e6, 50), (40.68e6, 0)):
            run = self.rig.listen("-T", "1", "-f", f"{freq_hz:.0f}", "-p", str(ppm))
            self.assert_hears(run, self.presses)
            self.assertAlmostEqual(self.rig.last("freq"), freq_hz / (1 + ppm * 1e-6), delta=1e3)
            self.assertEqual((self.rig.last("upconverter_bypass"), self.rig.last("bias")), (1, 0))

    def test_what_an_old_library_cannot_do_is_refused(self) -> None:
        probe = self.rig.start(["rtl_sdr", "-n", "1000", "probe.cu8"])
        self.assertEqual(probe.status, 0, probe.stderr)
        if "Blog V4 Detected" in probe.stderr:
            raise unittest.SkipTest("this librtlsdr knows the V4")
        for options in (("-f", "315M"), ("--hop", "433.92M,315M"), ("-f", "27.145M")):
            self.assert_fails(self.rig.listen("-T", "1", *options), 2, "wrong antenna input", "2.0")
        for device in ("driver=rtlsdr", "driver=rtlsdr,serial=00000101"):
            self.assert_fails(self.rig.listen("-T", "1", "-d", device), 2, "Blog V4", "-d 0")

    def test_behind_rtl_tcp_it_gets_a_note(self) -> None:
        run = self.rig.listen("-T", "0.1", "-d", self.rig.rtl_tcp()[1])
        self.assertEqual((run.status, run.stderr.count("Blog V4")), (0, 1), run.stderr)
