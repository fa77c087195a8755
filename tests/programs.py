"""Runs the built programs, for the Python tests and the benchmark."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

Record = dict[str, Any]

# Never the configuration or the names of whoever runs the tests.
os.environ["FOBRX_CONFIG"] = os.environ["STATE_DIRECTORY"] = os.devnull

SOURCE = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("FOBRX_BUILD_DIR", SOURCE / "build")).resolve()
EXAMPLES = sorted((SOURCE / "captures").glob("*_250k.c*"))
LONG_EXAMPLE = SOURCE / "captures" / "evening_433.92M_100k.cu8"
SPIKED_EXAMPLE = SOURCE / "captures" / "spike_433.92M_250k.cfile"


def run(*command: object, cwd: Path | None = None, **variables: object) -> str:
    """The command's standard output. A failure raises, with all that it printed."""
    words = [str(word) for word in command]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    result = subprocess.run(words, cwd=cwd, env=environment, stdin=subprocess.DEVNULL,
                            capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        raise RuntimeError(f"{' '.join(words)[:500]} ended with {result.returncode}:\n"
                           f"{result.stdout}{result.stderr}")
    return result.stdout


def json_lines(text: str) -> list[Record]:
    return [json.loads(line) for line in text.splitlines()]


def generate(path: Path, settings: str) -> list[Record]:
    """Writes a recording, and returns its presses."""
    return json_lines(run(BUILD / "fobrx-generate", path, *settings.split()))


def decode(path: Path, *options: object, program: Path = BUILD / "fobrx") -> list[Record]:
    return json_lines(run(program, "decode", "-F", "json", *options, path))


def expected(example: Path) -> list[Record]:
    return json_lines(example.with_suffix(".jsonl").read_text())


def bits_of(records: list[Record]) -> list[str]:
    return [record["bits"] for record in records]


class FolderCase(unittest.TestCase):
    """Gives the tests of a class one scratch folder, outside the checkout."""

    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="fobrx-")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name).resolve()
