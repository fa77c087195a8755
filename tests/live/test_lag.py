"""listen when it is behind. It is held at its first message until the backlog is there, and -T
ends the stream, so the lag at each sample is the same on any machine."""

import os
import re
import signal

from rig import LiveTest, Record, full_pipe, press

RATE = 250_000
STRONG_DBFS = -12
FAINT_DBFS = -50


class Lag(LiveTest):
    def setUp(self) -> None:
        super().setUp()
        self.rig.listen_options = []
        self.rig.set_fake(speed=20)

    def listen_late(self, seconds: int, *arguments: str,
                    interrupt: bool = False) -> tuple[list[Record], str]:
        with full_pipe() as (reading, writing):
            run = self.rig.listen("-s", str(RATE), "-T", str(seconds), *arguments, stderr=writing)
            run.wait_for(lambda: len(self.rig.logged("second")) > seconds, "the backlog")
            if interrupt:
                run.process.send_signal(signal.SIGINT)
            said = os.read(reading, 1 << 20)
            self.assertEqual(run.status, 0)
            os.write(writing, b"\n")  # the next read must not wait
            return run.records, (said + os.read(reading, 1 << 20)).decode().lstrip()

    def left_out(self, said: str) -> tuple[int, float]:
        """Bursts and seconds."""
        total = re.search(r"left out (\d+) unpromising bursts? and skipped (\S+) s in all", said)
        assert total, said
        return int(total[1]), float(total[2])

    def press_every_second(self) -> Record:
        return self.rig.generate(*press(0.7), seconds=1, rate=RATE)[0]

    def test_faint_bursts_go_first_and_only_while_it_is_behind(self) -> None:
        faint, strong = self.rig.generate(
            *press(0.1, level_dbfs=FAINT_DBFS, offset_hz=-60e3),
            *press(0.6, level_dbfs=STRONG_DBFS), seconds=1, rate=RATE)
        records, said = self.listen_late(5, "--max-lag", "0")
        self.assert_bits(records, [faint, strong] * 5)
        self.assertNotIn("warning", said)

        (self.rig.folder / "log").unlink()
        records, said = self.listen_late(5, "--max-lag", "5.2")
        self.assert_bits(records, [strong] * 3 + [faint, strong] * 2)
        bursts, skipped_s = self.left_out(said)
        self.assertGreaterEqual(bursts, 3)
        self.assertEqual(skipped_s, 0)

    def test_it_skips_to_the_present_and_records_all_the_same(self) -> None:
        sent = self.press_every_second()
        records, said = self.listen_late(6, "--max-lag", "5", "--record", "all")
        self.assert_bits(records, [sent])
        self.assertAlmostEqual(records[0]["time"], 5.7, delta=0.002)
        self.assertAlmostEqual(self.left_out(said)[1], 5.5, delta=0.06)
        self.assertIn("a lower -s", said)
        self.assertEqual((self.rig.folder / "all.sigmf-data").stat().st_size, 6 * RATE * 2)

    def test_events_skip_too(self) -> None:
        self.press_every_second()
        events, _ = self.listen_late(6, "--max-lag", "5", "--events")
        self.assertEqual([each["event_type"] for each in events], ["press", "release"])
        self.assertAlmostEqual(events[0]["time"], 5.7, delta=0.002)

    def test_hopping_goes_on_after_a_skip(self) -> None:
        sent = self.press_every_second()
        self.rig.set_fake(speed=2)
        with full_pipe() as (reading, writing):
            run = self.rig.listen("-s", str(RATE), "--hop", "315M,433.92M", "--dwell", "2",
                                  stderr=writing)
            run.wait_for(lambda: len(self.rig.logged("second")) > 3, "the backlog")
            os.read(reading, 1 << 20)
            run.wait_for(lambda: len({round(each["freq_hz"], -7) for each in run.records
                                      if each["bits"] == sent["bits"]}) == 2, "both bands")
            self.assertEqual(run.stop(), 0)
            self.assertGreater(self.left_out(os.read(reading, 1 << 20).decode())[1], 2)
        self.assertGreater(run.records[0]["time"], 3)

    def test_the_limit_is_on_by_default(self) -> None:
        self.press_every_second()
        self.assertAlmostEqual(self.left_out(self.listen_late(4)[1])[1], 3.8, delta=0.06)

    def test_ctrl_c_leaves_the_backlog_undecoded(self) -> None:
        self.press_every_second()
        records, said = self.listen_late(4, "--max-lag", "20", interrupt=True)
        self.assertEqual(records, [])
        self.assertEqual(self.left_out(said), (0, 4))

    def test_a_limit_within_one_block_of_the_radio_is_refused(self) -> None:
        self.assert_fails(self.rig.listen("--max-lag", "0.1"), 2, "--max-lag takes")
