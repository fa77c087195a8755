"""fobrx learn, on generated remotes with fixed codes and with each kind of check."""

import binascii
import random
import subprocess
import unittest
from collections.abc import Callable

from frames import Runs, keyed
from learning import COMMANDS, PROGRAM, SERIAL, STRANGER, LearningCase, maxim_crc, pulses, spelt
from programs import decode

CHECKS: dict[str, Callable[[bytes], str]] = {
    "sum": lambda data: f"{sum(data) + 7 & 0xff:08b}",
    "xor": lambda data: f"{(data[3] >> 4 ^ data[3] ^ 5) & 0xf:04b}",
    "complement": lambda data: f"{data[3] ^ 0xff:08b}",
    "repeat": lambda data: f"{data[3]:08b}",
    "crc, reflected": lambda data: f"{maxim_crc(data):08b}",
    "crc, wide": lambda data: f"{binascii.crc_hqx(data, 0xffff):016b}",
}


class Learning(LearningCase):
    def test_each_check_is_learnt(self) -> None:
        for kind, check in CHECKS.items():
            def frame(command: int, serial: bytes = SERIAL) -> str:
                return spelt(serial + bytes([command])) + check(serial + bytes([command]))

            with self.subTest(kind):
                make = self.learn(*[self.record(f"key {n}", frame(n)) for n in COMMANDS[:8]])
                self.assertIn(f"type: {kind.split(',')[0]},", make.read_text())
                good = frame(COMMANDS[1])
                spoilt = good[:-1] + "10"[int(good[-1])]
                fresh = self.record("new", good, frame(COMMANDS[9]), frame(0x11, STRANGER), spoilt)
                heard = [(each["protocol"], each["fields"].get("action"), each.get("check"))
                         for each in decode(fresh, "--makes", str(make))]
                self.assertEqual(heard, [("mine", "key 44", "ok"), ("mine", None, "ok"),
                                         (None, None, None), (None, None, None)])

    def test_a_rolling_code_with_a_parity_bit(self) -> None:
        rng = random.Random(1)

        def frame(button: int, count: int) -> str:
            bits = f"{spelt(SERIAL)}{button:04b}{count:016b}{rng.getrandbits(31):031b}"
            return bits + str(bits.count("1") % 2)

        make = self.learn(*[self.record(label, *(frame(button, 8 * button + n) for n in range(8)))
                            for label, button in (("lock", 1), ("it's: #open", 2))])
        self.assertIn("type: parity,", make.read_text())
        record, = decode(self.record("later", frame(2, 0x1234)), "--makes", str(make))
        self.assertEqual([record["rolling"], *map(record["fields"].get, ("action", "counter"))],
                         [True, "it's: #open", 0x1234])

    def test_a_code_that_ends_every_press_is_no_button(self) -> None:
        codes = [spelt(SERIAL + bytes([command])) for command in COMMANDS[:3]]
        paths = [self.record(label, code, codes[2]) for label, code in zip("ab", codes)]
        records = decode(paths[1], "--makes", str(self.learn(*paths)))
        self.assertEqual([(each["rolling"], each["fields"].get("action")) for each in records],
                         [(False, "b"), (False, None)])

    def test_a_second_code_that_one_recording_alone_has_is_no_rolling_part(self) -> None:
        up, end, stop, down = (spelt(SERIAL + bytes([n])) for n in (0x0b, 0x24, 0x23, 0x43))
        make = self.learn(self.write("up", [pulses(up) + pulses(end)]), self.record("stop", stop))
        self.assertEqual(self.actions(make, self.record("new", up, stop, down, end)),
                         [("mine", "up"), ("mine", "stop"), ("mine", None), ("mine", None)])
        self.assertNotIn("rolling: true", make.read_text())

    def test_a_knob_with_a_flag_byte_outside_its_crc_and_a_toggle_after_it(self) -> None:
        def frame(level: int, flags: int = 0x07, toggle: int = 0) -> str:
            data = SERIAL[:1] + bytes([level])
            return spelt(data + bytes([flags, maxim_crc(data)])) + str(toggle)

        def turn(levels: range) -> list[str]:
            return [frame(level, toggle=toggle) for level in levels for toggle in (0, 1)]

        make = self.learn(*[self.record("dim", *turn(range(26, 31))),
                            self.record("bright", *turn(range(26, 42))),
                            self.record("off", frame(25, 0x87))])
        self.assertIn("{type: crc, over: 0-15, at: 24-31,", make.read_text())
        fresh = self.record("new", frame(27), frame(40, toggle=1), frame(25, 0x87, 1), frame(90))
        self.assertEqual(self.actions(make, fresh),
                         [("mine", "dim"), ("mine", "bright"), ("mine", "off"), ("mine", None)])

    def test_one_button_that_counts_is_not_two(self) -> None:
        paths = [self.record(label, *(spelt(SERIAL + bytes([n])) for n in counts))
                 for label, counts in (("a", range(5, 11)), ("b", range(11, 16)))]
        with self.assertRaisesRegex(RuntimeError, "no bits tell"):
            self.learn(*paths)

    def test_two_codes_in_a_recording_are_no_counter(self) -> None:
        paths = [self.record(label, *(f"{0x405000 | code:024b}" for code in codes))
                 for label, codes in (("1", (0x533, 0x53c)), ("3", (0x703, 0x70c)))]
        self.assertEqual(self.actions(self.learn(*paths), self.record("2", f"{0x4055c3:024b}")),
                         [("mine", None)])

    def test_buttons_that_repeat_at_different_rates(self) -> None:
        paths = [self.record(label, f"{0x9c30 | n:016b}", pause_us=9000 * n)
                 for label, n in (("fast", 1), ("slow", 2))]
        make = self.learn(*paths)
        self.assertIn("pause:", make.read_text())
        self.assertEqual([self.actions(make, path) for path in paths],
                         [[("mine", "fast")], [("mine", "slow")]])

    def test_frames_of_one_duration_whose_runs_differ_in_number(self) -> None:
        def press(command: int, serial: bytes = SERIAL) -> list[Runs]:
            halves = keyed(spelt(serial + bytes([command])) + "1", [500, -500], [-500, 500])
            # Seven short runs between long ones break Manchester's rule.
            return [[2000, -1000, *[1000, -1000] * 4, *[500, -500] * 3, 500, -1000, 1000, -500,
                     500, -500, *halves, -12000] * 6]

        paths = [self.write(f"key {n}", press(n)) for n in (0x11, 0x2c, 0x55)]
        self.assertEqual([len({decode(path)[0][key] for path in paths})
                          for key in ("coding", "nbits")], [1, 3])
        make = self.learn(*paths)
        self.assertIn("runs_as_levels: true", make.read_text())
        fresh = self.write("new", press(0x2c) + press(0x0f) + press(0x2c, STRANGER))
        self.assertEqual(self.actions(make, fresh),
                         [("mine", "key 44"), ("mine", None), (None, None)])

    def test_nothing_is_overwritten_or_written_in_doubt(self) -> None:
        one, same = (self.record(label, spelt(SERIAL)) for label in ("one", "same"))
        kept, new = self.folder / "kept.yaml", self.folder / "new.yaml"
        kept.write_text("mine")
        for make, other, cause in ((kept, one, "exists already"), (new, same, "no bits tell"),
                                   (new, self.record("long", spelt(SERIAL * 2)), "no clear frame")):
            result = subprocess.run([PROGRAM, "learn", "mine", "-o", make, one, other],
                                    capture_output=True, text=True)
            self.assertEqual(result.returncode, 1)
            self.assertIn(cause, result.stderr)
        self.assertEqual((kept.read_text(), new.exists()), ("mine", False))

    def test_a_neighbour_in_a_recording_is_left_out(self) -> None:
        on, off, neighbour = (spelt(serial + bytes([n]))
                              for serial, n in ((SERIAL, 1), (SERIAL, 2), (STRANGER, 1)))
        make = self.learn(self.record("on", on, neighbour, on), self.record("off", off))
        self.assertIn("another remote's: 1 message", make.read_text())
        self.assertEqual(self.actions(make, self.record("new", on, off, neighbour)),
                         [("mine", "on"), ("mine", "off"), (None, None)])

    def test_a_button_far_from_the_closing_code_is_no_neighbour(self) -> None:
        far, near, end = (spelt(SERIAL + bytes([n, 0, 0, n])) for n in (0xfc, 1, 0))
        make = self.learn(*(self.write(label, [pulses(code) + pulses(end)] * 3)
                            for label, code in (("far", far), ("near", near))))
        self.assertEqual(self.actions(make, self.record("new", far, near, end)),
                         [("mine", "far"), ("mine", "near"), ("mine", None)])

    def test_a_short_frame_names_only_the_codes_that_were_heard(self) -> None:
        make = self.learn(*(self.record(label, f"{code:014b}")
                            for label, code in (("on", 0x1a52), ("off", 0x1b61))))
        fresh = self.record("new", *(f"{code:014b}" for code in (0x1b61, 0x1b52)))
        self.assertEqual(self.actions(make, fresh), [("mine", "off"), (None, None)])

    def test_a_toggle_within_one_press_is_no_closing_code(self) -> None:
        on, off = (spelt(SERIAL + bytes([n])) for n in (0x47, 0x87))
        make = self.learn(self.write("on", [pulses(on + "10") + pulses(on + "11")]),
                          self.record("off", off + "10"))
        self.assertEqual(self.actions(make, self.record("new", on + "11", off + "11")),
                         [("mine", "on"), ("mine", "off")])


if __name__ == "__main__":
    unittest.main()
