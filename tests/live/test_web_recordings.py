"""fobrx view, and dropped files: the page gives what decode, inspect and learn give."""

import json

from broker import fob
from page import BELL, DOWN, UP, Page, PageTest, accepted, timings
from rig import Record, press

NAME = "two_433.92M_250k.cu8"


class Recordings(PageTest):
    def output_of(self, command: str, *arguments: str) -> list[Record]:
        run = self.rig.fobrx(command, "-F", "json", *arguments)
        self.assertEqual(run.status, 0, run.stderr)
        return run.records

    def detail(self, page: Page, burst: Record, **settings: object) -> Record:
        return dict(page.get("burst", recording=burst["recording"], burst=burst["burst"],
                             **settings))

    def plot(self, page: Page, burst: Record, **query: object) -> Record:
        return dict(page.get("plot", recording=burst["recording"], burst=burst["burst"],
                             number=self.detail(page, burst)["burst"]["burst"], **query))

    def download(self, page: Page, burst: Record, ending: str) -> bytes:
        reply = accepted(page.try_get("download", recording=burst["recording"],
                                      burst=burst["burst"], **{"as": ending}))
        self.assertRegex(reply.headers["Content-Disposition"], rf'filename="[\w-]+\.{ending}"')
        (self.rig.folder / f"saved.{ending}").write_bytes(reply.body)
        return reply.body

    def test_each_of_two_fobs_on_the_air_together_is_picked_out(self) -> None:
        presses = self.rig.generate(
            *fob(1.0, UP, offset_hz=-70e3, spike="decay", spike_db=12, level_dbfs=-20),
            *press(1.02, fob="fsk-manchester", offset_hz=50e3, level_dbfs=-20),
            "other", "kind=noise-band", "start_s=2", seconds=3, rate=self.RATE, name=NAME)
        page = self.view(NAME)
        bursts = sorted(page.bursts(1), key=lambda each: float(each["time"]))
        self.assertEqual([each["decoded"] for each in bursts], [True, True, False])
        inspected = [each for each in self.output_of("inspect", NAME) if each["type"] == "burst"]
        for burst, sent, expected in zip(bursts, presses, inspected):
            shown = self.detail(page, burst)["burst"]
            self.assertEqual([each["bits"] for each in shown["records"]], [sent["bits"]])
            self.assertAlmostEqual(shown["time"], expected["time"], delta=1e-4)
            stages = self.plot(page, burst)["stages"]
            bits = [str(each["bit"]) for each in stages["symbols"] if each["number"] is not None]
            self.assertEqual("".join(bits)[:len(sent["bits"])], sent["bits"])
            self.assertEqual(stages["is_frequency"], sent["modulation"] == "fsk")
        self.assertEqual(self.detail(page, bursts[2])["burst"]["outcome"], "interference")
        self.assertIsNotNone(self.plot(page, bursts[2])["spectrogram"])

        stages = self.plot(page, bursts[0], columns=400)["stages"]
        self.assertEqual([each["field"] for each in stages["symbols"][:24]],
                         ["serial"] * 20 + ["button"] * 4)
        before, after = ([max(each or 0 if lane == "flattened" else each or -99 for each in half)
                          for half in (stages[lane][:400], stages[lane][400:])]
                         for lane in ("envelope", "flattened"))
        self.assertGreater(before[0] - before[1], 8)
        self.assertLess(after[0] / after[1], 1.5)

        forced = self.detail(page, bursts[0], coding="nrz")["burst"]["records"]
        self.assertEqual({each["coding"] for each in forced}, {"nrz"})
        self.assert_refused(page.try_get("burst", recording=1, burst=1, coding="morse"), 400,
                            "coding")
        self.assert_stops(page)

    def test_the_closest_zoom_gives_the_file_s_own_samples_however_far_in(self) -> None:
        """Three seconds of samples, spread over a day."""
        self.rig.generate(*fob(0.3, UP), seconds=1, rate=self.RATE)
        second = (self.rig.folder / "capture.cu8").read_bytes()
        (self.rig.folder / "long.sigmf-data").write_bytes(second * 3)
        starts = [0, 3600 * self.RATE, 86400 * self.RATE]
        (self.rig.folder / "long.sigmf-meta").write_text(json.dumps({
            "global": {"core:datatype": "cu8", "core:sample_rate": self.RATE},
            "captures": [{"core:sample_start": index * self.RATE, "core:global_index": start}
                         for index, start in enumerate(starts)]}))
        page = self.view("long.sigmf-meta", "long.sigmf-data")
        bursts = page.bursts(1)
        self.assertEqual([round(each["time"], 2) for each in bursts], [0.3, 3600.3, 86400.3])
        for burst, start in zip(bursts, starts):
            from_s = (start + 80_000.5) / self.RATE
            samples = self.plot(page, burst, **{"from": from_s, "to": from_s + 1e-4})["samples"]
            self.assertEqual(bytes(round(each * 127.5 + 127.5) for each in samples["values"][:50]),
                             second[160_000:160_050])
        close = page.get("overview", recording=1, **{"from": 3600.2, "to": 3600.6})["spectrogram"]
        whole = page.get("overview", recording=1)["spectrogram"]
        self.assertAlmostEqual(close["from_s"], 3600.2, delta=1e-3)
        self.assertGreaterEqual(whole["to_s"], 86401)
        self.assertEqual(page.get("bursts", recording=1, **{"from": 9, "skip": 1})["bursts"],
                         bursts[2:])
        absurd: list[Record] = [{"from": 2, "to": 1}, {"from": -1}, {"from": 1e300, "to": 1e301},
                                {"from": "nan", "columns": 1e15}, {"from": 0.3, "to": 0.3 + 1e-16},
                                {"from": -1e308, "to": 1e308}, {"from": 0.3, "to": 1e308}]
        for query in absurd:
            self.assertIn(page.try_get("plot", recording=1, burst=1, number=1, **query).status,
                          (200, 400))
            self.assertEqual(page.try_get("overview", recording=1, **query).status, 200)
        self.assert_stops(page)

    def test_downloads_decode_and_can_be_dropped_again(self) -> None:
        presses = self.three_buttons()
        page = self.view("-s", "250k", "-f", "433.92M", "capture.cu8")
        burst = page.bursts(1)[1]
        files = {f"é.{ending}": self.download(page, burst, ending)
                 for ending in ("sigmf-meta", "sigmf-data")}
        self.download(page, burst, "ook")
        for saved in ("saved.sigmf-meta", "saved.ook"):
            self.assert_bits(self.output_of("decode", saved), presses[1:2])
        self.assertEqual([each["core:label"] for each in json.loads(files["é.sigmf-meta"])[
            "annotations"]], [f"ev1527 {DOWN}"])
        dropped = accepted(page.try_drop(files)).json
        self.assertEqual((dropped["title"], dropped["center_hz"]), ("é.sigmf-data", 433_920_000))
        self.assertEqual(page.bursts(2)[0]["caption"], f"ev1527 {DOWN}")
        self.assertEqual(page.heard(DOWN)["presses"], 1)  # a dropped file fires nothing
        raw = {"nameless.cu8": files["é.sigmf-data"]}
        self.assertEqual([accepted(page.try_drop(raw, query)).json["rate_assumed"]
                          for query in ("", "rate=250k")], [True, False])
        self.assert_refused(page.try_drop(raw, "rate=fast"), 400, "sample rate")
        self.assert_refused(page.try_drop({"a.png": b"\x89PNG" + bytes(99)}), 422,
                            "a.png: it is a PNG")
        self.assert_refused(page.try_drop({"a.cu8": bytes(99), "b.cu8": bytes(99)}), 400,
                            "one recording")
        self.assert_stops(page)

    def test_pasted_timings_and_the_oldest_drop_making_room(self) -> None:
        page = self.view()
        text = f"{timings(UP)}350 -2000000 {timings(BELL)}".encode()
        accepted(page.try_drop({"pasted.timings": text}))
        burst = page.bursts(1)[-1]
        self.assertEqual([each["code"] for each in self.detail(page, burst)["burst"]["records"]],
                         [BELL])
        plot = self.plot(page, burst)
        self.assertEqual((plot["spectrogram"], plot["stages"]["envelope"]), (None, None))
        self.assertAlmostEqual(plot["stages"]["symbols"][0]["from_s"], burst["time"], delta=1e-5)
        self.assert_refused(page.try_get("download", recording=1, burst=1, **{"as": "sigmf-data"}),
                            409, "timings")
        for _ in range(24):
            accepted(page.try_drop({"pasted.timings": timings(UP).encode()}))
        self.assertEqual([each["recording"] for each in page.get("recordings")], [*range(2, 26)])
        self.assertEqual(len(list((self.rig.folder / "tmp").iterdir())), 24)
        self.assert_refused(page.try_get("bursts", recording=1), 404, "no longer")
        self.assert_stops(page)

    def test_presses_are_compared_and_the_drafted_make_names_them(self) -> None:
        codes = {"up": "101100111000101001010010110001", "down": "101100111000101001010010110100"}
        words = [word for index, bits in enumerate([*codes.values()] * 2)
                 for word in press(0.2 + index, fob="ppm", bits=bits)]
        self.rig.generate(*words, seconds=4, rate=self.RATE, name=NAME)
        page = self.view(NAME)
        chosen = [{"recording": 1, "burst": each["burst"], "label": label}
                  for each, label in zip(page.bursts(1), [*codes] * 2)]
        comparison, = page.post("compare", bursts=chosen)
        self.assertEqual([each["bits"] for each in comparison["messages"]], [*codes.values()] * 2)
        self.assertEqual(comparison["marks"][:24], "=" * 24)
        learnt = page.post("learn", name="fan", bursts=chosen)
        (self.rig.folder / "fan.yaml").write_text(learnt["make"])
        self.assertEqual([each["fields"]["action"] for each in self.output_of(
            "decode", "--makes", "fan.yaml", NAME)], [*codes] * 2)
        self.assert_refused(page.try_post("learn", name="../fan", bursts=chosen), 400, "a-z")
        self.assert_refused(page.try_post("learn", name="fan", bursts=chosen * 17), 400, "1 to 64")
        chosen[1]["label"] = ""
        self.assert_refused(page.try_post("learn", name="fan", bursts=chosen), 400, "press 2 needs")
        self.assert_stops(page)

        page = self.view("--makes", "fan.yaml", NAME)
        record, = self.detail(page, page.bursts(1)[0])["burst"]["records"]
        self.assertEqual(record["protocol"], "fan")

    def test_a_file_that_cannot_be_shown_is_named(self) -> None:
        self.assert_fails(self.rig.fobrx("view", "--web", "0", "absent.cu8"), 1, "absent.cu8")
        self.assert_fails(self.rig.fobrx("view", "--web", "0", "-"), 1, "must be a file")
        self.rig.generate(*fob(0.3, UP), seconds=1, rate=self.RATE, name=NAME)
        page = self.view("absent.cu8", NAME)
        burst, = page.bursts(1)
        (self.rig.folder / NAME).unlink()
        self.assert_refused(page.try_get("burst", recording=1, burst=burst["burst"]), 404,
                            "cannot open")
        self.assertEqual(page.run.stop(), 1)
