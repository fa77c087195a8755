"""fobrx devices, and the status line on a terminal."""

import contextlib
import os

from rig import LiveTest, press


class Devices(LiveTest):
    def test_lists_both_kinds_with_serials(self) -> None:
        self.rig.set_fake(count=2)
        run = self.rig.fobrx("devices")
        self.assertEqual((run.status, run.stderr), (0, ""))
        self.assertEqual(
            [line.split(None, 2) for line in run.stdout.splitlines()[1:]],
            [
                ["0", "00000101", "Realtek RTL2838UHIDIR"],
                ["1", "00000102", "Realtek RTL2838UHIDIR"],
                ["driver=hackrf,serial=f00d", "f00d", "Fake radio"],
                ["driver=sdrplay,serial=f00d", "f00d", "Fake radio"],
            ],
        )

    def test_each_listed_device_opens(self) -> None:
        self.one_press()
        run = self.rig.fobrx("devices", "-F", "json")
        self.assertEqual((run.status, len(run.records)), (0, 3))
        for radio in run.records:
            self.assertEqual(self.rig.listen("-d", radio["device"], "-T", "0.01").status, 0)

    def test_searches_the_network_only_when_asked(self) -> None:
        self.assertEqual(self.rig.fobrx("devices").status, 0)
        self.assertEqual(self.rig.logged("searched_network"), [])
        self.assertEqual(self.rig.fobrx("devices", "-d", "driver=remote").status, 0)
        self.assertEqual(self.rig.logged("searched_network"), ["1"])

    def test_an_unknown_driver_is_asked_by_name(self) -> None:
        run = self.rig.fobrx("devices", "-F", "json", "-d", "driver=fake")
        self.assertEqual((run.status, run.stderr), (0, ""))
        self.assertEqual([each["device"] for each in run.records], ["driver=fake,serial=f00d"])

    def test_a_module_that_fails_to_load_is_named(self) -> None:
        self.rig.add_broken_soapy_module("libLMS7Support.so")
        run = self.rig.fobrx("devices", "-F", "json")
        self.assertEqual((run.status, len(run.records)), (0, 3))
        self.assertRegex(run.stderr, r"^fobrx: warning: .*LMS7Support.so failed to load: .*\n$")

    def test_nothing_attached(self) -> None:
        (self.rig.folder / "unplugged").touch()
        run = self.rig.fobrx("devices")
        self.assertEqual((run.status, run.stdout), (0, ""))
        self.assertIn("no radio found", run.stderr)
        self.assertIn("fobrx devices -d driver=plutosdr", run.stderr)
        self.assertNotIn("driver=hackrf", run.stderr)

    def test_a_forbidden_dongle_is_listed_with_the_udev_rule(self) -> None:
        self.rig.set_fake(fault="permission")
        run = self.rig.fobrx("devices", "-F", "json")
        self.assertEqual(run.status, 0)
        self.assertEqual((run.records[0]["device"], run.records[0]["serial"]), ("0", None))
        self.assertIn("udev rule", run.stderr)

    def test_a_dongles_name_stays_text(self) -> None:
        self.rig.set_fake(product=os.fsdecode(b'"\x1b[2J\xff'))
        text, json = self.rig.fobrx("devices"), self.rig.fobrx("devices", "-F", "json")
        self.assertEqual((text.status, json.status), (0, 0))
        self.assertIn(r'"\x1b[2J\xff', text.stdout)
        self.assertEqual(json.records[0]["name"], 'Realtek "\x1b[2J\ufffd')


class StatusLine(LiveTest):
    def watch_terminal(self, awaited: str) -> str:
        """Runs listen on a terminal until it shows `awaited`, or 8 s of the stream have passed."""
        master, terminal = os.openpty()
        self.addCleanup(os.close, master)
        run = self.rig.fobrx("listen", "-T", "8", *self.rig.listen_options,
                             stdout=terminal, stderr=terminal)
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while awaited.encode() not in shown:
                shown += os.read(master, 4096)
            run.process.terminate()
            while True:
                shown += os.read(master, 4096)
        self.assertEqual(run.status, 0)
        return shown.decode()

    def test_noise_meter_and_presses(self) -> None:
        self.one_press()
        shown = self.watch_terminal("3 presses\x1b[K")
        self.assertRegex(shown, r"\rnoise -(39|40|41) dBFS  signal \[#{6,9}\.+\] -1\d  \d press")
        self.assertNotIn("CLIPPING", shown)
        # The line is wiped before anything else is printed.
        self.assertNotRegex(shown, r"press(es)?\x1b\[K[^\r]")

    def test_clipping_gets_advice(self) -> None:
        self.rig.generate(*press(0.3, level_dbfs=10), seconds=1)
        self.assertIn("CLIPPING: try -g 20", self.watch_terminal("CLIPPING"))
        run = self.rig.listen("-T", "2", "-g", "40")
        self.assertEqual(run.status, 0)
        self.assertEqual(run.stderr.count("the input is clipping"), 1)
        self.assertNotIn("\r", run.stderr)
