"""The fake dongle, through listen's --pulses and --tee, to the real rtl_433."""

import os
import re
import shlex
import sys
from pathlib import Path

from rig import LiveTest, Run

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests"))

from sensors import READING, RTL_433, distinct, thermometer  # noqa: E402

SLOW_RATE = 250_000


class Sharing(LiveTest):
    def sensor_on_air(self, rate: int = SLOW_RATE) -> None:
        self.rig.generate(*thermometer(start_s=0.1, repeats=4, level_dbfs=-6), seconds=0.8,
                          rate=rate)

    def fifos(self) -> list[str]:
        os.mkfifo(self.rig.folder / "pulses")
        return ["-s", str(SLOW_RATE), "--pulses", "pulses", "--tee", "samples"]

    def readers(self) -> list[Run]:
        return [self.rig.start([*RTL_433, "-r", name]) for name in ("ook:pulses", "cu8:samples")]

    def test_the_pipes_in_the_manual(self) -> None:
        self.sensor_on_air(1_024_000)
        page = (ROOT / "docs/listen.md").read_text()
        commands = [["bash", "-o", "pipefail", "-c", line]
                    for line in re.findall(r"^    (fobrx .* \| rtl_433 .*)", page, re.MULTILINE)]
        commands += map(shlex.split, re.findall(r"^ExecStart=(.+)", page, re.MULTILINE))
        self.assertEqual(len(commands), 3)
        (self.rig.folder / "config.yaml").write_text("duration: 0.8\nmax-lag: 0\nlog: heard")
        self.rig.environment |= {"FOBRX_CONFIG": "config.yaml", "HOME": str(self.rig.folder),
                                 "PATH": f"{os.environ['FOBRX_BUILD']}:{os.environ['PATH']}"}
        for run in [self.rig.start(command) for command in commands]:
            self.assertEqual(run.status, 0, run.stderr)
            self.assertEqual(distinct(run.records), [READING])
        self.assertEqual((self.rig.folder / "heard").read_text().count("\n"), 3)

    def test_readers_may_come_late_and_restart(self) -> None:
        self.sensor_on_air()
        self.rig.set_fake(speed=8)
        run = self.rig.listen(*self.fifos())
        for absences in (2, 4):
            run.wait_for(lambda: run.stderr.count("has no reader") == absences, "the warnings")
            for reader in self.readers():
                reader.wait_for_records(1)
                reader.process.kill()
                self.assertEqual(distinct(reader.records), [READING])
        self.assertEqual(run.stop(), 0, run.stderr)
        self.assertRegex(run.stderr, r"(?s)--tee missed \d+ samples.*--pulses missed \d+ transm")

    def test_the_samples_are_unchanged(self) -> None:
        self.sensor_on_air()
        with open(self.rig.folder / "copy", "wb") as copy:
            run = self.rig.listen("-s", str(SLOW_RATE), "-T", "0.8", "--tee", "-", stdout=copy)
        self.assertEqual(run.status, 0, run.stderr)
        self.assertEqual((self.rig.folder / "copy").read_bytes(),
                         (self.rig.folder / "capture.cu8").read_bytes())

    def test_a_reader_that_is_stuck_costs_the_radio_nothing_and_its_loss_is_counted(self) -> None:
        self.sensor_on_air()
        self.rig.set_fake(speed=16)
        os.mkfifo(self.rig.folder / "samples")
        with open(os.open(self.rig.folder / "samples", os.O_RDONLY | os.O_NONBLOCK), "rb") as stuck:
            run = self.rig.listen("-s", str(SLOW_RATE), "-T", "4", "--tee", "samples")
            self.assertEqual((run.status, len(run.records)), (0, 5), run.stderr)
            waiting = len(stuck.read()) // 2
        [missed] = re.findall(r"missed (\d+) samples", run.stderr)
        self.assertLessEqual(int(missed), 4 * SLOW_RATE)
        self.assertGreaterEqual(int(missed) + waiting, 4 * SLOW_RATE)
        self.assertNotIn("lost", run.stderr)

    def test_nothing_is_overwritten(self) -> None:
        self.sensor_on_air()
        for options, phrase in ((("--tee", "capture.cu8"), "no FIFO"),
                                (("--pulses", "capture.cu8"), "not a pulse file"),
                                (("--pulses", "-", "--tee", "-"), "--pulses writes there")):
            self.assert_fails(self.rig.listen(*options), 2, phrase)
        self.assert_fails(self.rig.listen("--pulses", "no/folder"), 1, "cannot write to no/folder")
        run = self.rig.listen("-s", str(SLOW_RATE), "-T", "0.8", "--pulses", "kept.ook")
        self.assertEqual((run.status, len(run.records)), (0, 1))
        self.assert_fails(self.rig.listen("-d", "9", "--pulses", "kept.ook"), 1)
        self.assertRegex((self.rig.folder / "kept.ook").read_text(),
                         r"^;pulse data\n(.*\n){2};received 2.*Z\n;ook 148 pulses\n")

    def test_a_recording_stays_out_of_the_configured_pipes(self) -> None:
        self.sensor_on_air()
        os.mkfifo(self.rig.folder / "pulses")
        (self.rig.folder / "live.yaml").write_text("pulses: pulses\ntee: '-'")
        run = self.rig.fobrx("decode", "-F", "json", "--config", "live.yaml", "capture.cu8")
        self.assertEqual((run.status, len(run.records)), (0, 1), run.stderr)
