"""The Debian packages, installed by dpkg under a scratch root against this machine's packages."""

import shutil
import unittest
from pathlib import Path

from installed import GNURADIO_PYTHON, InstalledCase, only
from programs import BUILD, run

STATUS = Path("/var/lib/dpkg/status")


@unittest.skipUnless(shutil.which("dpkg-shlibdeps") and STATUS.exists(), "needs Debian's dpkg-dev")
class Packages(InstalledCase):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder, cwd=cls.folder)
        root = cls.folder / "root"
        database = root / "var" / "lib" / "dpkg"
        (database / "info").mkdir(parents=True)
        (database / "updates").mkdir()
        shutil.copy(STATUS, database)
        # The packages' own scripts only run ldconfig, which is for the real root.
        tools = cls.folder / "tools"
        tools.mkdir()
        (tools / "ldconfig").symlink_to("/bin/true")
        run("dpkg", f"--root={root}", f"--log={cls.folder}/log", "--force-not-root",
            "--force-script-chrootless", "--no-triggers", "--install", *cls.folder.glob("*.deb"),
            PATH=f"{tools}:/usr/sbin:/usr/bin:/sbin:/bin")
        cls.prefix = root / "usr"

    def depends(self, package: str) -> str:
        return run("dpkg-deb", "--field", only(self.folder, f"{package}_*.deb"), "Depends")

    def test_the_program_decodes(self) -> None:
        self.check_program(self.prefix)

    def test_the_example_links_by_find_package(self) -> None:
        self.check_cmake_project("find_package", f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_the_program_depends_on_its_libraries_and_not_on_gnu_radio(self) -> None:
        depends = self.depends("fobrx")
        for library in ("libfftw3-single", "libliquid", "libjansson", "libsndfile", "librtlsdr",
                        "libsoapysdr"):
            self.assertIn(library, depends)
        self.assertNotIn("gnuradio", depends)
        self.assertNotIn("python", depends)

    @unittest.skipUnless(GNURADIO_PYTHON, "built without GNU Radio")
    def test_the_blocks_land_where_debian_looks(self) -> None:
        self.assertIn("libgnuradio-runtime", self.depends("gr-fobrx"))
        only(self.prefix, "lib/python3/dist-packages/gnuradio/fobrx.*.so")
        self.check_blocks(self.prefix)


if __name__ == "__main__":
    unittest.main()
