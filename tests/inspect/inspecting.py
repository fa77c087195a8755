"""Runs fobrx inspect for the tests beside this file."""

import os
import subprocess
from pathlib import Path

from programs import BUILD, FolderCase, Record, generate, json_lines, run

HAS_CAIRO = os.environ.get("FOBRX_HAS_CAIRO", "ON") == "ON"


def inspect_text(*words: object) -> str:
    return run(BUILD / "fobrx", "inspect", *words)


def inspect_json(kind: str, *words: object) -> list[Record]:
    """The objects of one type."""
    return [item for item in json_lines(inspect_text("-F", "json", *words)) if item["type"] == kind]


def attempt(*words: object, given: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run([BUILD / "fobrx", "inspect", *map(str, words)], input=given,
                          capture_output=True)


class InspectCase(FolderCase):
    def record(self, settings: str, name: str = "fob") -> Path:
        path = self.folder / f"{name}_433.92M_250k.cu8"
        self.sent = generate(path, f"format=cu8 {settings}")
        return path

    def assert_refused(self, status: int, cause: str, *words: object) -> None:
        result = attempt(*words)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(cause, result.stderr.decode())
