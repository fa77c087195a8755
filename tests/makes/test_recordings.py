"""Real recordings, which are no part of the project, get the makes and fields of other decoders."""

import json
import sys
import unittest

from programs import SOURCE, Record, decode

CAPTURES = SOURCE.parent / "shared" / "captures"

# What rtl_433 prints for these recordings, in this project's words.
FIELDS: dict[str, Record] = {
    "cardin-s466-gate_250k.cu8": {"dip": "+-+-+-+-o", "button": 1},
    "honda-car-fob_250k.cu8": {"action": "unlock"},
    "honeywell-doorbell_250k.cu8": {"serial": "dcb35", "device": "doorbell", "battery_low": False},
    "proove-socket-remote_250k.cu8": {"serial": "24587f6", "action": "on", "group": False},
    "x10-remote_250k.cu8": {"house": "B", "button": 1, "action": "on"},
}


def readings(records: list[Record]) -> list[Record]:
    return [reading for record in records for reading in (record, *record.get("also", []))
            if reading["protocol"]]


def agrees(reading: Record, wanted: Record) -> bool:
    return bool(reading["protocol"] == wanted["protocol"]
                and int(reading["code"], 16) == int(wanted.get("code", reading["code"]), 16)
                and wanted.get("fields", {}).items() <= reading["fields"].items())


class Recordings(unittest.TestCase):
    def test_pulses_give_the_keys_that_a_flipper_zero_shows(self) -> None:
        for entry in json.loads((CAPTURES / "pulses.json").read_text()):
            records = decode(CAPTURES / entry["file"])
            for wanted in entry["named"]:
                with self.subTest(entry["file"], wanted=wanted):
                    self.assertTrue(any(agrees(each, wanted) for each in readings(records)))
                    self.assertNotIn("failed", [record.get("check") for record in records])

    def test_fields_that_the_recordings_own_notes_give(self) -> None:
        notes: dict[str, tuple[str, Record]] = {
            "corpus/honda-lock_250k.cu8": ("honda", {"action": "lock"}),
            "corpus/kangtai-x1c8032_250k.cu8":
                ("kangtai", {"serial": "0f0f", "button": 2, "action": "on"}),
            "corpus/kangtai-xeebefa_250k.cu8":
                ("kangtai", {"serial": "0f0f", "button": 4, "action": "off"}),
            "wild/aok-ac114-01-wirelesscontrol_stop.sub": ("a-ok", {"action": "stop"}),
            "wild/kab-tr-016_channel-c-2-off.sub": ("kab", {"action": "2-off"}),
            "wild/wen-3410-air-filter_time.sub": ("wen-3410", {"action": "timer"})}
        for name, (protocol, fields) in notes.items():
            with self.subTest(name):
                reading, = readings(decode(CAPTURES / name))
                self.assertTrue(agrees(reading, {"protocol": protocol, "fields": fields}), reading)

    def test_remotes_in_iq_are_named_and_sensors_are_not(self) -> None:
        for entry in json.loads((CAPTURES / "manifest.json").read_text()):
            if "protocol" not in entry:
                continue
            path = CAPTURES / entry["file"]
            with self.subTest(path.name):
                found = readings(decode(path, "--format", entry["format"], "-s", entry["rate"]))
                self.assertEqual({each["protocol"] for each in found}, {entry["protocol"]} - {None})
                for each in found:
                    self.assertLessEqual(FIELDS.get(path.name, {}).items(), each["fields"].items())


if __name__ == "__main__":
    if not CAPTURES.is_dir():
        print("skipped: the real recordings are absent")
        sys.exit(77)
    unittest.main()
