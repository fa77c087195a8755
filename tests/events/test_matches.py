"""The match that --events offers, and the warnings that a configuration's matches get."""

import json
import subprocess
import unittest
from pathlib import Path

from frames import Runs, interlogix, keyed, pwm, spelt, write_presses
from programs import BUILD, SOURCE, SPIKED_EXAMPLE, FolderCase, Record, decode, run

TELEFUNKEN = SOURCE.parent / "shared/captures/wild/telefunken_t-2.sub"

WARNINGS = {
    "{protocol: came-atomo}": "fits any came-atomo remote",
    "{protocol: nice-flor-s, button: 1}": "fits any nice-flor-s remote",
    "{protocol: dsc, open: true}": "fits any dsc remote",
    "{coding: ppm, nbits: 36}": "fits any remote",
    "{button: 2}": "fits any remote",
    "{protocol: ev1527, code: 9524879}": "can never fit: code is hex, and 9524879 looks decimal; "
                                         "write 91568f",
    "{code: 9524879}": "looks decimal; write 91568f",
    "{protocol: came, code: 3ffffff}": "can never fit: came sends no 'code: 3ffffff'",
    "{protocol: ev1527, serial: 595304}": "can never fit",
    "{protocol: ev1527, serial: 91568, button: 16}": "can never fit",
    "{protocol: linear, serial: 12}": "can never fit",
    "{protocol: linear, dip: 12}": "can never fit",
    "{protocol: somfy-rts, serial: 12, action: upp}": "can never fit",
    "{serial: 12, open: 1}": "can never fit",
    "{hex: 12, modulation: ask}": "can never fit",
    "{protocol: keeloq, code: 5ab6695a81636c40}": "each press of keeloq changes its code",
    "{protocol: unifan, code: 12345678}": "each press of unifan changes its code",
    "{protocol: elro-db286a, code: 1234d593}": "two codes in turn",
}
SOUND = ("{protocol: ev1527, code: 0x0091568e}", "{protocol: ev1527, code: 555151}",
         "{protocol: ev1527, serial: 91568}", "{protocol: EV1527, tristate: 0f0f 0F0F 1100}",
         "{hex: 9524879}", "{protocol: keeloq, serial: b4465a2, button: 10}",
         "{protocol: x10, house: a, button: 16, action: on}", "{protocol: bett, dip: +o-+o-+o-}",
         "{protocol: hcs362, serial: 1, check: failed, rolling: yes, coding: pwm}",
         "[{protocol: elro-db286a, code: c809d593}, {protocol: elro-db286a, code: 994785d3}]")


def unifan(serial: int, button: int, counter: int) -> Runs:
    data = serial << 8 | button << 3 | counter
    check = 0xa
    for shift in range(0, 28, 4):
        check ^= data >> shift & 0xf
    return pwm(spelt(~(data << 4 | check) & 0xffffffff, 32), 256, 29) * 4


def nice_flor_s(encrypted: int) -> Runs:
    bits = spelt(0x1f << 44 | encrypted, 52)
    return [1500, -1500, *keyed(bits, [500, -1000], [1000, -500]), 1500, -20000] * 4


class Matches(FolderCase):
    def record(self, *presses: Runs) -> Path:
        return write_presses(self.folder / "presses.sub", presses)

    def presses(self, path: Path, *options: object) -> list[Record]:
        return [each for each in decode(path, "--events", *options)
                if each["event_type"] == "press"]

    def configure(self, *matches: str) -> Path:
        path = self.folder / "config.yaml"
        path.write_text("remotes:\n  R:\n" + "".join(f"    b{at}: {match}\n"
                                                     for at, match in enumerate(matches)))
        return path

    def names(self, path: Path, *matches: str) -> list[str | None]:
        return [each["button"] for each in self.presses(path, "--config", self.configure(*matches))]

    def test_an_offer_fits_every_count_of_a_button_and_nothing_else(self) -> None:
        fan = [unifan(0x12345, 0x17, count) for count in range(8)]
        fob = [interlogix(0xf12345, count << 13 | 1 << 9) * 3 for count in range(8)]
        for own, others in ((fan, [unifan(0x12346, 0x17, 0), unifan(0x12345, 0x19, 0)]),
                            (fob, [interlogix(0xf12346, 1 << 9) * 3,
                                   interlogix(0xf12345, 2 << 9) * 3])):
            path = self.record(*own, *others)
            offer = json.dumps(self.presses(path)[0]["match"])
            self.assertEqual(self.names(path, offer), ["b0"] * 8 + [None] * 2, offer)

    def test_where_no_match_would_do_none_is_offered_and_the_text_says_why(self) -> None:
        for runs, reason in ((nice_flor_s(0x2863fc03074), "nice-flor-s: its code changes"),
                             (pwm(spelt(0xc809d593, 32), 500, 11) * 6,
                              "elro-db286a code c809d593: its presses send two codes")):
            path = self.record(runs)
            (press,) = self.presses(path)
            self.assertIsNone(press["match"])
            self.assertIn(reason, press["why_no_match"])
            text = run(BUILD / "fobrx", "decode", "--events", path)
            self.assertIn(reason, text)
            self.assertNotIn("{", text)

    def test_a_match_that_is_no_longer_offered_still_names_its_button(self) -> None:
        path = self.record(nice_flor_s(1), nice_flor_s(0x2863fc03074))
        self.assertEqual(self.names(path, "{protocol: nice-flor-s, button: 1}"), ["b0"] * 2)

    def test_a_make_s_file_can_say_which_fields_tell_a_button(self) -> None:
        path = self.record(pwm(spelt(0xabc12, 20), 400, 30) * 4)
        make = self.folder / "acme.yaml"
        head = ("version: 1\nname: acme\nrolling: true\ncoding: pwm\nunit_us: 400\nlength: 20\n"
                "symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]\nstop: zero\n"
                "fields: {id: 0-11, key: 12-15, hop: 16-19}\n")
        for identity, match in (("", None), ("identity: [id, key]",
                                             {"protocol": "acme", "id": "abc", "key": "1"})):
            make.write_text(head + identity)
            self.assertEqual(self.presses(path, "--makes", make)[0]["match"], match)

    @unittest.skipUnless(TELEFUNKEN.exists(), "the real recordings are absent")
    def test_the_code_that_closes_every_press_is_not_offered(self) -> None:
        self.assertEqual([each["match"]["code"] for each in self.presses(TELEFUNKEN)],
                         ["4055c3", "4055cc"])

    def test_leading_zeros_do_not_matter(self) -> None:
        path = self.record(pwm(spelt(0x00a512, 24), 350, 31) * 4)
        for match in ("{code: a512}", "{code: 0x0000A512}", "{serial: a51}", "{hex: a512}"):
            self.assertEqual(self.names(path, match), ["b0"], match)
        self.assertEqual(self.names(path, "{code: a512}", "{code: 00a512}"), ["b1"])
        self.assertEqual(self.names(path, "{code: a5120}", "{bits: 1010010100010010}"), [None])

    def test_a_match_that_cannot_do_what_was_meant_gets_a_warning(self) -> None:
        config = self.configure(*WARNINGS, *SOUND)
        result = subprocess.run([BUILD / "fobrx", "decode", "-q", "--config", config,
                                 SPIKED_EXAMPLE], capture_output=True, text=True, check=True)
        lines = result.stderr.splitlines()
        self.assertEqual(len(lines), len(WARNINGS), result.stderr)
        for number, (line, warning) in enumerate(zip(lines, WARNINGS.values()), start=3):
            self.assertIn(f"warning: {config}:{number}: this match", line)
            self.assertIn(warning, line)


if __name__ == "__main__":
    unittest.main()
