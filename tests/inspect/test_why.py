"""inspect --why names the first test of a make that each burst fails, with the values."""

import subprocess
import unittest

import frames
from frames import keyed, remainder, spelt
from programs import BUILD, FolderCase, Record, json_lines, run

DATA = spelt(0xa5c33c, 24)
CRC = remainder(DATA, 0x31, 8)
KEYS = {
    "coding": "pwm",
    "unit_us": "400",
    "symbols": "[[pulse 1, gap 2], [pulse 2, gap 1]]",
    "length": "32",
    "before": "[pulse 10, gap 5]",
    "fixed": "{0-3: 1010}",
    "checks": "[{type: crc, over: 0-23, at: 24-31, poly: 0x31}]"
}


class Why(FolderCase):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        frame = [4000, -2000, *keyed(DATA + CRC, [400, -800], [800, -400]), -12000]
        frames.write_presses(cls.folder / "gate.sub", [frame * 3])

    def inspect(self, style: str, changes: dict[str, str | None]) -> str:
        lines = [f"{key}: {value}\n" for key, value in (KEYS | changes).items() if value]
        make = self.folder / "acme.yaml"
        make.write_text("version: 1\nname: acme\n" + "".join(lines))
        return run(BUILD / "fobrx", "inspect", "-F", style, "--makes", make, "--why", "acme",
                   self.folder / "gate.sub")

    def why(self, **changes: str | None) -> tuple[str | None, str]:
        bursts: list[Record] = [
            each for each in json_lines(self.inspect("json", changes)) if each["type"] == "burst"
        ]
        self.assertEqual([each["why"]["make"] for each in bursts], ["acme"])
        return bursts[0]["why"]["test"], bursts[0]["why"]["text"]

    def test_the_right_make_passes(self) -> None:
        self.assertEqual(self.why(), (None, "it passes every test"))

    def test_each_wrong_key_is_named_with_both_values(self) -> None:
        self.assertEqual(self.why(coding="manchester", symbols=None),
                         ("coding", "pwm with 2 symbols, where it has manchester with 2"))
        self.assertEqual(self.why(symbols="[[pulse 1, gap 4], [pulse 4, gap 1]]"),
                         ("widths", "symbols of [pulse 400, gap 800] [pulse 800, gap 400] us, "
                          "where it has [pulse 1, gap 4] [pulse 4, gap 1] units"))
        self.assertEqual(self.why(unit_us="200"),
                         ("clock", "a unit of 400 us, where it has 154 to 250"))
        self.assertEqual(self.why(length="[33, 40]"), ("length", "32 bits, where it has 33 or 40"))
        self.assertEqual(
            self.why(before="[pulse 20, gap 5]"),
            ("framing",
             "the first pulse before the frame is 10.0 units, where it has 14.6 to 25.4"))
        self.assertEqual(self.why(before=None, pause="10..20"),
                         ("framing", "a pause of 45.0 units, where it has 10.0 to 20.0"))
        self.assertEqual(self.why(transform="[pairs]", fixed=None, checks=None)[0], "steps")
        self.assertEqual(self.why(fixed="{4-7: [0110, 0111]}"),
                         ("fixed", "the bits from 4 are 0101, where it has 0110 or 0111"))
        self.assertEqual(self.why(checks="[{type: crc, over: 0-23, at: 24-31, poly: 0x07}]"),
                         ("check", f"the CRC is {int(CRC, 2):02x}, "
                          f"where the bits give {int(remainder(DATA, 0x07, 8), 2):02x}"))

    def test_the_text_report_has_it_on_one_line(self) -> None:
        self.assertIn("  is not     acme: 32 bits, where it has 33\n",
                      self.inspect("text", {"length": "33"}))

    def test_an_unknown_make_is_a_mistake(self) -> None:
        result = subprocess.run(
            [BUILD / "fobrx", "inspect", "--why", "nonesuch", self.folder / "gate.sub"],
            capture_output=True, text=True)
        self.assertEqual(result.returncode, 2)
        self.assertIn("'nonesuch'", result.stderr)

    def test_a_protocol_that_keeps_nothing_points_to_it(self) -> None:
        result = subprocess.run(
            [BUILD / "fobrx", "decode", "--protocol", "keeloq", self.folder / "gate.sub"],
            capture_output=True, text=True)
        self.assertEqual(result.stdout, "")
        self.assertIn("inspect --why", result.stderr)


if __name__ == "__main__":
    unittest.main()
