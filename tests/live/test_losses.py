"""Lost samples are counted and reported, and the times after them stay right."""

import os
import re
import signal
import time

from rig import RATE, LiveTest, Record, full_pipe


class Losses(LiveTest):
    def lost_s(self, said: str) -> float:
        total = re.search(r"warning: lost (\d+) samples \(\S+ s\) in all", said)
        assert total, said
        return int(total[1]) / RATE

    def assert_nothing_spliced(self, records: list[Record], sent: Record) -> None:
        """Where a gap falls is chance. It may leave a piece of one frame, up to its last pulse."""
        for record in records:
            if record["repeats"] > 1:
                self.assertEqual(record["bits"], sent["bits"])
            else:
                self.assertIn(record["bits"][:-1], sent["bits"])

    def test_capture_goes_on_while_the_decoder_is_stuck(self) -> None:
        sent = self.one_press()[0]
        self.rig.set_fake(speed=8)
        with full_pipe() as (reading, writing):
            run = self.rig.listen("--record", "all", stderr=writing)
            run.wait_for(lambda: len(self.rig.logged("second")) >= 12, "the ring to overflow")
            os.read(reading, 1 << 20)
            run.wait_for(
                lambda: any(each["time"] > 12 and each["repeats"] == 4 for each in run.records),
                "a press after the loss",
            )
            self.assertEqual(run.stop(), 0)
            said = os.read(reading, 1 << 20).decode()
        records = run.records
        self.assertGreater(self.lost_s(said), 2)
        self.assertIn("fell behind the radio", said)
        self.assert_nothing_spliced(records, sent)
        for record in records:
            if record["repeats"] == 4:
                self.assertAlmostEqual(record["time"] % 1, sent["start_s"], delta=0.002)

        replay = self.rig.fobrx("decode", "-F", "json", "all.sigmf-meta")
        self.assertEqual(replay.status, 0, replay.stderr)
        self.assertEqual(
            [(record["time"], record["bits"]) for record in replay.records[: len(records)]],
            [(record["time"], record["bits"]) for record in records],
        )

    def test_a_suspended_program_notices_what_the_dongle_dropped(self) -> None:
        sent = self.one_press()[0]
        self.rig.set_fake(speed=1, fault="overrun")
        started = time.monotonic()
        run = self.rig.listen()
        run.wait_for_records(1)
        run.process.send_signal(signal.SIGSTOP)
        time.sleep(3.5)  # longer than a stall
        run.process.send_signal(signal.SIGCONT)
        run.wait_for(lambda: run.records[-1]["time"] > 4, "a press after the pause")
        self.assertEqual(run.stop(), 0, run.stderr)
        self.assertTrue(2 < self.lost_s(run.stderr) < time.monotonic() - started, run.stderr)
        self.assert_nothing_spliced(run.records, sent)

    def test_an_overflow_in_a_soapy_driver_splices_no_frame(self) -> None:
        presses = self.two_presses()
        self.rig.set_fake(speed=1, fault="overflow", fault_at=0.41 * RATE)
        run = self.rig.listen("-d", "driver=fake")
        run.wait_for_records(2)
        self.assertEqual(run.stop(), 0)
        self.assert_bits(run.records[:2], presses)
        self.assertEqual(run.records[0]["repeats"], 2)
        # The driver dropped 0.25 s. The clock's estimate grows with the load on the machine.
        self.assertGreater(self.lost_s(run.stderr), 0.2)
        self.assertGreater(run.records[1]["time"], presses[1]["start_s"] - 0.05)
