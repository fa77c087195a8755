"""--hop on each kind of radio. Each band has its own fob, so a stale sample would show."""

import json
import time
from datetime import datetime

from broker import fob
from rig import RATE, LiveTest, Record

CODES = {315: "315aa1", 433: "433bb2", 868: "868cc4"}
LAP_S = 1.0  # at 0.7 s one press runs into the next, and the radio stays for 30 s
HOP = ("--hop", "315M,433.92M,868.3M")


class Hopping(LiveTest):
    def check_radio(self, device: str, retune_s: float, rate: int, speed: int) -> list[Record]:
        sent: dict[int, Record] = {}
        for band, code in CODES.items():
            sent[band] = self.rig.generate(*fob(0.1, code, repeats=3), seconds=LAP_S,
                                           rate=rate, name=f"capture-{band}.cu8")[0]
        self.rig.generate(seconds=0.1, rate=rate)
        self.rig.set_fake(speed=speed, retune_s=retune_s)
        device = self.rig.rtl_tcp()[1] if device == "rtl_tcp" else device
        run = self.rig.listen("-d", device, "-s", str(rate), *HOP, "--dwell", "1.15",
                              "--save", "bursts")

        def whole() -> list[Record]:
            return [each for each in run.records if each["repeats"] == 3]

        run.wait_for(lambda: len({each["code"] for each in whole()}) == 3, "every band")
        self.assertEqual(run.stop(), 0, run.stderr)
        first = whole()[0]
        for record in filter(lambda each: each["code"], run.records):
            self.assertEqual(record["code"], CODES[int(record["freq_hz"] / 1e6)])
        for record in whole():
            laps = (record["time"] - first["time"]) / LAP_S
            self.assertAlmostEqual(laps, round(laps), delta=0.0014)
        saved = [json.loads(path.read_text()) for path in self.rig.folder.glob("bursts/*-meta")]
        self.assertEqual({int(each["captures"][0]["core:frequency"] / 1e6) for each in saved},
                         set(CODES))
        return run.records

    def test_librtlsdr(self) -> None:
        self.check_radio("0", retune_s=0.01, rate=250_000, speed=3)

    def test_soapy(self) -> None:
        self.check_radio("driver=fake", retune_s=0.04, rate=250_000, speed=3)

    def test_rtl_tcp(self) -> None:
        began = time.time()
        for record in self.check_radio("rtl_tcp", retune_s=0.03, rate=RATE, speed=1):
            # Had the hops or the other bands' visits not counted, it would be earlier.
            utc = datetime.strptime(record["utc"], "%Y-%m-%dT%H:%M:%S.%f%z").timestamp()
            self.assertTrue(began + record["time"] - 0.1 < utc < time.time(), record)

    def test_it_stays_for_a_held_button_and_then_moves_on(self) -> None:
        held = self.rig.generate(*fob(0.1, repeats=35), seconds=4, rate=250_000,
                                 name="capture-315.cu8")[0]
        self.rig.generate(seconds=0.1, rate=250_000)
        self.rig.set_fake(speed=4)
        run = self.rig.listen("-s", "250k", *HOP, "--dwell", "0.2", "--events")
        run.wait_for_records(3)
        tunes = len(self.rig.logged("freq"))
        run.wait_for(lambda: len(self.rig.logged("freq")) > tunes, "a hop")
        self.assertEqual(run.stop(), 0)
        self.assertEqual([each["event_type"] for each in run.records[:3]],
                         ["press", "hold", "release"])
        length_s = held["end_s"] - held["start_s"]
        self.assertAlmostEqual(run.records[2]["held_s"], length_s, delta=0.02)

    def test_a_radio_that_gives_half_a_second_at_a_time_loses_nothing(self) -> None:
        """The hop falls due in the first block, and a button puts it off until mid-block."""
        held = self.rig.generate(*fob(0.35, repeats=55), seconds=6, rate=250_000,
                                 name="capture-315.cu8")[0]
        self.rig.generate(seconds=0.1, rate=250_000)
        self.rig.set_fake(block=131072)
        for device in ("driver=fake", self.rig.rtl_tcp()[1]):
            with self.subTest(device):
                run = self.rig.listen("-d", device, "-s", "250k", *HOP, "--dwell", "0.2",
                                      "--events")
                run.wait_for_records(3)
                tunes = len(self.rig.logged("freq"))
                run.wait_for(lambda: any(float(freq_hz) > 800e6 for freq_hz
                                         in self.rig.logged("freq")[tunes:]), "the third band")
                self.assertEqual(run.stop(), 0)
                self.assertAlmostEqual(run.records[2]["held_s"], held["end_s"] - held["start_s"],
                                       delta=0.02)
                self.assertNotIn("lost", run.stderr)

    def test_what_cannot_work_is_refused_at_the_start(self) -> None:
        self.one_press()
        for device in ("0", "driver=fake", self.rig.rtl_tcp()[1]):
            run = self.rig.listen("-d", device, "--hop", "433.92M,2400M")
            self.assert_fails(run, 2, "cannot tune to 2400 MHz")
        self.assert_fails(self.rig.listen("--hop", "315M,,868M"), 2, "--hop takes")
        self.assert_fails(self.rig.listen(*HOP, "-f", "315M"), 2, "not both")
        self.assert_fails(self.rig.listen(*HOP, "--record", "all"), 2, "use --save")
