"""What is not one's own: `ignore`, and the journal's limit."""

import os
import subprocess
import unittest

from frames import Runs, keyed, write_presses
from programs import BUILD, json_lines
from test_sensors import SensorCase, codes


def thermometer(tenths: int) -> Runs:
    bits = f"{90:08b}1000{tenths:012b}1111{48:08b}"
    return [*keyed(bits, [500, -1000], [500, -2000]), 500, -4000] * 6


class Ignore(SensorCase):
    def test_the_offered_shape_ignores_every_reading_and_keeps_the_records(self) -> None:
        sent = [thermometer(215), thermometer(216), *codes(0x91568f)]
        shape = self.attempt("", sent).stdout.splitlines()[0].split("under ignore: ")[1]
        self.assertEqual(shape, "{coding: ppm, nbits: 36}")
        events = self.events(f"ignore:\n  - {shape}", sent)
        self.assertEqual([each["match"]["code"] for each in events], ["91568f"] * 2)
        records = subprocess.check_output(
            [BUILD / "fobrx", "decode", "-qF", "json", "--config", "config.yaml", "heard.sub"],
            cwd=self.folder, text=True)
        self.assertEqual([each["nbits"] for each in json_lines(records)], [36, 36, 24])

    def test_a_name_beats_it(self) -> None:
        config = """ignore: {protocol: ev1527, nbits: 24}
remotes: {A: {b: {code: 91568f}}}
sensors: {S: {on: {code: 1a2b0a}, off: {code: 1a2b0e}}}"""
        events = self.events(config, codes(0x3c5a12, 0x91568f, 0x1a2b0a))
        self.assertEqual([each["event_type"] for each in events], ["press", "release", "state"])

    def test_the_closing_code_of_an_ignored_press_goes_with_it(self) -> None:
        first, closing = codes(0x4055cc, 0x405500)
        self.assertEqual(self.events("ignore: [{code: 4055cc}]", [first + closing[:50]]), [])

    def test_a_mistake_gets_its_line(self) -> None:
        for text, message in (("- ev1527", "2: ignore needs a list of matches"),
                              ("Porch: {hex: 12}", "1: ignore needs a list of matches"),
                              ("- {nbits: many}", "2: nbits takes a whole number"),
                              ("- {coding: pmm}", "2: this match can never fit")):
            self.assertIn(f"config.yaml:{message}", self.attempt(f"ignore:\n  {text}", []).stderr)


class Journal(SensorCase):
    def journal(self, *options: str) -> list[float]:
        """The times of the lines, to the second, with a file in the journal's place."""
        sent = [thermometer(215), thermometer(216), *codes(0x3c5a12, 0x3c5a14, 0x91568f, 0x91568f),
                [-30_000_000], thermometer(217), [-30_000_000], thermometer(218)]
        (self.folder / "config.yaml").write_text("remotes: {A: {b: {code: 91568f}}}")
        command = [str(BUILD / "fobrx"), "decode", "-qF", "json", "--config", "config.yaml"]
        command += [*options, str(write_presses(self.folder / "heard.sub", sent))]
        with open(self.folder / "journal", "w") as output:
            facts = os.fstat(output.fileno())
            environment = os.environ | {"JOURNAL_STREAM": f"{facts.st_dev}:{facts.st_ino}"}
            subprocess.run(command, cwd=self.folder, env=environment, stdout=output, check=True)
        piped = subprocess.check_output(command, cwd=self.folder, env=environment, text=True)
        self.assertEqual(len(json_lines(piped)), 16 if options else 8)
        return [int(each["time"]) for each in json_lines((self.folder / "journal").read_text())]

    def test_it_tells_of_an_unnamed_transmitter_once_a_minute(self) -> None:
        self.assertEqual(self.journal(), [0, 2, 5, 6, 70])
        self.assertEqual(self.journal("--events"), [0, 2, 5, 5, 6, 6, 70])


if __name__ == "__main__":
    unittest.main()
