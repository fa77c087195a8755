"""Hunting an unknown fob with listen: the finder, the table, --hop common and -d file:."""

import contextlib
import os
import pty
import re
import time

from broker import fob
from rig import LiveTest

SLOW_RATE = 250_000
RECORDING = "air_315M_250k.cu8"


def other(kind: str, start_s: float, seconds: float, offset_hz: float) -> list[str]:
    return ["other", f"kind={kind}", f"start_s={start_s}", f"seconds={seconds}",
            f"offset_hz={offset_hz}"]


class Finding(LiveTest):
    def on_a_terminal(self, *arguments: str) -> str:
        """What listen says on standard error."""
        terminal, device = pty.openpty()
        run = self.rig.listen(*arguments, stderr=device)
        os.close(device)
        shown = b""
        with contextlib.suppress(OSError), open(terminal, "rb", buffering=0) as screen:
            while more := screen.read(4096):
                shown += more
        self.assertEqual(run.status, 0, shown)
        return shown.decode()

    def test_a_terminal_is_told_of_each_lost_burst_and_of_lasting_interference_once(self) -> None:
        self.rig.generate(*fob(0.1), *other("four-tones", 0.6, 0.1, -60e3),
                          *other("four-tones", 1.4, 0.1, -60e3), *other("voice", 1.8, 4, 70e3),
                          seconds=6, rate=SLOW_RATE)
        self.rig.set_fake(speed=12)
        options = ("-s", str(SLOW_RATE), "-T", "6")
        quiet = self.rig.listen(*options)
        lines = re.findall(r"burst from (\d\.\d).*: (433\.\d\d).* dBFS.* ms: (.*)",
                           self.on_a_terminal(*options))
        self.assertEqual([round(float(line[0])) for line in lines], [0, 1, 2], lines)
        self.assertEqual([line[1][:5] for line in lines], ["433.8", "433.8", "433.9"])
        self.assertEqual(["told of once" in line[2] for line in lines], [False, False, True])
        self.assertEqual((quiet.status, "burst from" in quiet.stderr), (0, False))

    def test_it_ends_with_each_transmitter_and_the_strongest_first(self) -> None:
        self.rig.generate(*fob(0.1, "3c5a11", level_dbfs=-30, offset_hz=-50e3),
                          *fob(0.7, "915681"), *fob(1.3, "915682"), seconds=1.8, rate=SLOW_RATE)
        (self.rig.folder / "names.yaml").write_text("remotes: {Shed: {open: {code: 3c5a11}}}")
        run = self.rig.listen("-s", str(SLOW_RATE), "-T", "1.8", "--config", "names.yaml", "-v")
        self.assertEqual(run.status, 0)
        self.assertEqual(run.stderr.count("ms: decoded"), 3)
        self.assertRegex(run.stderr, r"transmitter\n"
                         r".* 433\.950 MHz +-12 dBFS +\d+ dB +2  ev1527  serial 91568\n"
                         r".* 433\.870 MHz +-30 dBFS +\d+ dB +1  ev1527  Shed, serial 3c5a1\n")

    def test_hop_common_leaves_out_what_the_tuner_cannot_reach(self) -> None:
        self.rig.generate(seconds=0.1, rate=SLOW_RATE)
        self.rig.set_fake(blog_v4=1, speed=8)
        run = self.rig.listen("-s", str(SLOW_RATE), "--hop", "common", "--dwell", "0.2")
        run.wait_for(lambda: "listening with" in run.stderr, "the bands")
        before = len(self.rig.logged("freq"))
        bands = {round(float(each)) for each in re.findall(r"(?:at|then) (\S+) MHz", run.stderr)}

        def visited() -> set[int]:
            return {round(float(each) / 1e6) for each in self.rig.logged("freq")[before:]}
        run.wait_for(lambda: visited() >= bands, "a round")
        self.assertEqual(run.stop(), 0, run.stderr)
        self.assertEqual(visited(), bands)
        self.assertLessEqual({434, 868, 390}, bands)
        self.assertEqual(315 in bands, "cannot tune there: 315 MHz" not in run.stderr)


class Playback(LiveTest):
    def setUp(self) -> None:
        super().setUp()
        self.presses = self.rig.generate(*fob(0.1), seconds=0.4, rate=SLOW_RATE, name=RECORDING)

    def test_a_recording_takes_its_own_time_and_may_loop(self) -> None:
        began_s = time.monotonic()
        once = self.rig.listen("-d", f"file:{RECORDING}", "--reconnect")
        twice = self.rig.listen("-d", f"file:{RECORDING},loop", "-T", "0.8", "-f", "433.92M")
        self.assert_hears(once, self.presses)
        self.assert_hears(twice, self.presses * 2)
        self.assertGreater(time.monotonic() - began_s, 0.79)
        self.assertEqual([round(each["time"], 2) for each in twice.records], [0.1, 0.5])
        self.assertEqual([round(run.records[0]["freq_hz"] / 1e6) for run in (once, twice)],
                         [315, 434])

    def test_a_radio_that_hops_hears_it_in_its_own_band_only(self) -> None:
        run = self.rig.listen("-d", f"file:{RECORDING},loop", "--hop", "common")
        run.wait_for_records(1)
        self.assertEqual(run.stop(), 0)
        self.assertGreater(run.records[0]["time"], 0.5)
        self.assertAlmostEqual(run.records[0]["freq_hz"], 315.03e6, delta=2e3)

    def test_it_stays_away_from_the_configured_broker_and_log(self) -> None:
        (self.rig.folder / "live.yaml").write_text("mqtt: mqtt://127.0.0.1:1\nlog: heard")
        run = self.rig.listen("-d", f"file:{RECORDING}", "--config", "live.yaml")
        self.assert_hears(run, self.presses)
        self.assertIn("only --mqtt publishes a recording", run.stderr)
        self.assertNotIn("127.0.0.1", run.stderr)
        self.assertFalse((self.rig.folder / "heard").exists())

    def test_what_cannot_be_played_is_refused(self) -> None:
        (self.rig.folder / "timings.txt").write_text("350 -1050 " * 20)
        for device, status, phrase in (("file:absent.cu8", 1, "No such file"),
                                       ("file:,loop", 2, "takes the path"),
                                       ("file:timings.txt", 2, "use fobrx decode")):
            self.assert_fails(self.rig.listen("-d", device, "--reconnect"), status, phrase)
        self.assert_fails(self.rig.listen("-d", f"file:{RECORDING}", "--hop", "433.92M,868M"), 2,
                          "recorded at 315 MHz")
