"""The live side of the page: its stream, its recent bursts, tuning, and a radio that goes away."""

import base64
import json
import socket

from broker import fob
from page import BELL, DOWN, UP, Page, PageTest, accepted
from rig import Record


class Radio(PageTest):
    def newest(self, page: Page, caption: str) -> Record:
        def found() -> list[Record]:
            return [each for each in page.get("bursts")["bursts"] if caption in each["caption"]]
        page.run.wait_for(found, f"a burst of {caption}")
        return found()[-1]

    def bits_of(self, page: Page, burst: Record) -> list[str]:
        records = page.get("burst", burst=burst["burst"])["burst"]["records"]
        return [each["bits"] for each in records]

    def test_the_stream_tells_what_the_output_does(self) -> None:
        presses = self.three_buttons()
        page = self.serve()
        stream = self.stream(page)
        stream.next("burst", lambda each: BELL in each["caption"])
        record = stream.next("record", lambda each: each["code"] == UP)
        burst = stream.next("burst")
        page.run.wait_for(lambda: record in page.run.records, "the same record in the output")
        self.assertEqual((burst["caption"], burst["decoded"]), (f"ev1527 {UP}", True))
        self.assertAlmostEqual(burst["time"], record["time"], delta=0.005)
        row = next(data for name, data in stream.seen
                   if name == "spectrum" and data["time"] > record["time"])
        shades = base64.b64decode(row["shades"])
        peak_hz = (shades.index(max(shades)) / len(shades) - 0.5) * row["rate_hz"]
        self.assertAlmostEqual(peak_hz, presses[0]["offset_hz"], delta=self.RATE / len(shades))
        self.assertLess(sorted(shades)[len(shades) // 4], 24)  # the noise is near the floor
        status = stream.next("status")
        self.assertEqual((status["connected"], status["center_hz"], status["gain_db"]),
                         (True, 433_920_000, None))
        self.assertAlmostEqual(status["noise_dbfs"], -40, delta=2)
        self.assert_stops(page)
        last = [line for line in stream.response.read().decode().split("\n\n")
                if line.startswith("event: record")]
        told = [data for name, data in stream.seen if name == "record"]
        told += [json.loads(line.partition("data: ")[2]) for line in last]
        self.assertEqual(told, page.run.records[-len(told):])

    def test_a_burst_from_before_anyone_watched_opens_and_downloads(self) -> None:
        presses = self.three_buttons()
        page = self.serve("-d", "file:capture.cu8,loop")
        burst = self.newest(page, UP)
        self.newest(page, DOWN)  # by now the margin after it has come
        self.assertEqual(self.bits_of(page, burst), [presses[0]["bits"]])
        for ending in ("sigmf-data", "sigmf-meta"):
            reply = accepted(page.try_get("download", burst=burst["burst"], **{"as": ending}))
            (self.rig.folder / f"saved.{ending}").write_bytes(reply.body)
        first = 2 * round(page.get("burst", burst=burst["burst"])["from_s"] % 3 * self.RATE)
        saved = (self.rig.folder / "saved.sigmf-data").read_bytes()
        self.assertEqual(saved, (self.rig.folder / "capture.cu8").read_bytes()[first:][:len(saved)])
        self.assertAlmostEqual(len(saved) / 2 / self.RATE, burst["duration"] + 0.3, delta=0.01)
        meta = json.loads((self.rig.folder / "saved.sigmf-meta").read_text())
        self.assertLess(meta["captures"][0]["core:datetime"], burst["utc"])
        self.assert_refused(page.try_post("radio", freq_hz=315e6), 409, "a recording has")
        self.assert_stops(page)

    def test_interference_pushes_no_press_out_and_old_samples_go(self) -> None:
        noise = ["other", "kind=noise-band", "seconds=0.08", "level_dbfs=-15"]
        self.rig.generate(*noise, "start_s=0.2", *noise, "start_s=0.6", seconds=0.8, rate=self.RATE,
                          name="capture-315.cu8")
        presses = self.rig.generate(*fob(0.3, UP), seconds=1, rate=self.RATE)
        self.rig.set_fake(speed=24)
        page = self.serve()
        page.heard(UP)
        page.post("radio", freq_hz=315e6)
        press = self.newest(page, UP)
        early = self.newest(page, "noise")
        page.run.wait_for(lambda: page.try_get("burst", burst=early["burst"] + 1).status == 404
                          and self.newest(page, "")["burst"] > early["burst"] + 110, "a full list")
        self.assertEqual(len(page.get("bursts")["bursts"]), 100)
        self.assert_refused(page.try_get("burst", burst=early["burst"]), 404, "no longer kept")
        self.assertEqual(self.bits_of(page, press), [presses[0]["bits"]])
        self.assert_stops(page)

    def test_tuning_and_a_refusal(self) -> None:
        self.rig.generate(*fob(0.3, BELL), seconds=1, rate=self.RATE, name="capture-315.cu8")
        self.rig.generate(*fob(0.3, UP), seconds=1, rate=self.RATE)
        page = self.serve("--record", "all", "--bias-tee")
        page.heard(UP)
        self.assertEqual(page.post("radio", freq_hz=315e6, gain_db=20),
                         {"center_hz": 315_000_000, "gain_db": 19.7})
        self.assertAlmostEqual(page.heard(BELL)["freq_hz"], 315.03e6, delta=2e3)
        self.assertEqual((self.rig.last("manual_gain"), self.rig.last("bias")), (1, 1))
        self.assert_refused(page.try_post("radio", freq_hz=5e9), 409, "MHz")
        self.assert_refused(page.try_post("radio", freq_hz=433.92), 400, "frequency")
        self.assert_refused(page.try_post("radio", gain_db="loud"), 400, "gain")
        presses = page.heard(BELL)["presses"]
        page.heard(BELL, lambda each: each["presses"] > presses)
        radio = page.get("status")["radio"]
        self.assertEqual((radio["center_hz"], radio["gain_db"], radio["unheard_s"]),
                         (315_000_000, 19.7, 0))
        self.assertEqual(page.post("radio", gain_db=None)["gain_db"], None)
        self.assert_stops(page)
        self.assertNotRegex(page.run.stderr, "lost|reconnected")
        for each in page.run.records:
            self.assertEqual(each["code"], BELL if each["freq_hz"] < 400e6 else UP)
        captures = json.loads((self.rig.folder / "all.sigmf-meta").read_text())["captures"]
        self.assertEqual([captures[0]["core:frequency"], captures[-1]["core:frequency"]],
                         [433.92e6, 315e6])

    def test_other_radios_tune_too_and_a_frequency_ends_hopping(self) -> None:
        self.three_buttons()
        for device in ("driver=fake", self.rig.rtl_tcp()[1]):
            page = self.serve("-d", device, "--hop", "433.92M,868.3M", "--dwell", "0.2")
            stream = self.stream(page)
            page.post("radio", gain_db=30)
            stream.next("spectrum", lambda each: each["center_hz"] > 800e6)
            self.assert_refused(page.try_post("radio", freq_hz=9e9), 409, "Hz")
            page.post("radio", freq_hz=433.9e6)
            stream.next("status", lambda each: (each["bands"], each["center_hz"]) == (1, 433.9e6))
            burst = stream.next("burst", lambda each: each["decoded"])
            self.assertEqual(burst["center_hz"], 433.9e6)
            self.assertIn(f"{int(self.bits_of(page, burst)[0], 2):x}", burst["caption"])
            self.assert_stops(page)

    def test_an_unplugged_radio_is_told_of_and_comes_back(self) -> None:
        self.three_buttons()
        self.rig.set_fake(fault="unplug", fault_at=0.8 * self.RATE)
        page = self.serve()
        stream = self.stream(page)
        status = stream.next("status", lambda each: each["fault"])
        self.assertFalse(status["connected"])
        self.assertRegex(status["fault"], "unplugged|no RTL-SDR")
        self.assert_refused(page.try_post("radio", gain_db=9), 409, "not connected")
        (self.rig.folder / "unplugged").unlink()
        self.assertEqual(stream.next("status", lambda each: each["connected"])["fault"], "")
        stream.next("record")
        self.assert_stops(page)
        (self.rig.folder / "unplugged").touch()
        self.assert_fails(self.rig.listen("--web", "0"), 1, "no RTL-SDR")

    def test_a_frozen_viewer_holds_up_nobody(self) -> None:
        self.three_buttons()
        self.rig.set_fake(speed=12)
        page = self.serve()
        with socket.socket() as frozen:
            frozen.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            frozen.connect((page.host, page.port))
            frozen.sendall(b"GET /api/stream HTTP/1.1\r\nHost: localhost\r\n\r\n")
            stream = self.stream(page)
            times_s = [stream.next("record")["time"] for _ in range(24)]
            self.assertEqual({round(after - before) for before, after in zip(times_s, times_s[1:])},
                             {1})
            self.assertNotIn("lost", [name for name, _ in stream.seen])
            self.assert_stops(page)
