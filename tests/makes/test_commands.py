"""fobrx protocols, --protocol, and how a named record is printed."""

import os
import re
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from programs import BUILD, SOURCE, FolderCase, decode, generate, json_lines, run

PROGRAM = BUILD / "fobrx"
EV1527_BITS = "011101010101010101010101"
# Twelve bits that a CAME and a Holtek HT12E would both send.
AMBIGUOUS_RUNS = [320] + [run for bit in "011010011101"
                          for run in ((-320, 640) if bit == "1" else (-640, 320))]


class Listing(unittest.TestCase):
    def setUp(self) -> None:
        self.makes = json_lines(run(PROGRAM, "protocols", "-F", "json"))
        self.names = [make["protocol"] for make in self.makes]

    def test_text_and_json_list_each_make_once_in_order(self) -> None:
        rows = [row.split() for row in run(PROGRAM, "protocols").splitlines()[1:]]
        self.assertEqual([row[0] for row in rows], sorted(set(self.names)))
        self.assertEqual([row[1] == "rolling" for row in rows],
                         [make["rolling"] for make in self.makes])

    def test_the_manual_describes_each_make(self) -> None:
        manual = (SOURCE / "docs" / "protocols.md").read_text()
        rows = re.findall(r"^\| `([a-z0-9-]+)` \| (fixed|rolling) \|", manual, re.MULTILINE)
        self.assertEqual(rows, [(make["protocol"], "rolling" if make["rolling"] else "fixed")
                                for make in self.makes])


class ThreeFobs(FolderCase):
    path: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.path = cls.folder / "three_250k.cf32"
        run(BUILD / "fobrx-generate", cls.path, "seconds=1.5",
            "press", "fob=pwm", f"bits={EV1527_BITS}",
            "press", "fob=ppm", "start_s=0.5", "offset_hz=-40000",
            "press", f"runs={' '.join(map(str, AMBIGUOUS_RUNS))}", "gap_us=11520", "start_s=1.2")

    def makes(self, *options: str) -> list[str | None]:
        return [record["protocol"] for record in decode(self.path, *options)]

    def test_json_gives_the_make_its_fields_and_its_rivals(self) -> None:
        named, unknown, ambiguous = decode(self.path)
        self.assertEqual(
            [named[key] for key in ("protocol", "code", "fields", "rolling", "check")],
            ["ev1527", "755555", {"serial": "75555", "button": 5, "tristate": "F1FFFFFFFFFF"},
             False, None])
        self.assertEqual([unknown[key] for key in ("protocol", "code", "fields", "nbits")],
                         [None, None, {}, 36])
        self.assertEqual(ambiguous["also"], [{"protocol": "came", "code": "962",
                                              "fields": {"dip": "1001011000", "button": 2}}])

    def test_text_gives_make_serial_and_button_on_one_line(self) -> None:
        self.assertRegex(run(PROGRAM, "decode", self.path), r"ev1527 +serial 75555 +button 5 ")

    def test_the_filter_keeps_only_its_makes(self) -> None:
        self.assertEqual(self.makes("--protocol", "ev1527"), ["ev1527"])
        self.assertEqual(self.makes("--protocol", "unknown"), [None])
        self.assertEqual(self.makes("--protocol", "UNKNOWN,ev1527"), ["ev1527", None])
        self.assertEqual(self.makes("--protocol=ev1527", "--protocol=unknown"), ["ev1527", None])
        self.assertEqual(self.makes("--protocol", "keeloq"), [])

    def test_the_filter_keeps_a_make_that_fits_as_well(self) -> None:
        self.assertEqual(self.makes("--protocol", "came"), ["holtek-ht12"])

    def test_a_name_that_is_no_make_is_wrong_usage(self) -> None:
        for command in (["decode", str(self.path)], ["listen", "-d", ":no-such-radio"]):
            for names in ("", "ev152", "ev1527,", ",came", "came,,x10", "came x10"):
                with self.subTest(command[0], names=names):
                    result = subprocess.run([PROGRAM, *command, "--protocol", names],
                                            capture_output=True, text=True)
                    self.assertEqual((result.returncode, result.stdout), (2, ""))
                    self.assertIn("fobrx protocols", result.stderr)

    def test_the_filter_takes_other_programs_names(self) -> None:
        self.assertEqual(self.makes("--protocol", "Princeton,Nice FloR-S"), ["ev1527"])

    def test_a_shown_file_loads_as_a_users_make(self) -> None:
        folder = self.folder / "home" / "fobrx" / "makes"
        folder.mkdir(parents=True)
        text = run(PROGRAM, "protocols", "--show", "ev1527")
        self.assertEqual(text, (SOURCE / "makes" / "ev1527.yaml").read_text())
        (folder / "mine.yaml").write_text(text.replace("name: ev1527", "name: mine"))
        (folder / "notes.txt").write_text("not a make")
        config = self.folder / "config.yaml"
        config.write_text("remotes: {Fan: {light: {protocol: mine}}}\nmakes: [home/fobrx/makes]\n")
        for option in (f"--makes={folder}", f"--makes={folder}/mine.yaml", f"--config={config}"):
            self.assertEqual(self.makes("--protocol", "mine", option), ["mine"])
        with mock.patch.dict(os.environ, XDG_CONFIG_HOME=str(self.folder / "home")):
            self.assertEqual(self.makes("--protocol", "ev1527"), ["mine"])

    def test_a_wrong_make_file_stops_the_command(self) -> None:
        path = self.folder / "wrong.yaml"
        path.write_text("version: 1\nnaem: x\n")
        result = subprocess.run([PROGRAM, "decode", "--makes", path, self.path],
                                capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn("wrong.yaml:2: unknown key 'naem'", result.stderr)

    def test_every_frame_is_named(self) -> None:
        path = self.folder / "frames_250k.cf32"
        generate(path, "press fob=pwm-preamble repeats=3")
        self.assertEqual([record["protocol"] for record in decode(path, "--each-frame")],
                         ["keeloq"] * 3)


if __name__ == "__main__":
    unittest.main()
