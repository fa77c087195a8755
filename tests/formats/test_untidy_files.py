"""Files that were edited, cut, misnamed or are something else, and files past the limits."""

import bz2
import gzip
import io
import lzma
import os
import random
import re
import tarfile
import unittest
import zipfile
from collections.abc import Callable

import numpy as np

from recordings import (BITS, CENTRE, OFFSET, RATE, REPEATS, SECONDS, START_S, RecordingCase, chunk,
                        flipper_text, iq, press, rtl_433_text, sigmf_meta, wav)

STEM = "fob_433.92M_200k"
MEBIBYTE = 1 << 20
SAVED_AS: dict[str, Callable[[str], bytes | str]] = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, high byte first": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16, cut in a unit": lambda text: text.encode("utf-16") + b" ",
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "upper case": str.upper,
    "lower case": str.lower,
    "stray spaces": lambda text: re.sub(r"(?<!core)([:=\n]) ?", r" \1\t ", text),
    "no last line break": str.rstrip,
    "padded with zeros": lambda text: text + "\0" * 100}


class AsPeopleSaveThem(RecordingCase):
    def test_pulse_files_and_sidecars(self) -> None:
        self.write("p.C16", iq("<i2"))
        self.write("s.sigmf-data", iq("<i2"))
        texts = {"f.sub": flipper_text(), "r.ook": rtl_433_text(),
                 "p.TXT": f"center_frequency={CENTRE}\nsample_rate={RATE}\n",
                 "s.sigmf-meta": sigmf_meta("ci16_le")}
        for name, text in texts.items():
            for how, save in SAVED_AS.items():
                with self.subTest(name, how=how):
                    self.write(name, save(text))
                    self.assert_is_the_press(self.decode(name.replace(".TXT", ".C16")))

    def test_commas_and_dashes_in_pulses(self) -> None:
        for separator in (",", ", ", "\t", "\xa0"):
            for name, text in (("f.sub", flipper_text()), ("r.ook", rtl_433_text())):
                changed = re.sub(r"(?<=\d) (?=-?\d)", separator, text).replace("-", "\u2212")
                self.assert_is_the_press(self.decode(self.write(name, changed)))

    def test_commas_and_another_encoding_in_sidecars(self) -> None:
        self.write("p.TXT", "sample_rate=200,000,\ncenter_frequency=433,92 MHz\n")
        self.assert_is_the_press(self.decode(self.write("p.C16", iq("<i2"))))
        meta = sigmf_meta("cu8", sample_rate="200000", author="X").replace("[]", "[NaN,],")
        self.write("s.sigmf-meta", meta.replace("X", "Zoë").encode("latin-1"))
        self.assert_is_the_press(self.decode(self.write("s.sigmf-data", iq("u1"))))

    def test_utf_16_keeps_its_letters(self) -> None:
        name = self.write("clé 🔑.dat", iq("u1"))
        meta = sigmf_meta("cu8", dataset="X").replace("X", name)
        self.assert_is_the_press(self.decode(self.write("s.sigmf-meta", meta.encode("utf-16"))))

    def test_notes_that_are_not_unicode_are_passed_over(self) -> None:
        self.write("s.sigmf-data", iq("u1"))
        texts = {"s.sigmf-meta": sigmf_meta("cu8", author="NOTE"),
                 "f.sub": "# NOTE\n" + flipper_text()}
        for name, text in texts.items():
            for note in (b"\xe9" * 5000, b"\xf5\xa1\xb0\xa1", b"\xed\xa0\x80"):
                contents = text.encode().replace(b"NOTE", note)
                self.assert_is_the_press(self.decode(self.write(name, contents)))
            lone_surrogate = text.replace("NOTE", "\ud83d").encode("utf-16", "surrogatepass")
            self.assert_is_the_press(self.decode(self.write(name, lone_surrogate)))

    def test_the_flipper_preset_gives_the_modulation(self) -> None:
        custom = "FuriHalSubGhzPresetCustom\nCustom_preset_data: 02 0D 12 {} 00 00 12 00"
        for preset, modulation in (("FuriHalSubGhzPreset2FSKDev476Async", "fsk"),
                                   (custom.format("04"), "fsk"), (custom.format("30"), "ook")):
            records = self.decode(self.write("f.sub", flipper_text(preset))).records
            self.assertEqual([each["modulation"] for each in records], [modulation])

    def test_noise_pulses_around_a_press_make_no_record(self) -> None:
        rng = random.Random(4)
        noise = [" ".join(str(sign * (32 + round(rng.expovariate(1 / 400))))
                          for _ in range(256) for sign in (1, -1)) for _ in range(20)]
        lines = "".join(f"RAW_Data: {line}\n" for line in noise)
        text = flipper_text().replace("RAW_Data", lines + "RAW_Data", 1) + lines
        records = self.decode(self.write("noisy.sub", text)).records
        self.assertEqual([each["bits"] for each in records], [BITS])


class Segments(RecordingCase):
    def second_press(self, first: dict[str, object], second: dict[str, object]) -> dict[str, float]:
        captures = [{"sample_start": 0, "frequency": CENTRE} | first,
                    {"sample_start": round(RATE * SECONDS)} | second]
        self.write("a.sigmf-data", iq("u1") * 2)
        records = self.decode(self.write("a.sigmf-meta", sigmf_meta("cu8", captures))).records
        self.assertEqual([(each["bits"], each["repeats"]) for each in records],
                         [(BITS, REPEATS)] * 2)
        self.assertAlmostEqual(records[0]["time"], START_S, delta=0.001)
        return records[1]

    def test_the_global_index_tells_of_lost_samples(self) -> None:
        record = self.second_press({"global_index": 777}, {"global_index": 777 + 5 * RATE})
        self.assertAlmostEqual(record["time"], 5 + START_S, delta=0.001)
        self.assertAlmostEqual(record["freq_hz"], CENTRE + OFFSET, delta=2000)

    def test_so_do_timestamps(self) -> None:
        record = self.second_press({"datetime": "2024-12-31T23:59:58.5Z"},
                                   {"datetime": "2025-01-01T00:00:01.75Z"})
        self.assertAlmostEqual(record["time"], 3.25 + START_S, delta=0.001)

    def test_a_retune_changes_the_frequency_and_time_runs_on(self) -> None:
        record = self.second_press({}, {"frequency": 315e6})
        self.assertAlmostEqual(record["time"], SECONDS + START_S, delta=0.001)
        self.assertAlmostEqual(record["freq_hz"], 315e6 + OFFSET, delta=2000)

    def test_samples_may_end_before_the_last_capture(self) -> None:
        captures = [{"sample_start": 0, "frequency": CENTRE}, {"sample_start": 10 * RATE}]
        self.write("a.sigmf-meta", sigmf_meta("cu8", captures))
        self.write("a.sigmf-data", iq("u1"))
        self.assert_is_the_press(self.decode("a.sigmf-data"), warning="shorter")


class Mistakes(RecordingCase):
    def test_a_file_cut_in_mid_sample_decodes_with_a_notice(self) -> None:
        cut_files = {f"{STEM}.cu8": iq("u1")[:-1], f"{STEM}.cfile": iq("<f4")[:-3],
                     f"{STEM}.wav": wav(press(), "<i2")[:-1001],
                     "f.sub": flipper_text().encode() + b"RAW_Data: 350 -"}
        for name, contents in cut_files.items():
            self.assert_is_the_press(self.decode(self.write(name, contents)), warning="cut off")

    def test_samples_that_contradict_the_name(self) -> None:
        numbers = {"cu8": "u1", "cs8": "i1", "cu16": "<u2", "cs16": "<i2", "cf32": "<f4",
                   "cf64": "<f8"}
        for true, number in numbers.items():
            for claimed in numbers.keys() - {true}:
                outcome = self.decode(self.write(f"{STEM}.{claimed}", iq(number)))
                self.assertRegex(outcome.messages, f"warning: .* look like {true}, not {claimed}")

    def test_iq_that_is_said_to_be_levels(self) -> None:
        for arguments in (["--format", "s16", f"{STEM}.s16"], [f"{STEM}.am.s16"]):
            # The first frame is enough, and as levels all four take seconds to search.
            self.write(arguments[-1], iq("<i2")[:4 * round(RATE * (START_S + 0.03))])
            self.assertRegex(self.decode(*arguments).messages,
                             "warning: .* look like cs16, not s16 .* try --format cs16")

    def test_samples_that_tell_nothing_are_refused(self) -> None:
        for contents in (bytes(100_000), np.random.default_rng(1).bytes(100_000), iq("<i2")[:40]):
            self.assert_refused(self.decode(self.write("capture.bin", contents)), "--format")

    def test_other_kinds_of_file_are_named(self) -> None:
        zipped, tarred = io.BytesIO(), io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.writestr("a.cu8", iq("u1"))
        with tarfile.open(fileobj=tarred, mode="w") as bundle:
            bundle.addfile(tarfile.TarInfo("a.sigmf-meta"))
        key = ("Filetype: Flipper SubGhz Key File\nVersion: 1\nFrequency: 433920000\n"
               "Protocol: Princeton\nBit: 24\nKey: 00 00 00 00 00 95 D5 D4\n")
        cases: list[tuple[str, bytes | str, str]] = [
            ("a.cu8.gz", gzip.compress(b"x"), "gzip"), ("a.cu8", bz2.compress(b"x"), "bzip2"),
            ("a.xz", lzma.compress(b"x"), "xz"), ("a.zip", zipped.getvalue(), "zip archive"),
            ("a.sigmf", tarred.getvalue(), "tar archive"), ("key.sub", key, "key file.*Princeton"),
            ("tv.ir", "Filetype: IR signals file\n", "IR signals file"),
            ("page.cu8", "<html>\n<title>404 Not Found</title>\n", "it is text"),
            ("raw.wav", iq("u1"), "no WAV header"),
            ("short.wav", wav(press(), "u1")[:30], "cut off"),
            ("header.wav", wav(press(), "u1")[:44], "no samples"),
            ("surround.wav", wav(press(), "u1", 4), "4 channels"),
            ("empty.sub", flipper_text().split("RAW_Data")[0], "no pulses"),
            ("odd.ook", ";pulse data\n350\n350 1050\n", "line 2: a pulse has no gap"),
            ("alone.sigmf-meta", sigmf_meta("cu8"), "sigmf-data file is missing")]
        for name, contents, cause in cases:
            with self.subTest(name):
                self.assert_refused(self.decode(self.write(name, contents)), cause)
        self.assert_refused(self.decode("."), "folder")

    def test_faulty_sidecars_are_named(self) -> None:
        self.write("a.sigmf-data", iq("u1"))
        backwards = [{"sample_start": 9}, {"sample_start": 3}]
        for meta, cause in (("", "empty"), ('{\n"global": oops}', "not valid JSON: line 2"),
                            ("[]", "no global"), (sigmf_meta("cq9"), "'cq9'"),
                            (sigmf_meta("cu8", sample_rate="fast"), "core:sample_rate"),
                            (sigmf_meta("cu8", num_channels=2), "2 interleaved channels"),
                            (sigmf_meta("cu8", backwards), "not in order"),
                            (sigmf_meta("cu8", dataset="../a"), "same folder")):
            with self.subTest(cause):
                self.assert_refused(self.decode(self.write("a.sigmf-meta", meta)), cause)
        self.write("p.TXT", "\nsample_rate=fast\n")
        self.assert_refused(self.decode(self.write("p.C16", iq("<i2"))), "line 2 .*'fast'")
        self.assert_is_the_press(self.decode("-s", "200k", "p.C16"), None)

    def test_a_pipe_in_place_of_a_sidecar_does_not_block(self) -> None:
        os.mkfifo(self.folder / f"{STEM}.TXT")
        outcome = self.decode(self.write(f"{STEM}.C16", iq("<i2")))
        self.assert_is_the_press(outcome, warning="not a regular file")

    def test_pulses_before_a_faulty_line_still_count(self) -> None:
        outcome = self.decode(self.write("f.sub", flipper_text() + "RAW_Data: 350 -1O50 350\n"))
        self.assertEqual((outcome.status, [each["bits"] for each in outcome.records]), (1, [BITS]))
        self.assertIn("line 10: '-1O50' is not a time", outcome.messages)

    def test_input_past_a_limit_is_refused(self) -> None:
        self.write("a.sigmf-data", iq("u1"))
        self.write("p.C16", iq("<i2"))
        header = flipper_text().split("RAW_Data")[0]
        cases: list[tuple[str, bytes | str, str]] = [
            ("a.sigmf-meta", " " * (16 * MEBIBYTE + 1), "16 MiB"),
            ("a.sigmf-meta", "[" * 65 + "]" * 65, "64 levels"),
            ("a.sigmf-meta", "[" + "0," * 1_000_000 + "0]", "1,000,000 values"),
            ("a.sigmf-meta", sigmf_meta("cu8", sample_rate=65e6), "8 kS/s to 64 MS/s"),
            ("a.sigmf-meta", sigmf_meta("cu8", sample_rate=-1), "8 kS/s to 64 MS/s"),
            ("fob_100Msps.cu8", iq("u1"), "8 kS/s to 64 MS/s"),
            ("p.TXT", "a note\n" * MEBIBYTE, "1 MiB"),
            ("a.wav", wav(press(), "u1", before=chunk(b"JUNK", bytes(MEBIBYTE))), "1 MiB"),
            ("a.sub", header + "RAW_Data:" + " 1 -1" * MEBIBYTE, "line 6 .* 1 MiB"),
            ("a.sub", header + "RAW_Data: 350 -2000000001\n", "2,000 s")]
        for name, contents, limit in cases:
            with self.subTest(name, limit=limit):
                self.assert_refused(self.decode(self.write(name, contents)), limit)

    def test_the_longest_pulses_are_read(self) -> None:
        text = flipper_text() + "RAW_Data: -2000000000 -2000000000 2000000000 2000000000\n" * 500
        self.assert_is_the_press(self.decode(self.write("f.sub", text)))


if __name__ == "__main__":
    unittest.main()
