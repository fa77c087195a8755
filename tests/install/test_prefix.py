"""cmake --install, under a prefix with a space in it that is then moved."""

import re
import shutil
import site
import subprocess
import unittest
from pathlib import Path

from installed import GNURADIO_PYTHON, SPIKED_BITS, VERSION, InstalledCase, only, snippet
from programs import BUILD, SOURCE, run


class Prefix(InstalledCase):
    prefix: Path
    library: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        first = cls.folder / "any prefix"
        run("cmake", "--install", BUILD, "--prefix", first)
        cls.prefix = first.rename(cls.folder / "moved")
        cls.library = only(cls.prefix, "lib*/**/libfobrx.so")

    def test_the_program_decodes(self) -> None:
        self.check_program(self.prefix)

    def test_python_imports_the_module(self) -> None:
        self.check_python(only(self.prefix, "lib*/python*/*-packages"))

    @unittest.skipUnless(GNURADIO_PYTHON, "built without GNU Radio")
    def test_gnu_radio_finds_the_blocks(self) -> None:
        self.check_blocks(self.prefix)

    @unittest.skipUnless(GNURADIO_PYTHON, "built without GNU Radio")
    def test_python_searches_the_module_folder_of_the_usual_prefixes(self) -> None:
        searched = run(GNURADIO_PYTHON, "-c", "import site; "
                       "print(*site.getsitepackages(), site.getusersitepackages())").split()
        for prefix in ("/usr", "/usr/local", site.getuserbase()):
            folder = run(GNURADIO_PYTHON, SOURCE / "cmake" / "python_folder.py", prefix).strip()
            self.assertIn(f"{prefix}/{folder}", searched)

    def test_the_library_is_versioned(self) -> None:
        self.assertEqual(self.library.resolve().name, f"libfobrx.so.{VERSION}")
        self.assertRegex(run("readelf", "--dynamic", self.library), r"SONAME.*\[libfobrx\.so\.0\]")

    def test_the_library_exports_the_public_api_and_nothing_else(self) -> None:
        headers = "".join(path.read_text() for path in self.prefix.glob("include/fobrx/*.h"))
        declared = re.findall(r"^FOBRX_API [^(]*?(\w+)\(", headers, re.MULTILINE)
        symbols = run("nm", "--dynamic", "--defined-only", self.library).splitlines()
        self.assertIn("fobrx_receiver_create", declared)
        self.assertCountEqual([line.split()[-1] for line in symbols], declared)

    def test_each_header_stands_alone_in_c_and_cpp(self) -> None:
        for header in self.prefix.glob("include/fobrx/*.h"):
            for language, standard in (("c", "c11"), ("c++", "c++11")):
                run("cc", "-x", language, f"-std={standard}", "-Wall", "-Wextra", "-Werror",
                    "-fsyntax-only", f"-I{self.prefix}/include", header)

    def test_the_example_links_by_pkg_config(self) -> None:
        commands = snippet("library.md", "sh").replace("cc ", "cc -Wall -Wextra -Werror ")
        printed = run("sh", "-ec", commands, cwd=self.new_project("pkg-config"),
                      PKG_CONFIG_PATH=self.library.parent / "pkgconfig",
                      LD_LIBRARY_PATH=self.library.parent)
        self.assertIn(SPIKED_BITS, printed)

    def test_the_example_links_by_find_package(self) -> None:
        self.check_cmake_project("find_package", f"-DCMAKE_PREFIX_PATH={self.prefix}")

    @unittest.skipUnless(shutil.which("man"), "needs man")
    def test_the_manual_page_has_every_command_and_option(self) -> None:
        program = self.prefix / "bin" / "fobrx"
        shown = subprocess.run(
            ["man", "--warnings", "--local-file", self.prefix / "share/man/man1/fobrx.1"],
            capture_output=True, text=True, check=True,
            env={"PATH": "/usr/bin:/bin", "MANWIDTH": "200"})
        self.assertEqual(shown.stderr, "")
        commands = re.findall(r"^  ([a-z]+) ", run(program, "--help"), re.MULTILINE)
        self.assertIn("decode", commands)
        for command in commands:
            section = re.split(r"\n(?=\S)", shown.stdout.split(f"\nFOBRX {command.upper()}\n")[1])
            words = run(program, command, "--help").split()[1:]
            self.assertEqual([word.rstrip(":") for word in section[0].split()],
                             [word.rstrip(":") for word in words])

    def completions(self, *words: str) -> list[str]:
        script = """source "$0"; compopt() { echo "$2"; }; COMP_WORDS=("$@")
            COMP_CWORD=$(($# - 1)); _fobrx "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
        return run("bash", "-c", script, self.prefix / "share/bash-completion/completions/fobrx",
                   self.prefix / "bin" / "fobrx", *words).split()

    def test_bash_completes_commands_options_and_values(self) -> None:
        cases = {
            ("dec",): ["decode"],
            ("decode", "--min"): ["--min-bits", "--min-confidence", "--min-snr"],
            ("decode", "-F", ""): ["text", "json", "csv"],
            ("decode", "--output", "j"): ["json"],
            ("decode", "--modulation", "="): ["ook", "fsk"],
            ("decode", "--coding", "=", "d"): ["diff-manchester"],
            ("decode", "--format", "cu"): ["cu8", "cu16"],
            ("decode", "--format", "w"): ["wav"],
            ("decode", "--format", "l"): [],
            ("listen", "--antenna", ""): [],
            ("decode", "--rate", ""): [],
            ("decode", "--invert", ""): ["default"],
            ("decode", "--save", ""): ["dirnames"],
            ("flatten", ""): ["default"],
            ("listen", "--recor"): ["--record"],
            ("listen", "--record", ""): ["default"],
            ("nonsense", "-"): [],
        }
        for words, offered in cases.items():
            with self.subTest(words):
                self.assertEqual(self.completions(*words), offered)


if __name__ == "__main__":
    unittest.main()
