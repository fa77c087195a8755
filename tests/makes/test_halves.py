"""Makes that take their fields from two frames in turn. The codes are those of secplus's tests."""

import unittest
from collections.abc import Iterable

import frames
from frames import Runs, keyed
from programs import BUILD, FolderCase, Record, decode, run

LEFT = "0010000211122102222101112211012101001110"
MIDDLE = "0002020110221012220212200211121101111221"
RIGHT = "1100002102102222001120100222211011210002"
KEYPAD = "1120002010000002212110112011002212022110"
SERIAL_1 = f"{32445552:07x}"

# Between them, these have each order and each inversion of the three parts.
CODES_2 = {
    "00010001000010111110001111110110111011100010010110001110011110010011011011011011": 0x10,
    "00010000101011110011000010011011010110000010001000000111110101101100100110100110": 0x10,
    "00100010011101000101010000101001100000010000100101111000101000001100101100101101": 0x10,
    "00100010000000101000111001100000101001010000010110010101111001001111111011011111": 0x10,
    "00001000100110110010101001011100110001010010000110111010011010010001001011011011": 0x0e,
    "00001000010010000100001111101010000111100001101000110101100001101000000100100000": 0x0e,
    "00000000001111111101110000100111111100000001010110111001010001001010010011011011": 0x0e,
    "00101010101111101001110000010111111010000001000110111000011010010001001011011001": 0x0e,
    "00010101010010001010011111110110101001110010100110000111011110111010010011011011": 0x0f,
    "00000110001010011001110001000011111000100000010110110001011101101011011111011011": 0x11,
    "00000101101100101110001110111100000111010000001000111000110000010100100110100110": 0x11,
    "00101001011111111000111011001100111010000010100101111001101001000101101100101101": 0x11}
KEYPAD_2 = ("0100010000101101100001101010001111010111100100100000100110101101"
            "0100100001110010010110011010011110010011110110011110010010010011")


def first_version(digits: str) -> tuple[Runs, Runs]:
    def frame(sent: str) -> Runs:
        return [*(us for digit in map(int, sent) for us in (500 * digit - 1500, 500 * digit + 500)),
                -58000]
    return frame("0" + digits[:20]), frame("2" + digits[20:])


def second_version(bits: str) -> tuple[Runs, Runs]:
    def frame(sent: str) -> Runs:
        return [*keyed("0" * 16 + "1111" + sent, [250, -250], [-250, 250]), -68500]
    return frame("00" + bits[:len(bits) // 2]), frame("01" + bits[len(bits) // 2:])


def press(halves: tuple[Runs, Runs], repeats: int = 4) -> Runs:
    return (halves[0] + halves[1]) * repeats


class Halves(FolderCase):
    def hear(self, presses: Iterable[Runs], *options: object) -> list[Record]:
        return decode(frames.write_presses(self.folder / "sent.sub", presses), *options)

    def steady_fields(self, protocol: str, presses: Iterable[Runs]) -> list[Record]:
        """Those of each press, in which the records of both frames must agree."""
        records = self.hear(presses)
        readings = [(each["protocol"], each["code"], each["fields"]) for each in records]
        self.assertEqual(readings[0::2], readings[1::2])
        self.assertEqual({each["protocol"] for each in records}, {protocol})
        return [{name: value for name, value in each["fields"].items() if name != "encrypted"}
                for each in records[::2]]

    def test_security_plus_1(self) -> None:
        sent = (press(first_version(code)) for code in (MIDDLE, LEFT, RIGHT, KEYPAD))
        self.assertEqual(self.steady_fields("security-plus-1", sent), [
            *({"serial": SERIAL_1, "device": "keyfob", "button": button, "action": action}
              for button, action in enumerate(("middle", "left", "right"))),
            {"serial": f"{1478:03x}", "device": "keypad", "button": 1}])

    def test_security_plus_2(self) -> None:
        sent = (press(second_version(code)) for code in (*CODES_2, KEYPAD_2))
        self.assertEqual(self.steady_fields("security-plus-2", sent), [
            *({"serial": "74c58200", "button": button} for button in CODES_2.values()),
            {"serial": "36d91000", "button": 0xfa}])

    def test_the_second_frame_may_be_heard_first(self) -> None:
        first, second = first_version(LEFT)
        fields, = self.steady_fields("security-plus-1", [press((second, first))])
        self.assertEqual(fields["serial"], SERIAL_1)

    def test_one_half_is_not_named_nor_joined_to_another_press(self) -> None:
        first, _ = first_version(LEFT)
        _, second = first_version(RIGHT)
        records = self.hear([[*first * 3, -90000, *second * 3]])
        self.assertEqual([each["protocol"] for each in records], [None, None])

    def test_a_press_is_one_event_as_pulses_and_as_samples(self) -> None:
        cases = ((first_version(LEFT), "security-plus-1", SERIAL_1, "1"),
                 (second_version(next(iter(CODES_2))), "security-plus-2", "74c58200", "16"))
        for halves, protocol, serial, button in cases:
            samples = self.folder / "sent_250k.cf32"
            runs = [*halves[0], *halves[1]]
            run(BUILD / "fobrx-generate", samples, "seconds=1.4", "press", "repeats=4",
                f"runs={' '.join(map(str, runs[:-1]))}", f"gap_us={-runs[-1]}")
            for events in (self.hear([press(halves)], "--events"), decode(samples, "--events")):
                match = {"protocol": protocol, "serial": serial, "button": button}
                self.assertEqual([(each["event_type"], each["match"]) for each in events],
                                 [("press", match), ("release", match)])


if __name__ == "__main__":
    unittest.main()
