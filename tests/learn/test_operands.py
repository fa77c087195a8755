"""How fobrx learn's operands give each recording its label and its time."""

import unittest
from pathlib import Path

from learning import SERIAL, LearningCase, spelt

ON, OFF = (spelt(SERIAL + bytes([command])) for command in (0x11, 0x2c))


class Operands(LearningCase):
    def assert_labels(self, make: Path, on: str = "on", off: str = "off") -> None:
        self.assertEqual(self.actions(make, self.record("new", ON, OFF)),
                         [("mine", on), ("mine", off)])

    def test_one_recording_of_all_the_buttons(self) -> None:
        path = self.record("all", ON, ON, OFF, OFF)  # presses start 1.09 s apart, from 0.3 s
        make = self.learn(f"off={path}@2.2-", f"on={path}@-2.5")
        self.assert_labels(make)
        self.assertIn("4 of 4 were named", make.read_text())

    def test_paths_may_hold_what_labels_and_times_are_marked_by(self) -> None:
        on, off = self.record("rate=1/on@0-1", ON), self.record("a=b@c", OFF, ON)
        self.assert_labels(self.learn(on, f"x = y={off}@0-1"), "on@0-1", "x = y")
        bare = on.rename(self.folder / "on.sub@5-6")
        self.assert_labels(self.learn(f"on={bare}", f"off={off}@0-1"))

    def test_a_wildcard_behind_a_label(self) -> None:
        for name, bits in (("on/1", ON), ("on/2", ON), ("off/3", OFF)):
            self.record(name, bits)
        make = self.learn(*(f"{label}={self.folder / label}/*.sub" for label in ("on", "off")))
        self.assert_labels(make)
        self.assertIn("Pressed only once, and so not tried: 'off'.", make.read_text())

    def test_files_of_one_name_in_different_folders(self) -> None:
        for names in (("on/a", "off/a"), ("on/raw/a", "off/raw/a"),
                      ("on/a", "on/b", "off/a", "off/b"), ("on/a", "on/b", "off/a"),
                      ("monday/on", "monday/off", "friday/on", "friday/off")):
            with self.subTest(names):
                self.assert_labels(self.learn(*(self.record(name, OFF if "off" in name else ON)
                                                for name in names)))

    def test_a_press_that_is_given_twice_proves_nothing(self) -> None:
        on, off = self.record("on", ON), self.record("off", OFF)
        self.assertIn("Not tried on a new press", self.learn(on, on, off, off).read_text())

    def test_one_code_under_two_labels(self) -> None:
        on, off = self.record("on", ON), self.record("off", OFF)
        self.assertIn("labelled 'off', but holds the code of 'on'",
                      self.refusal(on, off, f"off={on}"))

    def test_a_label_stays_text(self) -> None:
        on, off = self.record("on", ON, ON), self.record("off", OFF)
        make = self.learn(f"é'\x1b[2J={on}", f"a\nname: b\u2028name: c={off}")
        self.assert_labels(make, "é'_[2J", "a_name: b_name: c")

    def test_mistakes_are_named(self) -> None:
        path = self.record("on", ON)
        for operand, status, cause in ((f"on={path}@4-2", 2, "FROM-TO"),
                                       (f"on={path}@1:00-2:00", 2, "FROM-TO"),
                                       (f"={path}", 2, "needs both"),
                                       (f"on={path}@50-60", 1, "past its end"),
                                       (f"on={path}@0.8-1", 1, "no clear frame"),
                                       (f"{'x' * 256}={path}", 1, "up to 255 bytes"),
                                       (f"on={path}x@0-1", 1, f"{path}x: ")):
            with self.subTest(operand[-20:]):
                self.assertIn(cause, self.refusal(operand, status=status))


if __name__ == "__main__":
    unittest.main()
