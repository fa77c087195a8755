"""Measures fobrx beside rtl_433 and stock GNU Radio blocks, and rewrites docs/performance.md."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import calibration
import damage
import held
import makes
import sensitivity
import speed
from programs import BUILD, SOURCE
from report import conditions, replace_figures

PARTS = ("sensitivity", "held", "makes", "damage", "calibration", "speed", "soak", "home", "feed",
         "page")
LIVE_PARTS = {"soak": ("delay", "soak"), "home": ("events", "hopping", "mqtt-soak"),
              "feed": ("feed-soak",), "page": ("page-cost", "page-soak")}
PRESSES = 20


def soak(part: str) -> str:
    """A missed target is a figure like any other, so only a run with no figures is an error."""
    command = [sys.executable, "-B", str(SOURCE / "tests" / "live" / "bench.py"), str(BUILD)]
    command += ["--only", *LIVE_PARTS[part]]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.stderr or not result.stdout:
        sys.exit(result.stdout + result.stderr)
    return f"```\n{result.stdout.rstrip()}\n```"


def measure(part: str, folder: Path, seed: int, docs: Path | None) -> str:
    if part == "speed":
        return speed.summary(folder, seed)
    if part == "held":
        return held.summary(folder, PRESSES, seed)
    if part == "makes":
        return makes.summary(folder, PRESSES, seed)
    if part == "damage":
        return damage.summary(folder, PRESSES, seed)
    if part == "calibration":
        return calibration.summary(folder, PRESSES, seed)
    if part in LIVE_PARTS:
        return soak(part)
    curves = sensitivity.measure(folder, PRESSES, seed)
    if docs:
        sensitivity.plot(curves, docs / "sensitivity.svg")
    return sensitivity.summary(curves)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--soak", action="store_true", help="add 68 minutes of fobrx listen")
    parser.add_argument("--only", choices=PARTS, help="measure one part")
    parser.add_argument("--seed", type=int, default=1, help="of the recordings (default 1)")
    parser.add_argument("--print-only", action="store_true", help="leave docs/ as it is")
    options = parser.parse_args()
    usual = [part for part in PARTS if options.soak or part not in LIVE_PARTS]
    parts = [options.only] if options.only else usual
    docs = None if options.print_only else SOURCE / "docs"
    for part in parts:
        print(f"==> Measuring {part}", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="fobrx-") as folder:
            figures = measure(part, Path(folder), options.seed, docs)
        figures += "\n\n" + conditions(" ".join([parser.prog, *sys.argv[1:]]))
        print(figures, end="\n\n", flush=True)
        if docs:
            replace_figures(docs / "performance.md", part, figures)


if __name__ == "__main__":
    main()
