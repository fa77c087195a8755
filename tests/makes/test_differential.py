"""A user's make in differential Manchester."""

import unittest

import frames
from programs import BUILD, FolderCase, decode, json_lines, run

DATA = frames.spelt(0xb38a52c7, 32)


def differential(bits: str, level: int) -> frames.Runs:
    """Each bit has an edge in its middle, and a 0 one at its start. `level` is the one before."""
    runs = []
    for bit in bits:
        level = level if bit == "1" else -level
        runs += [400 * level, -400 * level]
        level = -level
    return [*runs, -20000]


class Differential(FolderCase):
    def readings(self, framing: str, *presses: frames.Runs) -> list[tuple[str, str]]:
        path = self.folder / "acme.yaml"
        path.write_text("version: 1\nname: acme\ncoding: diff-manchester\nunit_us: 400\n"
                        f"length: 32\n{framing}")
        records = decode(frames.write_presses(self.folder / "sent.sub", presses), "--makes", path)
        return [(each["protocol"], each["code"]) for each in records]

    def test_the_first_bit_counts_from_the_silence(self) -> None:
        sent = (differential(first + DATA[1:], -1) * 4 for first in "10")
        self.assertEqual(self.readings("", *sent), [("acme", "b38a52c7"), ("acme", "338a52c7")])

    def test_a_sync_word_is_found_either_way_up(self) -> None:
        sent = (differential(preamble + "0001101" + DATA, -1) * 4
                for preamble in ("00000000", "01000000"))
        self.assertEqual(self.readings("sync_word: 0001101", *sent), [("acme", "b38a52c7")] * 2)

    def test_it_is_listed_as_written(self) -> None:
        self.readings("", differential(DATA, -1))
        makes = json_lines(run(BUILD / "fobrx", "protocols", "-F", "json", "--makes",
                               self.folder / "acme.yaml"))
        self.assertEqual([each["coding"] for each in makes if each["protocol"] == "acme"],
                         ["diff-manchester"])


if __name__ == "__main__":
    unittest.main()
