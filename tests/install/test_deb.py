"""The Debian packages, installed by dpkg under a scratch root against this machine's packages."""

import shutil
import subprocess
import unittest
from pathlib import Path

from installed import GNURADIO_PYTHON, InstalledCase, only
from programs import BUILD, SPIKED_EXAMPLE, decode, run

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
        # The packages' own scripts run ldconfig, which is for the real root.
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

    def test_python_imports_the_module(self) -> None:
        self.check_python(self.prefix / "lib/python3/dist-packages")

    def test_the_example_links_by_find_package(self) -> None:
        self.check_cmake_project("find_package", f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_the_program_depends_on_its_libraries_and_not_on_gnu_radio(self) -> None:
        depends = self.depends("fobrx")
        for library in ("libfftw3-single", "libliquid", "libjansson", "libsndfile", "librtlsdr",
                        "libsoapysdr", "libyaml"):
            self.assertIn(library, depends)
        self.assertNotIn("gnuradio", depends)
        self.assertNotIn("python", depends)

    def test_nothing_that_apt_installs_with_it_is_gnu_radio(self) -> None:
        recommends = run("dpkg-deb", "--field", only(self.folder, "fobrx_*.deb"), "Recommends")
        self.assertNotRegex(recommends, "gnuradio|gr-fobrx")

    def test_the_service_is_off_until_enabled(self) -> None:
        self.assertEqual(list(self.prefix.parent.rglob("fobrx.service")),
                         [self.prefix / "lib/systemd/system/fobrx.service"])
        self.assertFalse((self.prefix.parent / "etc").exists())

    def test_the_service_runs_unprivileged_in_the_group_that_the_udev_rule_gives(self) -> None:
        unit = (self.prefix / "lib/systemd/system/fobrx.service").read_text().splitlines()
        self.assertIn("ExecStart=/usr/bin/fobrx listen --reconnect", unit)
        self.assertLessEqual({"DynamicUser=yes", "SupplementaryGroups=plugdev", "Restart=always"},
                             set(unit))
        rule = (self.prefix / "lib/udev/rules.d/60-fobrx.rules").read_text()
        self.assertIn('GROUP="plugdev"', rule)

    @unittest.skipUnless(shutil.which("systemd-analyze"), "needs systemd")
    def test_systemd_finds_no_fault_in_the_unit(self) -> None:
        unit = (self.prefix / "lib/systemd/system/fobrx.service").read_text()
        moved = self.folder / "fobrx.service"
        moved.write_text(unit.replace("=/usr/bin/", f"={self.prefix}/bin/"))
        checked = subprocess.run(["systemd-analyze", "verify", "--man=no", moved],
                                 capture_output=True, text=True)
        self.assertEqual(checked.returncode, 0, checked.stderr)
        self.assertNotIn("fobrx", checked.stdout + checked.stderr)

    def test_the_example_configuration_loads(self) -> None:
        example = self.prefix / "share/doc/fobrx/config.example.yaml"
        events = decode(SPIKED_EXAMPLE, "--config", example, program=self.prefix / "bin/fobrx")
        self.assertEqual([(each["event_type"], each["remote"]) for each in events],
                         [("press", "Example fob"), ("release", "Example fob")])

    @unittest.skipUnless(GNURADIO_PYTHON, "built without GNU Radio")
    def test_the_blocks_land_where_debian_looks(self) -> None:
        self.assertIn("libgnuradio-runtime", self.depends("gr-fobrx"))
        only(self.prefix, "lib/python3/dist-packages/gnuradio/fobrx.*.so")
        self.check_blocks(self.prefix)


if __name__ == "__main__":
    unittest.main()
