"""Names given on the page: their effect, their file, and the configuration's precedence."""

import contextlib
import http.client
import json
import shutil
import signal
import threading
from pathlib import Path

from page import BELL, DOWN, UP, Page, PageTest, ev1527
from rig import Record

STRANGE = '<img src=x onerror=alert(1)> "é" #+/\u2028'


class Names(PageTest):
    def setUp(self) -> None:
        super().setUp()
        self.three_buttons()
        self.file = self.rig.folder / "state/fobrx/names.json"

    def on_recording(self) -> Page:
        page = self.view("-s", str(self.RATE), "capture.cu8")
        page.heard(BELL)
        return page

    def names_of(self, page: Page) -> dict[str, str | None]:
        """By each code that is listed."""
        return {code["code"]: "{remote}/{button}".format(**each) if each["remote"]
                else each["sensor"]
                for each in page.get("heard") for code in each["codes"]}

    def decoded_events(self, *arguments: str) -> list[Record]:
        run = self.rig.listen("-s", str(self.RATE), "-T", "3", "--events", *arguments)
        self.assertEqual(run.status, 0, run.stderr)
        return [each for each in run.records if each["event_type"] not in ("hold", "release")]

    def test_a_name_holds_at_once_and_after_a_kill(self) -> None:
        self.configure("# mine\n")
        page = self.serve("--events")
        first = page.heard(UP)
        self.assertEqual((first["remote"], first["button"], first["match"]),
                         (None, None, ev1527(UP)))
        self.assertAlmostEqual(first["freq_hz"], 433.95e6, delta=2e3)
        self.assertGreater(first["snr_db"], 20)
        self.assertRegex(first["utc"], r"^20\d\d-.*Z$")
        stream = self.stream(page)
        page.post("names", remote=STRANGE, button="up", match=first["match"])
        stream.next("names")
        event = stream.next("event", lambda each: each["remote"] and each["event_type"] == "press")
        self.assertEqual((event["remote"], event["button"]), (STRANGE, "up"))
        page.run.wait_for(lambda: event in page.run.records, "the same event in the output")
        self.assertGreater(page.heard(UP)["presses"], first["presses"])
        page.run.stop(signal.SIGKILL)
        self.assertEqual([each["remote"] for each in self.decoded_events()], [STRANGE, None, None])
        self.assertEqual((self.rig.folder / "config.yaml").read_text(), "# mine\n")
        self.assertEqual([path.stat().st_mode & 0o77 for path in (self.file, self.file.parent)],
                         [0, 0])
        self.assertIn("named on the page", self.checked())

    def checked(self) -> str:
        run = self.rig.fobrx("listen", "--check")
        self.assertEqual(run.status, 0, run.stderr)
        return run.stdout

    def test_a_kill_among_writes_loses_no_name_that_was_acknowledged(self) -> None:
        page = self.view()
        saved: list[str] = []

        def keep_naming() -> None:
            with contextlib.suppress(OSError, http.client.HTTPException):
                for number in range(900):
                    match = ev1527(f"{number:06x}")
                    page.post("names", remote=f"r{number}", button="b", match=match)
                    saved.append(f"r{number}")
        writer = threading.Thread(target=keep_naming)
        writer.start()
        page.run.wait_for(lambda: len(saved) > 12, "some names")
        page.run.stop(signal.SIGKILL)
        writer.join()
        self.assertLessEqual(set(saved), set(self.view().get("names")["page"]["remotes"]))

    def test_a_full_disk_changes_nothing_and_says_so(self) -> None:
        page = self.on_recording()
        page.post("names", remote="Gate", button="up", match=ev1527(UP))
        before = self.file.read_bytes()
        self.file.with_suffix(".json.new").symlink_to("/dev/full")
        self.assert_refused(page.try_post("names/rename", remote="Gate", to="Barrier"), 507,
                            "No space left")
        self.assertEqual((self.file.read_bytes(), list(self.file.parent.iterdir())),
                         (before, [self.file]))
        self.assertEqual(self.names_of(page)[UP], "Gate/up")
        page.post("names/rename", remote="Gate", to="Barrier")
        self.assertEqual(self.names_of(page)[UP], "Barrier/up")
        self.assert_stops(page)

    def test_renaming_forgetting_and_ignoring_show_without_a_press(self) -> None:
        page = self.on_recording()
        page.post("names", remote="Gate", button="move", match=ev1527(UP))
        page.post("names", remote="Gate", button="move", match=ev1527(DOWN))
        self.assertEqual((len(page.get("heard")), page.heard(UP)["presses"]), (2, 2))
        page.post("names/rename", remote="Gate", button="move", to="go")
        page.post("names", ignore={"protocol": "ev1527"})
        self.assertEqual(self.names_of(page), {UP: "Gate/go", DOWN: "Gate/go"})
        self.assertEqual([each["button"] for each in self.decoded_events()], ["go", "go"])
        page.post("names/forget", ignore={"protocol": "ev1527"})
        stored = page.post("names/forget", remote="Gate", button="go")["page"]
        self.assertEqual(stored, {"version": 1, "remotes": {}, "sensors": {}, "ignore": []})
        self.assertEqual(self.names_of(page), {UP: None, DOWN: None, BELL: None})
        self.assert_stops(page)

    def test_what_cannot_be_a_name_is_refused_with_its_cause(self) -> None:
        page = self.view()
        page.post("names", remote="Back door", button="b", match=ev1527(UP))
        before = self.file.read_bytes()
        good = {"remote": "Gate", "button": "b", "match": ev1527(DOWN)}
        changes: list[tuple[Record, str]] = [
            ({"match": {"protocol": "keeloq"}}, "a neighbour's too"),
            ({"match": {"protocol": "keeloq", "code": "0123456789abcdef"}}, "will miss presses"),
            ({"match": {"protocol": "none", "code": "1"}}, "no make is called"),
            ({"match": {"snr_db": "3"}}, "cannot tell a button"),
            ({"match": {"code": ["1"]}}, '"match"'), ({"match": None}, '"match"'),
            ({"remote": 7}, "as text"), ({"remote": ""}, "from 1 to 100 bytes"),
            ({"button": "é" * 51}, "from 1 to 100 bytes"), ({"remote": "a\nb"}, "control"),
            ({"remote": "Back_door"}, "share the topic"), ({"class": "lamp"}, "button or doorbell"),
            ({"sensor": "Shed", "definition": {"on": ev1527(DOWN)}}, "stay on for ever")]
        for change, phrase in changes:
            self.assert_refused(page.try_post("names", **(good | change)), 400, phrase)
        self.assert_refused(page.try_post("names/forget", remote="Gate"), 400, "no such name")
        self.assertEqual(self.file.read_bytes(), before)
        self.assert_stops(page)

    def test_the_configuration_wins(self) -> None:
        page = self.on_recording()
        page.post("names", remote="Page", button="up", match=ev1527(UP))
        page.post("names", remote="Page", button="down", match=ev1527(DOWN))
        page.post("names", sensor="Bell", definition={"on": ev1527(BELL), "off_after_s": 9})
        self.assert_stops(page)
        # Each fits by other keys than the page's, and by fewer.
        self.configure(f"remotes:\n  Mine:\n    a: {{code: {UP}}}\n    c: {{code: {BELL}}}\n"
                       f"sensors:\n  Shed: {{on: {{code: {DOWN}}}, off_after_s: 9}}\n")
        self.assertEqual([each.get("sensor") or each["remote"] for each in self.decoded_events()],
                         ["Mine", "Shed", "Mine"])
        page = self.on_recording()
        self.assertEqual(self.names_of(page), {UP: "Mine/a", DOWN: "Shed", BELL: "Mine/c"})
        self.assert_refused(page.try_post("names", remote="X", button="y", match=ev1527(UP)), 409,
                            "configuration")
        self.assert_refused(page.try_post("names", remote="Mine", button="a", match=ev1527("1")),
                            400, "line 3 of the configuration")
        self.assert_stops(page)

    def test_a_name_whose_make_is_gone_is_set_aside_and_kept(self) -> None:
        self.file.parent.mkdir(parents=True)
        stored = (Path(__file__).parent / "version1/names.json").read_text()
        self.file.write_text(stored.replace("keeloq", "gone"))
        page = self.view()
        self.assertIn("set aside: Gate, open: no make is called 'gone'", page.run.stderr)
        names = page.post("names", remote="New", button="b", match=ev1527("000001"))
        self.assertEqual((len(names["set_aside"]), "gone" in self.file.read_text()), (1, True))

    def test_version_1_opens_whole_from_each_state_folder(self) -> None:
        version1 = Path(__file__).parent / "version1/names.json"
        for folder in ("flag", "service"):
            (self.rig.folder / folder).mkdir()
            shutil.copy(version1, self.rig.folder / folder)
        by_flag = self.decoded_events("--state", "flag")
        self.assertEqual([(each.get("sensor") or each["remote"],
                           each.get("state", each["event_type"])) for each in by_flag],
                         [("Shed", "on"), ("Shed", "off"), ("Front door", "ring")])
        self.rig.environment["STATE_DIRECTORY"] = f"{self.rig.folder}/service:/elsewhere"
        self.assertRegex(self.checked(), "(?s)Front door: ring.*Gate: open.*Shed: door.*1 match")

    def test_a_damaged_or_newer_file_is_left_alone(self) -> None:
        self.file.parent.mkdir(parents=True)
        for text, phrase in (('{"version": 1,\n', "names.json:2"),
                             ('{"version": 2}', "newer fobrx"),
                             (json.dumps({"version": 1, "remotes": []}), '"remotes"')):
            self.file.write_text(text)
            self.assert_fails(self.rig.listen("--web", "0"), 2, phrase)
            self.assertEqual(self.file.read_text(), text)

    def test_a_listener_takes_up_what_another_page_has_named(self) -> None:
        listener = self.rig.listen("-s", str(self.RATE), "--events")
        listener.wait_for_records(1)
        self.view().post("names", remote="Gate", button="up", match=ev1527(UP))
        listener.wait_for(lambda: any(each["remote"] for each in listener.records), "the name")
        self.assertEqual(listener.stop(), 0)
