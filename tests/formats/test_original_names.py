"""Real recordings, which are no part of the project, decode under their recorders' names."""

import json
import re
import sys
import unittest
from pathlib import Path

from programs import SOURCE
from recordings import RecordingCase

CAPTURES = SOURCE.parent / "shared" / "captures"
STATES_A_RATE = re.compile(r"\d(k|msps)\.|\.c16$", re.IGNORECASE)


class OriginalNames(RecordingCase):
    def test_each_gives_the_records_that_it_gives_when_told_everything(self) -> None:
        entries = json.loads((CAPTURES / "manifest.json").read_text())
        self.assertTrue(entries)
        for entry in entries:
            stored = CAPTURES / entry["file"]
            link = self.folder / stored.stem / Path(entry["source"]["path"]).name
            link.parent.mkdir()
            link.symlink_to(stored)
            if stored.with_suffix(".TXT").exists():
                link.with_suffix(".TXT").symlink_to(stored.with_suffix(".TXT"))
            rate = ["-s", str(entry["rate"])]
            with self.subTest(stored.name, original=link.name):
                told = self.decode("--format", entry["format"], *rate, str(stored))
                blind = self.decode(*([] if STATES_A_RATE.search(link.name) else rate), str(link))
                self.assertNotRegex(blind.messages, "warning|error|assumed")
                for key in ("bits", "time", "symbol_us"):
                    self.assertEqual([each[key] for each in blind.records],
                                     [each[key] for each in told.records])
                for message in entry["messages"]:
                    self.assertTrue(any(message["bits"] in each["bits"] for each in blind.records))

    def test_the_samples_alone_tell_each_format(self) -> None:
        for entry in json.loads((CAPTURES / "manifest.json").read_text()):
            with self.subTest(entry["file"]):
                link = self.folder / "capture.bin"
                link.unlink(missing_ok=True)
                link.symlink_to(CAPTURES / entry["file"])
                self.assertIn(f": {entry['format']} (from the samples)",
                              self.decode(link.name).messages)


if __name__ == "__main__":
    if not CAPTURES.is_dir():
        print("skipped: the real recordings are absent")
        sys.exit(77)
    unittest.main()
