"""Builds from a git URL: a scratch repository of the working tree, so that edits count."""

import shutil
import unittest
from pathlib import Path

from installed import SYSTEM_PYTHON, InstalledCase
from programs import SOURCE, run


def not_source(folder: str, names: list[str]) -> list[str]:
    return [name for name in names
            if name == ".git" or Path(folder, name, "CMakeCache.txt").exists()]


@unittest.skipUnless(shutil.which("git"), "needs git")
class FromGit(InstalledCase):
    url: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        origin = cls.folder / "origin"
        shutil.copytree(SOURCE, origin, symlinks=True, ignore=not_source)
        for command in ("init --initial-branch=main", "add --all", "commit --message=snapshot"):
            run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                *command.split(), cwd=origin, GIT_CONFIG_GLOBAL="/dev/null")
        cls.url = origin.as_uri()

    def test_a_clone_builds_installs_and_decodes(self) -> None:
        clone, prefix = self.folder / "clone", self.folder / "prefix"
        run("git", "clone", self.url, clone)
        # As on a machine with no GNU Radio. A debug build is the quickest to compile.
        run("cmake", "-S", clone, "-B", clone / "build", "-DFOBRX_TESTS=OFF",
            "-DCMAKE_DISABLE_FIND_PACKAGE_Gnuradio=ON", "-DCMAKE_BUILD_TYPE=Debug",
            f"-DCMAKE_INSTALL_PREFIX={prefix}")
        run("cmake", "--build", clone / "build", "--target", "install")
        shutil.rmtree(clone)
        self.check_program(prefix)

    def test_pip_installs_the_python_module(self) -> None:
        modules = self.folder / "modules"
        run(SYSTEM_PYTHON, "-m", "pip", "install", "--no-build-isolation", "--no-index",
            "--no-deps", "--no-cache-dir", "--target", modules, f"git+{self.url}",
            CMAKE_BUILD_TYPE="Debug")
        self.check_python(modules)

    def test_the_example_links_by_fetch_content(self) -> None:
        build = self.check_cmake_project("FetchContent", f"-DFOBRX_URL={self.url}")
        self.assertNotIn("JANSSON", (build / "CMakeCache.txt").read_text())


if __name__ == "__main__":
    unittest.main()
