"""fobrx inspect --compare, on generated remotes."""

import random
import subprocess
import unittest

from frames import pwm
from learning import PROGRAM, SERIAL, LearningCase, differential, loop, maxim_crc, spelt
from programs import run


class Comparing(LearningCase):
    def test_fixed_buttons_with_a_crc_are_no_rolling_code(self) -> None:
        frames = [SERIAL + bytes([button]) for button in range(1, 13)]
        path = self.record("all", *(spelt(data + bytes([maxim_crc(data)])) for data in frames))
        compared, = self.compare(path)
        self.assertEqual((compared["verdict"], compared["marks"][32:], compared["checksum"]),
                         ("unknown", "k" * 8,
                          "{type: crc, over: 0-31, at: 32-39, poly: 0x31, reflect: true}"))

    def test_a_silvercrest_is_no_rolling_code(self) -> None:
        """Its last digit follows from the button's by a table."""
        table = bytes.fromhex("02030001040507060c0d0f0e08090b0a")
        frames = [f"{0x7c26f030 | button << 8 | table[button]:032b}" for button in range(16)]
        for count in (4, 10, 16):
            apart = [self.record(str(n), bits) for n, bits in enumerate(frames[:count])]
            for paths in (apart, [self.record("in turn", *frames[:count])]):
                with self.subTest(count=count, files=len(paths)):
                    compared, = self.compare(*paths)
                    self.assertEqual(compared["verdict"], "unknown")
        compared, = self.compare(self.record("twice", *frames[:4] * 2))
        self.assertEqual(compared["verdict"], "fixed")

    def test_a_socket_remote_whose_switches_lie_in_the_serial_is_one_remote(self) -> None:
        def pins(value: int, count: int) -> str:
            return "".join("00" if value >> pin & 1 else "01" for pin in range(count))

        codes = [pins(house, 5) + pins(1 << socket, 5) + pins(state, 2)
                 for house in (0, 1, 6, 31) for socket in range(4) for state in (1, 2)]
        paths = [self.write(f"socket {n}", [pwm(bits, 326, 31) * 4])
                 for n, bits in enumerate(codes)]
        compared, = self.compare(*paths)
        self.assertEqual((len(compared["messages"]), compared["verdict"]), (32, "unknown"))

    def test_one_remote_overrules_a_guessed_serial(self) -> None:
        paths = [self.record(str(n), *[spelt(bytes([0x5a, n, 0x31])) + "0"] * 2)
                 for n in (0x0f, 0x33, 0xd5)]
        for options, groups in (((), 3), (("--one-remote",), 1)):
            self.assertEqual(len(self.compare(*options, *paths)), groups)

    def test_long_frames_are_compared_in_hex_without_their_preamble(self) -> None:
        data = [bytes.fromhex("d391") + SERIAL * 5 + bytes([n]) for n in (0x11, 0x2c)]
        path = self.record("long", *("10" * 16 + spelt(each) for each in data))
        report = run(PROGRAM, "inspect", "--compare", path)
        self.assertIn("without 32 bits of preamble", report)
        self.assertIn(data[1].hex(), report.replace(" ", ""))

    def test_a_differential_fob_is_one_remote_with_its_buttons_in_the_clear(self) -> None:
        rng = random.Random(3)
        paths = [self.write(button, [differential(spelt(rng.randbytes(4) + SERIAL) + button + "11")
                                     for _ in range(6)]) for button in ("0001", "0010")]
        compared, = self.compare(*paths)
        self.assertEqual([step["name"] for step in compared["view"]], ["differential"])
        self.assertEqual({each["bits"][33:57] for each in compared["messages"]}, {spelt(SERIAL)})
        self.assertEqual(compared["marks"][33:61], "=" * 26 + "bb")

    def test_frames_with_no_pause_are_rotated_into_line(self) -> None:
        rng = random.Random(4)
        path = self.write("bell", [loop(spelt(SERIAL + rng.randbytes(2))) for _ in range(8)])
        compared, = self.compare(path)
        self.assertEqual({each["bits"][:24] for each in compared["messages"]}, {spelt(SERIAL)})
        for each in compared["messages"]:
            heard, turn = each["decoded_bits"], each["rotation"]
            self.assertEqual(heard[turn:] + heard[:turn], each["bits"])
        self.assertIn("rotated into line", run(PROGRAM, "inspect", "--compare", path))

    def test_buttons_in_what_a_make_calls_the_serial_are_compared(self) -> None:
        path = self.write("all", [pwm(f"{0x7c5700 | 3 << 2 * n:024b}", 350, 31) * 4
                                  for n in range(4)])
        compared, = self.compare(path)
        self.assertEqual((compared["protocol"], len(compared["messages"])), ("ev1527", 4))

    def test_a_message_that_is_left_out_is_mentioned(self) -> None:
        path = self.record("three", spelt(SERIAL), spelt(SERIAL * 2), spelt(SERIAL))
        said = subprocess.run([PROGRAM, "inspect", "--compare", path], capture_output=True,
                              text=True, check=True).stderr
        self.assertRegex(said, "not compared.*48 bits of pwm\n.*1 of 3 messages was left out")

    def test_a_code_that_comes_again_in_another_recording_does_not_roll(self) -> None:
        def sweep(levels: range) -> list[str]:
            return [spelt(SERIAL + bytes([n]) + random.Random(n).randbytes(2)) for n in levels]

        compared, = self.compare(self.record("up", *sweep(range(20, 32))),
                                 self.record("on", *sweep(range(31, 33))))
        self.assertEqual(compared["verdict"], "unknown")


if __name__ == "__main__":
    unittest.main()
