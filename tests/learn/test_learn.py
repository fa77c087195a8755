"""fobrx learn and inspect --compare, on generated remotes with each kind of check."""

import binascii
import random
import subprocess
import unittest
from collections.abc import Callable
from pathlib import Path

from programs import BUILD, FolderCase, decode, json_lines, run

PROGRAM = BUILD / "fobrx"
SERIAL = bytes.fromhex("9c35e1")
STRANGER = bytes.fromhex("4ab7e1")
COMMANDS = [0x11, 0x2c, 0x47, 0x83, 0x5a, 0xf0, 0x39, 0xc6, 0x65, 0x9e, 0xb4, 0x08]


def spelt(data: bytes) -> str:
    return "".join(f"{byte:08b}" for byte in data)


def maxim_crc(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x8c if crc & 1 else 0)
    return crc


CHECKS: dict[str, Callable[[bytes], str]] = {
    "sum": lambda data: f"{sum(data) + 7 & 0xff:08b}",
    "xor": lambda data: f"{(data[3] >> 4 ^ data[3] ^ 5) & 0xf:04b}",
    "complement": lambda data: f"{data[3] ^ 0xff:08b}",
    "repeat": lambda data: f"{data[3]:08b}",
    "crc, reflected": lambda data: f"{maxim_crc(data):08b}",
    "crc, wide": lambda data: f"{binascii.crc_hqx(data, 0xffff):016b}",
}


class Learning(FolderCase):
    def record(self, label: str, *presses: str) -> Path:
        runs = [-300000]
        for bits in presses:
            frame = [us for bit in bits for us in ((900, -300) if bit == "1" else (300, -900))]
            frame[-1] -= 9000
            runs += frame * 4
            runs[-1] -= 900000
        path = self.folder / f"{label}_433.92M.sub"
        path.write_text("Filetype: Flipper SubGhz RAW File\nVersion: 1\nProtocol: RAW\n"
                        f"RAW_Data: {' '.join(map(str, runs))}\n")
        return path

    def learn(self, paths: list[Path]) -> Path:
        make = self.folder / "learnt.yaml"
        make.unlink(missing_ok=True)
        run(PROGRAM, "learn", "mine", "-o", make, *paths)
        return make

    def test_each_check_is_learnt(self) -> None:
        for kind, check in CHECKS.items():
            def frame(command: int, serial: bytes = SERIAL) -> str:
                return spelt(serial + bytes([command])) + check(serial + bytes([command]))

            with self.subTest(kind):
                make = self.learn([self.record(f"key {n}", frame(n)) for n in COMMANDS[:8]])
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

        make = self.learn([self.record(label, *(frame(button, 8 * button + n) for n in range(8)))
                           for label, button in (("lock", 1), ("it's: #open", 2))])
        self.assertIn("type: parity,", make.read_text())
        record, = decode(self.record("later", frame(2, 0x1234)), "--makes", str(make))
        self.assertEqual([record["rolling"], *map(record["fields"].get, ("action", "counter"))],
                         [True, "it's: #open", 0x34])

    def test_a_code_that_ends_every_press_is_no_button(self) -> None:
        codes = [spelt(SERIAL + bytes([command])) for command in COMMANDS[:3]]
        paths = [self.record(label, code, codes[2]) for label, code in zip("ab", codes)]
        records = decode(paths[1], "--makes", str(self.learn(paths)))
        self.assertEqual([(each["rolling"], each["fields"].get("action")) for each in records],
                         [(False, "b"), (False, None)])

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

    def test_fixed_buttons_with_a_crc_are_no_rolling_code(self) -> None:
        frames = [SERIAL + bytes([button]) for button in range(1, 13)]
        path = self.record("all", *(spelt(data + bytes([maxim_crc(data)])) for data in frames))
        compared, = json_lines(run(PROGRAM, "inspect", "--compare", "-F", "json", path))
        self.assertEqual((compared["verdict"], compared["marks"][32:], compared["checksum"]),
                         ("unknown", "k" * 8,
                          "{type: crc, over: 0-31, at: 32-39, poly: 0x31, reflect: true}"))

    def test_one_remote_overrules_a_guessed_serial(self) -> None:
        paths = [self.record(str(n), *[spelt(bytes([0x5a, n, 0x31])) + "0"] * 2) for n in (1, 2, 3)]
        for options, groups in (((), 3), (("--one-remote",), 1)):
            report = run(PROGRAM, "inspect", "--compare", "-F", "json", *options, *paths)
            self.assertEqual(len(json_lines(report)), groups)

    def test_long_frames_are_compared_in_hex_without_their_preamble(self) -> None:
        data = [bytes.fromhex("d391") + SERIAL * 5 + bytes([n]) for n in (0x11, 0x2c)]
        path = self.record("long", *("10" * 16 + spelt(each) for each in data))
        report = run(PROGRAM, "inspect", "--compare", path)
        self.assertIn("without 32 bits of preamble", report)
        self.assertIn(data[1].hex(), report.replace(" ", ""))


if __name__ == "__main__":
    unittest.main()
