"""Builds from a git URL: a scratch repository of the working tree, so that edits count."""

import shutil
import unittest
from pathlib import Path

from installed import SYSTEM_PYTHON, InstalledCase, only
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
        self.check_package(clone / "build")
        shutil.rmtree(clone)
        self.check_program(prefix)

    def check_package(self, build: Path) -> None:
        """A lone package needs its scripts and recommendations as much as one of two does."""
        if not shutil.which("dpkg-deb"):
            return
        run("cpack", "-D", "CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF", cwd=build)
        run("dpkg-deb", "--control", only(build, "fobrx_*.deb"), build / "control")
        for script in ("postinst", "prerm", "postrm"):
            self.assertIn("systemctl", (build / "control" / script).read_text())
        self.assertIn("Recommends: ca-certificates", (build / "control/control").read_text())

    def test_pip_installs_the_python_module_from_its_sdist(self) -> None:
        """The sdist is a part of the checkout, so what builds from it builds from a git URL."""
        clone, modules = self.folder / "sdist", self.folder / "modules"
        run("git", "clone", self.url, clone)
        run(SYSTEM_PYTHON, "-c", "from setuptools import build_meta; build_meta.build_sdist('.')",
            cwd=clone)
        run(SYSTEM_PYTHON, "-m", "pip", "install", "--no-build-isolation", "--no-index",
            "--no-deps", "--no-cache-dir", "--target", modules, only(clone, "fobrx-*.tar.gz"),
            CMAKE_BUILD_TYPE="Debug")
        self.check_python(modules)

    def test_the_example_links_by_fetch_content(self) -> None:
        build = self.check_cmake_project("FetchContent", f"-DFOBRX_URL={self.url}")
        self.assertNotIn("JANSSON", (build / "CMakeCache.txt").read_text())


if __name__ == "__main__":
    unittest.main()
