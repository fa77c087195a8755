"""Named sensors and doorbells, through fobrx decode --events on timings."""

import csv
import io
import subprocess
import unittest
from pathlib import Path

from frames import Runs, dsc, honeywell, interlogix, magellan, pwm, write_presses
from programs import BUILD, FolderCase, Record, json_lines

OPEN, TAMPER, REED_OPEN, BATTERY_LOW, HEARTBEAT = 0x80, 0x40, 0x20, 0x08, 0x04
DOOR = "Back door: {class: door, match: {protocol: honeywell-5800, serial: 6b88e}}"
SHED = """Shed: {class: door, on: {code: 1a2b0a}, off: {code: 1a2b0e}, tamper: {code: 1a2b07},
    battery_low: {code: 1a2b06}, heartbeat: {code: 1a2b09}}"""

MISTAKES = {
    "- Door": "sensors needs names",
    "Door: open": "the sensor 'Door' needs its keys",
    "Door: {class: dor, on: {code: 1}, off: {code: 2}}": "class takes one of",
    "Door: {protocol: dsc, serial: 1}": "a sensor has no 'protocol'",
    "Door: {class: door}": "the sensor 'Door' needs match or on",
    "Door: {on: {code: 1}}": "the sensor 'Door' would stay on for ever",
    "Door: {on: 1a2b0a}": "on needs a match",
    "Door: {on: {code: 1a}, off: {code: 1A}}": "this match already has another meaning",
    "Door: {on: {code: 1}, off_after_s: 30s}": "off_after_s takes seconds",
    "Door: {match: {serial: 1}}": "match needs a protocol",
    "Door: {match: {protocol: ev1527, serial: 1}}": "ev1527 sends no flag 'open'",
    "{a b: {match: {protocol: dsc}}, a_b: {match: {protocol: dsc}}}": "this sensor would share",
}


def contact(*events: int) -> list[Runs]:
    return [honeywell(8, 0x6b88e, event, 0x8005) * 2 for event in events]


def codes(*values: int) -> list[Runs]:
    return [pwm(f"{value:024b}", 350, 31) * 4 for value in values]


def states(events: list[Record]) -> list[tuple[object, ...]]:
    return [(each["state"], each["tamper"], each["battery_low"]) for each in events]


class SensorCase(FolderCase):
    def attempt(self, config: str, presses: list[Runs],
                *options: str) -> subprocess.CompletedProcess[str]:
        (self.folder / "config.yaml").write_text(config + "\n")
        path: Path = write_presses(self.folder / "heard.sub", presses)
        return subprocess.run([BUILD / "fobrx", "decode", "--events", "--config", "config.yaml",
                               *options, path.name],
                              cwd=self.folder, capture_output=True, text=True)

    def events(self, config: str, presses: list[Runs]) -> list[Record]:
        result = self.attempt(config, presses, "-q", "-F", "json")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return json_lines(result.stdout)


class Sensors(SensorCase):
    def test_a_make_s_fields_give_the_state_and_a_heartbeat_is_no_change(self) -> None:
        sent = contact(OPEN, OPEN | TAMPER, 0, HEARTBEAT, HEARTBEAT | OPEN, OPEN | BATTERY_LOW)
        events = self.events(f"sensors:\n  {DOOR}", sent)
        self.assertEqual({(each["event_type"], each["sensor"]) for each in events},
                         {("state", "Back door")})
        self.assertEqual(states(events), [("on", False, False), ("on", True, False),
                                          ("off", False, False), ("on", False, False),
                                          ("on", False, True)])

    def test_fixed_codes_give_the_state_and_a_low_battery_outlasts_the_next_opening(self) -> None:
        sent = codes(0x1a2b07, 0x1a2b0a, 0x1a2b07, 0x1a2b0e, 0x1a2b09, 0x1a2b06, 0x1a2b0a)
        self.assertEqual(states(self.events(f"sensors:\n  {SHED}", sent)),
                         [(None, True, None), ("on", False, False), ("on", True, False),
                          ("off", False, False), ("off", False, True), ("on", False, True)])

    def test_motion_goes_off_that_long_after_the_last_and_not_with_the_recording(self) -> None:
        config = "sensors:\n  Hall: {class: motion, on: {code: 3c5a12}, off_after_s: 2}"
        motion, = codes(0x3c5a12)
        events = self.events(config, [motion, motion, [-3_000_000], motion])
        self.assertEqual(states(events), [(state, None, None) for state in ("on", "off", "on")])
        self.assertAlmostEqual(events[1]["time"], 0.3 + 2 * 0.179 + 0.9 + 2, delta=0.03)

    def test_silence_makes_it_unavailable_until_the_next_heartbeat(self) -> None:
        closed, beat = contact(0, HEARTBEAT)
        events = self.events(f"sensors:\n  {DOOR[:-1]}, unavailable_after_s: 2}}",
                             [closed, beat, beat, [-3_000_000], beat])
        self.assertEqual([(each["state"], each["available"]) for each in events],
                         [("off", True), ("off", False), ("off", True)])

    def test_what_is_offered_can_be_pasted_and_remotes_stay_buttons(self) -> None:
        for sent in (contact(OPEN, 0), contact(REED_OPEN, 0),
                     [dsc(0x24bdc8, 0x81), dsc(0x24bdc8, 0x83)],
                     [interlogix(0xa12345, 0x0400), interlogix(0xa12345, 0)],
                     [magellan(0x75ec, 0x11), magellan(0x75ec, 0x10)]):
            line = self.attempt("", sent).stdout.splitlines()[0]
            offer = line.split("under sensors: ")[1]
            events = self.events(f"sensors:\n  D: {offer}", sent)
            self.assertEqual([each["state"] for each in events], ["on", "off"], line)
            match = offer[offer.index("{protocol"):offer.index("}") + 1]
            self.assertEqual([(each["event_type"], each["button"], "as_sensor" in each)
                              for each in self.events(f"remotes: {{D: {{b: {match}}}}}", sent)],
                             [("press", "b", False), ("release", "b", False)] * 2)

    def test_a_magnet_on_another_loop_is_pointed_out_once(self) -> None:
        result = self.attempt(f"sensors:\n  {DOOR}", contact(0, REED_OPEN, 0, REED_OPEN))
        self.assertEqual(result.stderr.count("give it 'field: reed_open'"), 1)

    def test_a_failed_check_changes_no_state_and_is_told_of(self) -> None:
        (self.folder / "mine.yaml").write_text(
            "version: 1\nname: ev1527\ncoding: pwm\nunit_us: 350\nlength: 24\nstop: zero\n"
            "pause: 11..72\n"
            "symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]\nkeep_failed: true\n"
            "checks: [{type: parity, over: 0-22, at: 23}]\n"
            "fields: {serial: 0-19, open: {bits: 20, as: flag}}\n")
        config = "makes: mine.yaml\nsensors: {D: {match: {protocol: ev1527, serial: 1a2b0}}}"
        result = self.attempt(config, codes(0x1a2b01, 0x1a2b09), "-F", "json")
        self.assertEqual([each["state"] for each in json_lines(result.stdout)], ["off"])
        self.assertRegex(result.stderr, r"heard D \(.*\), but it fires nothing: its check failed")

    def test_text_and_csv_keep_a_name_as_text(self) -> None:
        config = "sensors:\n  " + DOOR.replace("Back door", "'=A, b'")
        sent = contact(OPEN | TAMPER)
        self.assertIn("state    =A, b: on, tamper", self.attempt(config, sent).stdout)
        row, = csv.DictReader(io.StringIO(self.attempt(config, sent, "-F", "csv").stdout))
        self.assertEqual((row["sensor"], row["state"], row["tamper"]), ("'=A, b", "on", "true"))

    def test_a_doorbell_rings_and_class_may_still_name_a_button(self) -> None:
        config = "remotes:\n  A: {class: doorbell, b: {code: 91568f}}\n  C: {class: {code: 3c5a12}}"
        self.assertEqual([(each["event_type"], each["button"])
                          for each in self.events(config, codes(0x91568f, 0x3c5a12))],
                         [("ring", "b"), ("release", "b"),
                          ("press", "class"), ("release", "class")])

    def test_a_mistake_gets_its_line_and_its_cause(self) -> None:
        for text, message in MISTAKES.items():
            result = self.attempt(f"sensors:\n  {text}", [])
            self.assertEqual(result.returncode, 2, text)
            self.assertRegex(result.stderr, f"config.yaml:[12]: {message}")


if __name__ == "__main__":
    unittest.main()
