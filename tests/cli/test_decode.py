"""fobrx decode as a user meets it: options, styles, messages and exit statuses."""

import csv
import io
import json
import os
import shutil
import unittest

import numpy as np

from programs import json_lines, run
from recordings import (BITS, CENTRE, OFFSET, PRESS, REPEATS, SHORT_US, RecordingCase, encode,
                        generated, iq, press, sigmf_meta)

NAME = "fob_433.92M_200k.cu8"


class PressCase(RecordingCase):
    def setUp(self) -> None:
        super().setUp()
        self.write(NAME, iq("u1"))

    def bits(self, *arguments: str) -> list[str]:
        outcome = self.decode(*arguments)
        self.assertEqual(outcome.status, 0, outcome.messages)
        return [each["bits"] for each in outcome.records]


class Options(PressCase):
    def test_help_and_version_go_to_standard_output(self) -> None:
        for arguments, text in ((["--help"], "decode"), (["decode", "-h"], "--min-confidence"),
                                (["help", "decode"], "--swap-iq"), (["-V"], "fobrx 0."),
                                (["decode", "--version"], "fobrx 0.")):
            outcome = self.fobrx(*arguments)
            self.assertEqual((outcome.status, outcome.messages), (0, ""))
            self.assertIn(text, outcome.output)

    def test_wrong_usage_exits_with_2_and_names_the_cause(self) -> None:
        for arguments, cause in (
                ("--rat 1M", "unknown option '--rat'"), ("-Z", "unknown option '-Z'"),
                ("-s", "--rate needs a value"), ("-s fast", "not 'fast'"), ("-s 1k", "8k to 64M"),
                ("-s nan", "not 'nan'"), ("-f 433.92", "such as 433.92M"), ("--format mp3", "cu8"),
                ("-F xml", "text, json or csv"), ("--coding morse", "manchester"),
                ("--modulation psk", "ook"), ("--symbol-us 0", "1 to 100000"),
                ("--min-bits 1.5", "whole number"), ("--min-confidence 2", "0 to 1"),
                ("--invert=yes", "takes no value")):
            with self.subTest(arguments):
                self.assert_refused(self.fobrx("decode", NAME, *arguments.split()), cause, 2)
        self.assert_refused(self.fobrx("decode"), "name a recording", 2)
        self.assert_refused(self.fobrx(NAME), f"fobrx decode {NAME}", 2)
        self.assertEqual(self.fobrx().status, 2)

    def test_every_spelling_of_an_option(self) -> None:
        name = self.write("-fob.cu8", iq("u1"))
        for spelling in ("-s 200k", "-s200000", "--rate=2e5", "--rate 0.2M", "-qs 200k"):
            self.assert_is_the_press(self.decode(*spelling.split(), "--", name), None)

    def test_overrides_reach_the_receiver(self) -> None:
        self.assertEqual(self.bits(NAME, "--each-frame"), [BITS] * REPEATS)
        self.assertEqual(self.bits(NAME, "--invert"), [BITS.translate(str.maketrans("01", "10"))])
        self.assertEqual(self.bits(NAME, "--min-bits", "25"), [])
        self.assertEqual(self.bits(NAME, "--modulation", "OOK", "--coding", "pwm", "--symbol-us",
                                   str(SHORT_US), "--min-confidence", "0"), [BITS])
        chips = "".join("1110" if bit == "1" else "1000" for bit in BITS)
        self.assertIn(chips, self.bits(NAME, "--coding", "nrz")[0])

    def test_quiet_and_verbose(self) -> None:
        self.assertEqual(self.decode("-q", NAME).messages, "")
        self.assertEqual(len(self.decode(NAME).messages.splitlines()), 1)
        self.assertRegex(self.decode("-v", NAME).messages, r"burst from 0\.0\d+ to")

    def test_verbose_says_why_a_frame_was_dropped(self) -> None:
        frame = [run for bit in BITS for run in ((1050, -350) if bit == "1" else (350, -1050))]
        runs = (frame + [350, -10850]) * 4 + frame[:31] + [-300000]
        self.write("cut.txt", " ".join(map(str, [-300000] + runs)).encode())
        outcome = self.decode("-v", "cut.txt")
        self.assertEqual([each["bits"] for each in outcome.records], [BITS])
        self.assertIn("dropped 1 frame of 16 bits: a repeat that is cut off", outcome.messages)


class Output(PressCase):
    def test_text_groups_the_bits_and_has_no_colour_in_a_pipe(self) -> None:
        output = self.fobrx("decode", NAME).output
        self.assertRegex(output, r"0\.050 s  433\.950 MHz  ook pwm .* x4 +24 bits  74d516")
        self.assertIn("01110100 11010101 00010110\n", output)
        self.assertNotIn("\033", output)

    def test_csv_holds_every_json_key_with_the_same_value(self) -> None:
        [record] = self.decode(NAME).records
        [row] = csv.DictReader(io.StringIO(self.fobrx("decode", "-F", "csv", NAME).output))
        for key, value in record.items():
            self.assertEqual(row[key] if isinstance(value, str) else json.loads(row[key] or "null"),
                             value, key)

    def test_an_awkward_file_name_stays_text(self) -> None:
        name = self.write(os.fsdecode(b'=a,"b"\n\x1b[2J\xff_200k.cu8'), iq("u1"))
        readable = name.replace(os.fsdecode(b"\xff"), "\ufffd")
        self.assertEqual(self.decode(name).records[0]["file"], readable)
        [row] = csv.DictReader(io.StringIO(self.fobrx("decode", "-F", "csv", name).output))
        self.assertEqual(row["file"], f"./{readable}")
        outcome = self.fobrx("decode", name, NAME)
        for text in (outcome.output, outcome.messages):
            self.assertIn(r'=a,"b"\x0a\x1b[2J\xff_200k.cu8', text)

    def test_a_cfile_with_no_rate_decodes_with_a_notice(self) -> None:
        outcome = self.decode(self.write("fob.cfile", iq("<f4")))
        self.assertEqual([each["bits"] for each in outcome.records], [BITS])
        self.assertRegex(outcome.messages, r"1 MS/s \(assumed.* -s")

    def test_one_bad_file_does_not_stop_the_rest(self) -> None:
        self.write("b.sigmf-meta", sigmf_meta("cu8"))
        outcome = self.decode(NAME, "missing.cu8", self.write("b.sigmf-data", iq("u1")),
                              "b.sigmf-meta", self.write("empty.cu8", b""))
        self.assertEqual([each["file"] for each in outcome.records], [NAME, "b.sigmf-data"])
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.messages,
                         "(?s)error: missing.cu8: .*No such file.*error: empty.cu8: it is empty")

    def test_unreadable_input(self) -> None:
        (self.folder / "loop.cu8").symlink_to("loop.cu8")
        self.assert_refused(self.decode("loop.cu8"), "cannot open: Too many levels")
        self.assert_refused(self.decode("-"), "standard input: it is empty")
        self.assert_refused(self.decode(self.write("byte.cu8", b"\x80")), "no samples")

    @unittest.skipIf(os.geteuid() == 0, "root may read anything")
    def test_forbidden_input(self) -> None:
        (self.folder / NAME).chmod(0)
        self.assert_refused(self.decode(NAME), "Permission denied")

    def test_samples_that_are_not_numbers(self) -> None:
        values = press().copy()
        values[[100, 2000, 4000]] = [np.nan, np.inf, -np.inf]
        outcome = self.decode(self.write("fob_200k.cfile", encode(values, "<f4")))
        self.assert_is_the_press(outcome, None, "3 of 80000 samples are NaN")
        outcome = self.decode(self.write("nan_200k.cfile", encode(values * np.nan, "<f4")))
        self.assertEqual((outcome.status, outcome.records), (0, []))
        self.assertIn("80000 of 80000 samples are NaN", outcome.messages)


class Advice(PressCase):
    def test_noise(self) -> None:
        noise = encode(generated("seconds=0.5 noise_dbfs=-30"), "u1")
        outcome = self.decode(self.write("noise.cu8", noise))
        self.assertEqual((outcome.status, outcome.output), (0, ""))
        self.assertRegex(outcome.messages, "decoded in 0.4 s: no bursts; .* -(29|30|31) dBFS")
        self.assertRegex(outcome.messages, "(?s)try: the true sample rate.*try: check that")

    def test_frames_that_a_flag_held_back(self) -> None:
        self.assertRegex(self.decode("--min-bits", "99", NAME).messages,
                         "(?s)nothing decoded .* bursts? .*try: .*--min-bits")

    def test_a_bare_carrier(self) -> None:
        blip = generated("seconds=0.5 press runs=30000 repeats=1")
        self.assertIn("1 burst with a steady carrier",
                      self.decode(self.write("blip_200k.cu8", encode(blip, "u1"))).messages)


class Pulses(PressCase):
    def test_they_decode_to_the_same_record(self) -> None:
        self.assert_is_the_press(self.decode("--pulses", "out.ook", NAME))
        [record] = self.decode("out.ook").records
        self.assertEqual((record["bits"], record["repeats"]), (BITS, REPEATS))
        self.assertAlmostEqual(record["freq_hz"], CENTRE + OFFSET, delta=2000)

    @unittest.skipUnless(shutil.which("rtl_433"), "rtl_433 is not installed")
    def test_rtl_433_reads_every_frame_of_a_held_button(self) -> None:
        held = generated(f"seconds=3.2 {PRESS} repeats=60")
        self.decode("--pulses", "out.ook", self.write("held_200k.cu8", encode(held, "u1")))
        flex = "n=fob,m=OOK_PWM,s=350,l=1050,r=2000,invert"
        output = run("rtl_433", "-c", "/dev/null", "-R", 0, "-X", flex, "-F", "json", "-r",
                     "out.ook", cwd=self.folder)
        self.assertEqual([each["codes"] for each in json_lines(output)], [["{25}74d5160"]] * 60)

    @unittest.skipUnless(shutil.which("rtl_433"), "rtl_433 is not installed")
    def test_the_pulses_that_rtl_433_writes_are_read(self) -> None:
        run("rtl_433", "-c", "/dev/null", "-r", NAME, "-W", "theirs.ook", cwd=self.folder)
        self.assertEqual(self.bits("theirs.ook"), [BITS])

    def test_nothing_but_old_pulses_is_overwritten(self) -> None:
        self.assert_refused(self.decode("--pulses", NAME, "other.cu8"), "not a pulse file", 2)
        self.assertEqual((self.folder / NAME).read_bytes(), iq("u1"))
        for _ in range(2):
            self.assertEqual(self.bits("--pulses", "out.ook", NAME), [BITS])
        self.assert_refused(self.decode("--pulses", "out.ook", "./out.ook"), "also an input", 2)
        self.assert_refused(self.decode("--pulses", "out.ook", "missing.cu8"), "No such file")
        self.assertEqual(self.bits("out.ook"), [BITS])

    def test_a_failed_write_is_an_error(self) -> None:
        for path, cause in (("/dev/full", "No space left"), ("no/folder.ook", "No such file")):
            outcome = self.decode("--pulses", path, NAME)
            self.assertEqual(outcome.status, 1)
            self.assertIn(f"error: cannot write {path}: {cause}", outcome.messages)


if __name__ == "__main__":
    unittest.main()
