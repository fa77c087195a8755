"""--save and --record, and reading their files back."""

import json
import os
import resource
import shutil
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path

from rig import RATE, LiveTest, Record, press

MARGIN_S = 0.15
SAMPLE_BYTES = {"cu8": 2, "ci8": 2, "ci16_le": 4, "cf32_le": 8}


def limit_files(size_bytes: int) -> Callable[[], None]:
    """Makes a write fail part way, as a full disk does."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, size_bytes))


def data_of(meta: Path) -> bytes:
    return meta.with_suffix(".sigmf-data").read_bytes()


class SavingTest(LiveTest):
    def saved(self) -> list[Path]:
        return sorted((self.rig.folder / "bursts").glob("*.sigmf-meta"))

    def valid_meta(self, path: Path) -> Record:
        """Checks what SigMF demands of a pair of files."""
        meta: Record = json.loads(path.read_text())
        self.assertEqual(set(meta), {"global", "captures", "annotations"})
        self.assertEqual(meta["global"]["fobrx:version"], 1)
        self.assertEqual(meta["global"]["core:extensions"][0]["name"], "fobrx")
        count, rest = divmod(len(data_of(path)), SAMPLE_BYTES[meta["global"]["core:datatype"]])
        self.assertEqual(rest, 0)
        for entries in (meta["captures"], meta["annotations"]):
            starts = [entry["core:sample_start"] for entry in entries]
            self.assertEqual(starts, sorted(starts))
            for entry in entries:
                end = entry["core:sample_start"] + entry.get("core:sample_count", 0)
                self.assertLessEqual(end, count)
        return meta

    def annotated(self, path: Path) -> list[Record]:
        notes = self.valid_meta(path)["annotations"]
        return [note["fobrx:record"] for note in notes if "fobrx:record" in note]

    def read_back(self, *paths: Path) -> list[Record]:
        run = self.rig.fobrx("decode", "-F", "json", *map(str, paths))
        self.assertEqual(run.status, 0, run.stderr)
        return run.records


class SaveFromListen(SavingTest):
    def test_each_press_reads_back_from_either_kind_of_radio(self) -> None:
        presses = self.two_presses()
        for device, datatype in (("0", "cu8"), ("driver=fake", "cf32_le")):
            run = self.rig.listen("-d", device, "-T", "2", "--save", "bursts")
            self.assert_hears(run, presses)
            # The fakes outrun the clock here, so the names need not be in the order of the presses.
            paths = sorted(self.saved(), key=lambda path: float(self.annotated(path)[0]["time"]))
            self.assertEqual([self.annotated(path) for path in paths],
                             [[record] for record in run.records])
            for path, heard in zip(paths, run.records):
                self.assertRegex(path.name, r"^\d{8}T\d{6}\.\d{3}Z\.sigmf-meta$")
                self.assertEqual(self.valid_meta(path)["global"]["core:datatype"], datatype)
                (again,) = self.read_back(path)
                self.assertEqual(again["bits"], heard["bits"])
                self.assertEqual(again["repeats"], heard["repeats"])
                self.assertAlmostEqual(again["freq_hz"], heard["freq_hz"], delta=1e3)
            shutil.rmtree(self.rig.folder / "bursts")

    def test_a_signal_during_a_held_button_leaves_valid_files(self) -> None:
        sent = self.rig.generate(*press(0.3, repeats=100), seconds=5)[0]
        self.rig.set_fake(speed=1)
        for number in (signal.SIGINT, signal.SIGTERM):
            run = self.rig.listen("--save", "bursts", "--record", f"all{number:d}")
            run.wait_for_records(1)
            self.assertEqual(run.stop(number), 0)
            self.assertCountEqual(
                [record for path in self.saved() for record in self.annotated(path)], run.records
            )
            whole = self.rig.folder / f"all{number:d}.sigmf-meta"
            self.valid_meta(whole)
            for path in (self.saved()[0], whole):
                self.assertEqual({each["bits"] for each in self.read_back(path)}, {sent["bits"]})
            shutil.rmtree(self.rig.folder / "bursts")

    def test_after_a_kill_the_samples_still_open(self) -> None:
        sent = self.rig.generate(*press(0.3, repeats=100), seconds=5)[0]
        run = self.rig.listen("--save", "bursts", "--record", "all")
        run.wait_for_records(3)
        run.stop(signal.SIGKILL)
        for path in (self.saved()[0], self.rig.folder / "all.sigmf-meta"):
            self.assertEqual({each["bits"] for each in self.read_back(path)}, {sent["bits"]})

    def test_a_full_disk_leaves_valid_files(self) -> None:
        presses = self.one_press()
        run = self.rig.listen("--save", "bursts", "--bias-tee", preexec_fn=limit_files(600_001))
        self.assert_fails(run, 1, "cannot save bursts in bursts: File too large")
        self.assertEqual(self.rig.last("bias"), 0)
        self.valid_meta(self.saved()[0])
        self.assert_bits(self.read_back(self.saved()[0]), presses)

    def test_an_unusable_folder_is_refused_before_the_radio_opens(self) -> None:
        (self.rig.folder / "file").touch()
        self.assert_fails(self.rig.listen("--save", "file"), 1, "Not a directory")
        self.assert_fails(self.rig.listen("--record", "no/all"), 1, "No such file")
        self.assert_fails(self.rig.listen("--record", "empty/"), 1, "Is a directory")
        self.assertEqual(self.rig.logged("claimed"), [])


class RecordFromListen(SavingTest):
    def test_keeps_every_sample(self) -> None:
        presses = self.two_presses()
        self.assert_hears(self.rig.listen("-T", "2", "--record", "all.sigmf-data"), presses)
        path = self.rig.folder / "all.sigmf-meta"
        self.assertTrue(data_of(path) == (self.rig.folder / "capture.cu8").read_bytes())
        meta = self.valid_meta(path)
        self.assertEqual(meta["global"]["core:sample_rate"], RATE)
        self.assertEqual(meta["global"]["core:hw"], "RTL-SDR 0 (serial 00000101)")
        self.assertEqual(meta["captures"][0]["core:frequency"], 433.92e6)
        self.assert_bits(self.read_back(path), presses)
        self.assert_bits(self.read_back(self.rig.folder / "all"), presses)

    def test_messages_stay_out_of_it_when_standard_error_is_closed(self) -> None:
        presses = self.one_press()
        run = self.rig.listen("-T", "1", "--record", "all", preexec_fn=lambda: os.close(2))
        self.assert_hears(run, presses)
        self.assert_bits(self.read_back(self.rig.folder / "all.sigmf-meta"), presses)

    def test_overwrites_nothing(self) -> None:
        for name in ("a.sigmf-meta", "b.sigmf-data"):
            (self.rig.folder / name).write_text("mine")
            self.assert_fails(self.rig.listen("--record", name[0]), 1, "already exists")
            self.assertEqual((self.rig.folder / name).read_text(), "mine")
        self.assertEqual(len(list(self.rig.folder.glob("*.sigmf-*"))), 2)

    def test_a_full_disk_leaves_valid_files(self) -> None:
        presses = self.one_press()
        run = self.rig.listen("--record", "all", preexec_fn=limit_files(1_200_001))
        self.assert_fails(run, 1, "cannot record to all.sigmf-data: File too large")
        self.assert_bits(run.records, presses)
        self.valid_meta(self.rig.folder / "all.sigmf-meta")
        self.assert_bits(self.read_back(self.rig.folder / "all.sigmf-meta"), presses)


class SaveFromDecode(SavingTest):
    def cut(self, name: str) -> list[Record]:
        run = self.rig.fobrx("decode", "-F", "json", "--save", "bursts", name)
        self.assertEqual(run.status, 0, run.stderr)
        return run.records

    def generate(self, *words: str, seconds: float, name: str = "long_250k.cu8") -> list[Record]:
        return self.rig.generate(*words, seconds=seconds, rate=250_000, name=name)

    def test_cuts_exact_samples_with_quiet_either_side(self) -> None:
        for ending in ("cu8", "cs8", "cs16", "cf32"):
            name = f"long_250k.{ending}"
            presses = self.generate(
                *press(0.05), *press(4, fob="ppm"), *press(9, fob="fsk-nrz"), seconds=9.5, name=name
            )
            self.assert_bits(self.cut(name), presses)
            self.assert_bits(self.read_back(*self.saved()), presses)
            whole = (self.rig.folder / name).read_bytes()
            for path, sent in zip(self.saved(), presses, strict=True):
                meta = self.valid_meta(path)
                size = SAMPLE_BYTES[meta["global"]["core:datatype"]]
                first = meta["captures"][0]["core:global_index"]
                self.assertTrue(whole.startswith(data_of(path), first * size))
                start_s, end_s = first / 250e3, (first + len(data_of(path)) / size) / 250e3
                self.assertAlmostEqual(start_s, max(sent["start_s"] - MARGIN_S, 0), delta=0.05)
                self.assertAlmostEqual(end_s, min(sent["end_s"] + MARGIN_S, 9.5), delta=0.08)
            shutil.rmtree(self.rig.folder / "bursts")

    def test_a_long_hold_with_another_fob_inside_is_one_recording(self) -> None:
        self.generate(
            *press(0.5, repeats=500, offset_hz=60e3), *press(7, fob="ppm", offset_hz=-60e3),
            seconds=25,
        )
        records = self.cut("long_250k.cu8")
        (path,) = self.saved()
        self.assertCountEqual(self.annotated(path), records)
        self.assertEqual(sum(record["repeats"] for record in self.read_back(path)), 504)

    def test_keeps_a_burst_that_does_not_decode(self) -> None:
        self.generate(*press(1, runs="20000 -1000", repeats=1), seconds=2)
        self.assertEqual(self.cut("long_250k.cu8"), [])
        (path,) = self.saved()
        (note,) = self.valid_meta(path)["annotations"]
        self.assertEqual(note["core:label"], "not decoded")
        self.assertLess(note["core:freq_lower_edge"], 30e3)
        self.assertGreater(note["core:freq_upper_edge"], 30e3)

    def test_overwrites_nothing_and_takes_any_file_name(self) -> None:
        name = os.fsdecode(b'a"\xff\n_250k.cu8')
        self.generate(*press(0.3), seconds=1, name=name)
        self.cut(name)
        (first,) = self.saved()
        self.assertIn('a"\ufffd\n', self.valid_meta(first)["global"]["core:description"])
        first.write_text("mine")
        self.cut(name)
        self.assertEqual((first.read_text(), len(self.saved())), ("mine", 2))

    def test_ctrl_c_on_a_pipe_finishes_the_burst_in_hand(self) -> None:
        sent = self.generate(*press(0.3, repeats=100), seconds=2)[0]
        arguments = "decode -F json --format cu8 -s 250k --save bursts -".split()
        run = self.rig.fobrx(*arguments, stdin=subprocess.PIPE)
        assert run.process.stdin
        with run.process.stdin as pipe:
            pipe.write((self.rig.folder / "long_250k.cu8").read_bytes())
            pipe.flush()
            self.assertEqual(run.stop(), -signal.SIGINT)
        (path,) = self.saved()
        self.assertRegex(path.name, r"^stdin_00000\.1\d\ds\.sigmf-meta$")
        self.assert_bits(self.annotated(path), [sent])
        self.assert_bits(self.read_back(path), [sent])

    def test_a_pulse_file_has_no_samples_to_save(self) -> None:
        (self.rig.folder / "fob.sub").write_text(
            "Filetype: Flipper SubGhz RAW File\nVersion: 1\nFrequency: 433920000\n"
            "Protocol: RAW\nRAW_Data: 350 -1050 1050 -350\n"
        )
        self.assert_fails(self.rig.fobrx("decode", "--save", "bursts", "fob.sub"), 1, "timings")


class FormatVersion1(SavingTest):
    """The files in version1/ were written by fobrx 0.1.0. Every later release must read them."""

    folder = Path(__file__).resolve().parent / "version1"

    def test_saved_burst(self) -> None:
        (record,) = self.read_back(self.folder / "burst.sigmf-meta")
        self.assertEqual((record["hex"], record["repeats"]), ("a5c31e", 2))
        self.assertAlmostEqual(record["freq_hz"], 433.93e6, delta=1e3)

    def test_recorded_stream_with_a_gap(self) -> None:
        path = self.folder / "stream.sigmf-meta"
        before, after = self.read_back(path)
        self.assertEqual((before["hex"], after["hex"]), ("a5c31e", "a5c31e"))
        self.assertAlmostEqual(before["time"], 0.02, delta=0.002)
        self.assertAlmostEqual(after["time"], 1.03, delta=0.002)
