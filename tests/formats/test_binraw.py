"""A Flipper's BinRAW files."""

import textwrap
import unittest

from recordings import BITS, CENTRE, SHORT_US, RecordingCase

FRAME = "0" * 31 + "".join("1110" if bit == "1" else "1000" for bit in BITS) + "1"


def binraw(*blocks: str) -> str:
    """Each block is a string of levels, and is padded on the left as a Flipper pads it."""
    text = (f"Filetype: Flipper SubGhz Key File\nVersion: 1\nFrequency: {CENTRE}\n"
            "Preset: FuriHalSubGhzPresetOok650Async\nProtocol: BinRAW\n"
            f"Bit: {sum(map(len, blocks))}\nTE: {SHORT_US}\n")
    for levels in blocks:
        data = int(levels, 2).to_bytes((len(levels) + 7) // 8, "big")
        text += f"Bit_RAW: {len(levels)}\nData_RAW: {data.hex(' ').upper()}\n"
    return text


class BinRaw(RecordingCase):
    def test_blocks_follow_each_other_without_their_padding(self) -> None:
        levels = FRAME * 3
        whole = binraw(levels)
        wrapped = "\n".join(textwrap.fill(line, 40) for line in whole.splitlines())
        for text in (whole, wrapped, binraw(levels[:61], levels[61:203], levels[203:])):
            outcome = self.decode(self.write("key.sub", text))
            self.assertIn("Flipper BinRAW pulses", outcome.messages)
            self.assertNotIn("warning", outcome.messages)
            self.assertEqual([(each["bits"], each["repeats"], each["freq_hz"], each["symbol_us"])
                              for each in outcome.records], [(BITS, 3, CENTRE, SHORT_US)])

    def test_damage_is_named(self) -> None:
        text = binraw(FRAME)
        for damaged, message in (
                (text[:-7], "warning: .*shorter than its Bit_RAW"),
                (text[:-1] + " 00\n", "warning: .*longer than its Bit_RAW"),
                (text.replace(f"TE: {SHORT_US}\n", ""), "error: .*no TE line"),
                (text.replace(f"TE: {SHORT_US}", "TE: 0"), "error: .*TE of '0'"),
                (text.replace("RAW: 00", "RAW: O0"), "error: .*'O0' in its Data_RAW")):
            self.assertRegex(self.decode(self.write("key.sub", damaged)).messages, message)


if __name__ == "__main__":
    unittest.main()
