"""Writes figures into docs/performance.md, between its markers."""

import os
import platform
import re
from pathlib import Path
from typing import Sequence

from programs import BUILD, run


def table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heads, ["---"] * len(heads), *rows))


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})" if whole else "none"


def conditions(command: str) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    rtl_433 = run("sh", "-c", "rtl_433 -V 2>&1").split()[2]
    return (f"Measured by `{command}` on {model[1] if model else platform.machine()}, "
            f"{len(os.sched_getaffinity(0))} cores, "
            f"{platform.freedesktop_os_release()['PRETTY_NAME']}:\n"
            f"{run(BUILD / 'fobrx', '--version').strip()}, rtl_433 {rtl_433}, "
            f"GNU Radio {run('gnuradio-config-info', '--version').strip()}.")


def replace_figures(page: Path, name: str, figures: str) -> None:
    start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->"
    before, rest = page.read_text().split(start)
    page.write_text(f"{before}{start}{figures}\n{end}{rest.split(end)[1]}")
