"""What the tests of learn and of inspect --compare share."""

import subprocess
from pathlib import Path

from frames import Runs, keyed, write_presses
from programs import BUILD, FolderCase, Record, decode, json_lines, run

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


def pulses(bits: str, pause_us: int = 9000) -> Runs:
    return [*keyed(bits, [300, -900], [900, -300]), -pause_us] * 4


def differential(bits: str) -> Runs:
    """Four frames of differential Manchester, in which a 0 starts with an edge."""
    runs = [400, -400]
    for bit in bits:
        first = runs[-1] if bit == "1" else -runs[-1]
        runs += [first, -first]
    return [*runs, -12000] * 4


def loop(bits: str) -> Runs:
    """Frames with nothing between them."""
    return keyed(bits, [400, -1200], [1200, -400]) * 10


class LearningCase(FolderCase):
    def write(self, label: str, presses: list[Runs]) -> Path:
        path = self.folder / f"{label}_433.92M.sub"
        path.parent.mkdir(parents=True, exist_ok=True)
        return write_presses(path, presses)

    def record(self, label: str, *presses: str, pause_us: int = 9000) -> Path:
        return self.write(label, [pulses(bits, pause_us) for bits in presses])

    def actions(self, make: Path, path: Path) -> list[tuple[str | None, str | None]]:
        return [(each["protocol"], each["fields"].get("action"))
                for each in decode(path, "--makes", make)]

    def compare(self, *arguments: object) -> list[Record]:
        return json_lines(run(PROGRAM, "inspect", "--compare", "-F", "json", *arguments))

    def learn(self, *arguments: object) -> Path:
        make = self.folder / "learnt.yaml"
        make.unlink(missing_ok=True)
        run(PROGRAM, "learn", "mine", "-o", make, *arguments)
        return make

    def refusal(self, *arguments: object, status: int = 1) -> str:
        make = self.folder / "refused.yaml"
        result = subprocess.run([str(word) for word in (PROGRAM, "learn", "mine", "-o", make,
                                                        *arguments)],
                                capture_output=True, text=True)
        self.assertEqual((result.returncode, make.exists()), (status, False), result.stdout)
        return result.stderr
