"""Checks on a copy of fobrx outside the checkout. The code that they run comes from the docs."""

import os
import re
import shutil
from pathlib import Path

from programs import SOURCE, SPIKED_EXAMPLE, FolderCase, bits_of, decode, expected, run

GNURADIO_PYTHON = os.environ.get("FOBRX_GNURADIO_PYTHON", "")
SYSTEM_PYTHON = os.environ.get("FOBRX_SYSTEM_PYTHON", "/usr/bin/python3")
VERSION = os.environ.get("FOBRX_VERSION", "")
SPIKED_BITS = expected(SPIKED_EXAMPLE)[0]["bits"]


def snippet(page: str, language: str, containing: str = "") -> str:
    text = (SOURCE / "docs" / page).read_text()
    blocks: list[str] = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return next(block for block in blocks if containing in block)


def only(folder: Path, pattern: str) -> Path:
    (found,) = folder.glob(pattern)
    return found


class InstalledCase(FolderCase):
    def check_program(self, prefix: Path) -> None:
        example = prefix / "share" / "doc" / "fobrx" / "captures" / SPIKED_EXAMPLE.name
        self.assertEqual(bits_of(decode(example, program=prefix / "bin" / "fobrx")), [SPIKED_BITS])

    def check_python(self, modules: Path) -> None:
        script = (snippet("library.md", "python") + snippet("library.md", "python", "demodulate")
                  + "print(open('/proc/self/maps').read())")
        project = self.new_project("python")
        printed = run(SYSTEM_PYTHON, "-c", script, cwd=project, PYTHONPATH=modules)
        self.assertIn(f"ev1527 {SPIKED_BITS}\nTrue\n", printed)
        self.assertIn(f"sliced {SPIKED_BITS}\n", printed)
        self.assertRegex(printed, re.escape(str(self.folder)) + "/.*/libfobrx.so")
        self.assertTrue((modules / "fobrx" / "py.typed").exists())

    def check_blocks(self, prefix: Path) -> None:
        modules = only(prefix, "lib*/python*/*-packages")
        where = dict(PYTHONPATH=modules, HOME=self.folder,
                     GRC_BLOCKS_PATH=prefix / "share" / "gnuradio" / "grc" / "blocks")
        script = snippet("gnuradio.md", "python") + "print(open('/proc/self/maps').read())"
        printed = run(GNURADIO_PYTHON, "-c", script, cwd=prefix / "share/doc/fobrx", **where)
        self.assertIn(SPIKED_BITS, printed)
        self.assertIn(str(only(prefix, f"lib*/**/libgnuradio-fobrx.so.{VERSION}")), printed)
        printed = run(GNURADIO_PYTHON, "-c", snippet("gnuradio.md", "python", "demodulator"),
                      cwd=prefix / "share/doc/fobrx", **where)
        self.assertEqual(printed, f"{SPIKED_BITS}\n")
        examples = {"file_to_frames": "decoder", "demodulate": "demodulator"}
        run("grcc", "--output", self.folder, *(only(prefix, f"**/{name}.grc") for name in examples),
            **where)
        for name, block in examples.items():
            self.assertIn(f"fobrx.{block}(", (self.folder / f"{name}.py").read_text())

    def new_project(self, name: str) -> Path:
        project = self.folder / name
        (project / "captures").mkdir(parents=True)
        shutil.copy(SPIKED_EXAMPLE, project / "captures")
        (project / "example.c").write_text(snippet("library.md", "c"))
        return project

    def check_cmake_project(self, route: str, *options: str) -> Path:
        """Builds and runs the docs' example by the docs' CMake lines that mention `route`."""
        project = self.new_project(route)
        (project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.21)\nproject(example C)\n"
            "add_executable(example example.c)\n" + snippet("library.md", "cmake", route))
        run("cmake", "-S", project, "-B", project / "build", *options)
        run("cmake", "--build", project / "build")
        printed = run("sh", "-c", f"build/example < captures/{SPIKED_EXAMPLE.name}", cwd=project)
        self.assertEqual(printed, f"0.050 s  pwm  {SPIKED_BITS}\n")
        return project / "build"
