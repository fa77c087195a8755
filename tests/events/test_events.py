"""fobrx decode --events, on generated recordings."""

import csv
import io
import json
import subprocess
import unittest
from pathlib import Path

from programs import BUILD, FolderCase, Record, decode, generate, json_lines, run

FOBS = ("pwm", "pwm-preamble", "ppm", "manchester", "fsk-manchester", "fsk-nrz")
CODE = f"{0x91568f:024b}"


def kinds(events: list[Record]) -> str:
    return " ".join(each["event_type"] for each in events)


class Events(FolderCase):
    def record(self, settings: str) -> tuple[Path, list[Record]]:
        path = self.folder / "presses_433.92M_250k.cu8"
        return path, generate(path, "format=cu8 " + settings)

    def test_a_hold_of_any_fob_is_one_press_with_its_length(self) -> None:
        for fob in FOBS:
            with self.subTest(fob):
                path, (sent,) = self.record(f"seconds=2.5 press fob={fob} repeats=20")
                length_s = sent["end_s"] - sent["start_s"]
                events = decode(path, "--events")
                self.assertEqual(kinds(events), "press hold release" if length_s > 1.05
                                 else "press release")
                self.assertAlmostEqual(events[0]["time"], sent["start_s"], delta=0.03)
                self.assertAlmostEqual(events[-1]["held_s"], length_s, delta=0.05)

    def test_taps_half_a_second_apart_are_two_and_lost_frames_are_not(self) -> None:
        starts = (0.1, 0.6, 1.5, 1.82)
        path, _ = self.record("seconds=2.3" + "".join(f" press bits={CODE} start_s={at}"
                                                      for at in starts))
        for options in ((), ("--each-frame",), ("--report-interval", 0.2)):
            events = decode(path, "--events", *options)
            self.assertEqual(kinds(events), "press release press release press release")
            self.assertAlmostEqual(events[-1]["held_s"], 0.49, delta=0.02)

    def test_a_code_after_a_silence_is_a_new_button_if_it_repeats(self) -> None:
        config = self.folder / "first.yaml"
        config.write_text("remotes: {A: {b: {code: 91568f}}}")
        for start_s, repeats, codes in ((0.47, 4, ["91568f", "915684"]), (0.47, 1, ["91568f"]),
                                        (0.28, 4, ["91568f"])):
            path, _ = self.record(f"seconds=1 press bits={CODE} start_s=0.1 press "
                                  f"bits={0x915684:024b} start_s={start_s} repeats={repeats}")
            self.assertEqual(len(decode(path)), 2)
            for options in ((), ("--each-frame",), ("--config", config)):
                events = decode(path, "--events", *options)
                self.assertEqual([each["match"]["code"] for each in events
                                  if each["event_type"] == "press"], codes, options)
                self.assertEqual(len(events), 2 * len(codes))

    def test_a_weak_press_is_heard_once(self) -> None:
        path, _ = self.record(f"seconds=2 noise_dbfs=-20 press bits={CODE} level_dbfs=-29 "
                              "repeats=30")
        self.assertEqual(kinds(decode(path, "--events")), "press hold release")

    def test_what_is_printed_can_be_pasted(self) -> None:
        path, _ = self.record("seconds=2 press start_s=0.1 press fob=ppm start_s=1")
        lines = run(BUILD / "fobrx", "decode", "--events", path).splitlines()
        printed = lines[0][lines[0].index("{"):lines[0].index("}") + 1]
        as_json = json.dumps(decode(path, "--events")[-1]["match"])
        config = self.folder / "pasted.yaml"
        config.write_text(f"remotes:\n  '=Hall, \"east\"':\n    a: {printed}\n    b: {as_json}\n")
        table = run(BUILD / "fobrx", "decode", "--events", "--config", config, "-F", "csv", path)
        rows = list(csv.DictReader(io.StringIO(table)))
        self.assertEqual([row["button"] for row in rows], list("aabb"))
        self.assertEqual({row["remote"] for row in rows}, {"'=Hall, \"east\""})
        self.assertEqual(rows[-1]["match"], as_json)

    def test_protocol_and_log_apply_to_events(self) -> None:
        path, _ = self.record("seconds=2 press start_s=0.1 press fob=ppm start_s=1")
        log = self.folder / "events.jsonl"
        events = decode(path, "--events", "--protocol", "unknown", "--log", log)
        self.assertEqual([set(each["match"]) for each in events], [{"hex"}] * 2)
        run(BUILD / "fobrx", "decode", "--log", log, "-F", "csv", path)
        self.assertEqual(json_lines(log.read_text()), events + decode(path))
        with self.assertRaisesRegex(RuntimeError, "--log names one of the recordings"):
            decode(path, "--log", path)

    def test_a_named_button_that_fires_nothing_is_told_of_once_with_the_reason(self) -> None:
        path, _ = self.record(f"seconds=1 press bits={CODE} repeats=12")
        config = self.folder / "named.yaml"
        config.write_text("remotes: {Gate: {bell: {code: 91568f}}}")
        for option, value in (("--min-snr", "90"), ("--protocol", "keeloq"), ("--min-snr", "0")):
            said = subprocess.run([BUILD / "fobrx", "decode", "--events", "--each-frame", path,
                                   "--config", config, option, value],
                                  capture_output=True, text=True, check=True).stderr
            self.assertEqual([line.split("fires nothing: ")[1] for line in said.splitlines()
                              if "heard Gate: bell" in line],
                             [] if value == "0" else [f"{option} leaves it out"])

    def test_report_interval_sets_the_length_of_the_parts(self) -> None:
        path, _ = self.record("seconds=3 press repeats=60")
        self.assertEqual(len(decode(path)), 1)
        parts = decode(path, "--report-interval", 0.5)
        self.assertLess(max(each["duration"] for each in parts), 0.5)
        self.assertEqual(sum(each["repeats"] for each in parts), 60)


if __name__ == "__main__":
    unittest.main()
