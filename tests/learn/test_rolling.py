"""fobrx learn on codes that change at each press: later presses are named, or it says why not."""

import itertools
import operator
import random
import unittest
from collections.abc import Callable
from pathlib import Path

from frames import Runs, keyed
from learning import SERIAL, STRANGER, LearningCase, differential, loop, pulses, spelt

Sender = Callable[[bytes, int], Runs]  # one press, from a serial and a button
BUTTONS = {"lock": 1, "unlock": 2}


class Rolling(LearningCase):
    def setUp(self) -> None:
        super().setUp()
        self.rng = random.Random(1)

    def hop(self, count: int = 4) -> str:
        return spelt(self.rng.randbytes(count))

    def recordings(self, send: Sender, presses: int = 3) -> list[Path]:
        return [self.write(label, [send(SERIAL, button) for _ in range(presses)])
                for label, button in BUTTONS.items()]

    def assert_learnt(self, send: Sender, *options: str, presses: int = 3) -> str:
        """Six later presses of each button are named, and no stranger. Returns the make."""
        make = self.learn(*options, *self.recordings(send, presses))
        later = [send(SERIAL, button) for button in BUTTONS.values() for _ in range(6)]
        heard = self.actions(make, self.write("new", later))
        self.assertEqual([action for protocol, action in heard if protocol == "mine" and action],
                         ["lock"] * 6 + ["unlock"] * 6)
        strangers = self.write("stranger", [send(STRANGER, button) for button in BUTTONS.values()])
        self.assertNotIn("mine", dict(self.actions(make, strangers)))
        return make.read_text()

    def test_an_encrypted_half_is_no_part_of_the_button(self) -> None:
        for seed, presses in itertools.product(range(3), (1, 2, 3)):
            with self.subTest(seed=seed, presses=presses):
                self.rng.seed(seed)
                make = self.assert_learnt(
                    lambda serial, button: pulses(f"{self.hop()}{spelt(serial)}{button:04b}"),
                    presses=presses)
                self.assertIn("Not tried on a new press" if presses == 1 else
                              f"{2 * presses} of {2 * presses} were named", make)

    def test_a_counter_may_carry_far_beyond_the_presses_that_were_heard(self) -> None:
        for way in (1, -1):
            counts = itertools.chain(range(0x104, 0x10a), itertools.count(0x200, 0x321))

            def send(serial: bytes, button: int) -> Runs:
                """Bit 3 of the counter tells the two recordings apart, as a button would."""
                count = next(counts)
                total = (sum(serial) + button + count + (count >> 8)) & 0xff
                return pulses(f"{count:016b}"[::way] + f"{spelt(serial)}{button:08b}{total:08b}")

            with self.subTest(way=way):
                self.assertIn("counter:", self.assert_learnt(send))

    def test_a_differential_fob_that_ends_each_press_with_no_button(self) -> None:
        def send(serial: bytes, button: int) -> Runs:
            return [run for code in (button, 0)
                    for run in differential(f"{self.hop(8)}{spelt(serial)}{code:04b}111")]

        self.assertIn("coding: diff-manchester", self.assert_learnt(send))

    def test_a_differential_counter_after_the_serial(self) -> None:
        counts = itertools.chain(range(0x1230, 0x1238), itertools.count(0x1300, 0x51))
        self.assertIn("coding: diff-manchester", self.assert_learnt(
            lambda serial, button: differential(
                f"{spelt(serial)}{button * 3:04b}{next(counts):016b}{self.hop(2)}"), presses=4))

    def test_square_periods_that_pass_for_manchester_too(self) -> None:
        def send(serial: bytes, button: int) -> Runs:
            bits = f"0000{self.hop()}{button:04b}{spelt(serial)}"
            return [*keyed(bits, [300, -300], [600, -600]), 300, -6000] * 4

        self.assertIn("coding: pwm", self.assert_learnt(send, presses=4))

    def test_a_closing_code_that_comes_after_a_pause(self) -> None:
        def send(serial: bytes, button: int) -> Runs:
            pressed, released = (pulses(f"{self.hop()}{spelt(serial)}{code:04b}")
                                 for code in (button, 0))
            return [*pressed, -450000, *released]

        self.assertIn("gets no action", self.assert_learnt(send))

    def test_frames_with_no_pause(self) -> None:
        make = self.assert_learnt(
            lambda serial, button: loop(f"{spelt(serial)}{button:04b}{self.hop(2)}"), presses=4)
        self.assertIn("cyclic: true", make)
        self.assertIn("rotated into line", make)

    def test_a_preamble_of_any_length_in_either_polarity(self) -> None:
        signs = itertools.cycle((1, -1))

        def send(serial: bytes, button: int) -> Runs:
            bits = "1" * self.rng.randint(14, 18) + f"0{spelt(serial)}{button:04b}{self.hop()}"
            half = 400 * next(signs)
            return [*keyed(bits, [-half, half], [half, -half]), -12000] * 4

        self.assertIn("sync_word:", self.assert_learnt(send, presses=4))

    def test_bytes_that_are_chained_by_xor(self) -> None:
        counts = itertools.count(0x208)

        def send(serial: bytes, button: int) -> Runs:
            plain = [self.rng.getrandbits(8), button, *next(counts).to_bytes(2, "big"), *serial]
            sent = bytes(list(itertools.accumulate(plain, operator.xor)))
            return [*keyed("10" + spelt(sent)[2:], [-500, 500], [500, -500]), -15000] * 4

        self.assertIn("- xor-chain", self.assert_learnt(send, presses=4))

    def test_bits_that_are_periods_of_a_square_wave(self) -> None:
        def send(serial: bytes, button: int) -> Runs:
            bits = f"{0:040b}1111{spelt(serial)}{button:04b}{self.hop()}"
            return [*keyed(bits, [400, -400], [800, -800]), 400, -20000] * 3

        self.assertIn("square_periods: true", self.assert_learnt(send))

    def test_the_decoding_options_go_into_the_make(self) -> None:
        def send(serial: bytes, button: int) -> Runs:
            return differential(f"{spelt(serial)}{button:04b}1")

        for options, key in ((("--coding", "diff-manchester"), "coding: diff-manchester"),
                             (("--invert",), "- invert")):
            self.assertIn(key, self.assert_learnt(send, *options))

    def test_what_cannot_be_learnt_is_refused_with_its_cause(self) -> None:
        counts = itertools.count(0x15)
        cases: list[tuple[Sender, int, str]] = [
            (lambda serial, _: pulses(self.hop() + spelt(serial)), 1, "look like a rolling code"),
            (lambda serial, _: pulses(self.hop() + spelt(serial)), 3, "the button is encrypted"),
            (lambda serial, _: pulses(f"{spelt(serial)}{next(counts):08b}"), 3, "are one button"),
            (lambda _, button: pulses(f"{button:04b}{self.hop(8)}"), 4, "too few bits stand still")]
        for send, presses, cause in cases:
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(*self.recordings(send, presses)))

    def test_codes_in_turn_are_learnt_once_they_have_come_round(self) -> None:
        def presses(label: str, codes: tuple[int, ...], count: int) -> Path:
            return self.record(label, *(f"{spelt(SERIAL)}{codes[n % 3]:08b}" for n in range(count)))

        on, off = (0x0f, 0xf0, 0x3c), (0x55, 0xaa, 0x96)
        self.assertIn("would not name a new press of 'off'",
                      self.refusal(presses("on", on, 4), presses("off", off, 3)))
        make = self.learn(presses("on", on, 4), presses("off", off, 4))
        self.assertEqual(self.actions(make, presses("new", off, 3)), [("mine", "off")] * 3)


if __name__ == "__main__":
    unittest.main()
