"""listen on the real librtlsdr, over the fake libusb."""

import signal
import time
from datetime import datetime

from rig import RATE, LiveTest, full_pipe, press, wait_until


class Hearing(LiveTest):
    def test_defaults_hear_fobs_200_khz_off(self) -> None:
        presses = self.two_presses()
        run = self.rig.listen("-T", "2")
        self.assert_hears(run, presses)
        for record, sent in zip(run.records, presses):
            self.assertAlmostEqual(record["time"], sent["start_s"], delta=0.02)
            self.assertAlmostEqual(record["freq_hz"], 433.92e6 + sent["offset_hz"], delta=3e3)
        self.assertEqual(self.rig.last("rate"), RATE)
        self.assertAlmostEqual(self.rig.last("freq"), 433.92e6, delta=500)
        self.assertEqual(self.rig.last("manual_gain"), 0)
        self.assertEqual(set(self.rig.logged("bias")), {"0"})
        self.assertEqual(self.rig.logged("released"), ["0"])
        self.assertEqual(self.rig.last("transfer_bytes") / 2 / RATE, 0.02)
        self.assertIn("heard 2 presses in 2.0 s", run.stderr)

    def test_settings_reach_the_chips(self) -> None:
        presses = self.rig.generate(*press(0.3), seconds=1, rate=250_000)
        self.rig.set_fake(count=3)
        run = self.rig.listen(*"-d :00000102 -f 315M -s 250k -g 30 -p 50 -T 1 --bias-tee".split())
        self.assert_hears(run, presses)
        self.assertEqual(self.rig.logged("claimed"), ["1"])
        self.assertEqual((self.rig.last("rate"), self.rig.last("ppm")), (250_000, 50))
        self.assertAlmostEqual(self.rig.last("freq"), 315e6 / (1 + 50e-6), delta=500)
        self.assertEqual((self.rig.last("manual_gain"), self.rig.last("gain_steps")), (1, 16))
        self.assertIn("gain 29.7 dB", run.stderr)
        self.assertEqual(self.rig.logged("bias")[-2:], ["1", "0"])

    def test_rtl_sdr_blogs_library(self) -> None:
        presses = self.one_press()
        self.rig.use_blog_fork()
        self.assert_hears(self.rig.listen("-T", "1", "-p", "50"), presses)
        self.assertEqual(self.rig.logged("standby"), [])
        self.assertAlmostEqual(self.rig.last("freq"), 433.92e6 / (1 + 50e-6), delta=500)
        self.rig.set_fake(fault="pll")
        self.assert_fails(self.rig.listen(), 1, "PLL does not lock")

    def test_a_second_frequency_or_output_gets_a_warning(self) -> None:
        bits = self.one_press()[0]["bits"]
        run = self.rig.fobrx(*"listen -q -T 1 -f 868M --freq=315M -F csv -F text -Fjson".split())
        self.assertEqual((run.status, [each["bits"] for each in run.records]), (0, [bits]))
        self.assertAlmostEqual(self.rig.last("freq"), 315e6, delta=500)
        frequency, output = run.stderr.splitlines()
        self.assertRegex(frequency, "warning: -f was given 2 times.*last one, '315M'.*--hop")
        self.assertRegex(output, "warning: -F was given 3 times.*last one, 'json'.*--log or --mqtt")

    def test_utc_is_the_time_of_the_press(self) -> None:
        self.one_press()
        self.rig.set_fake(speed=1)
        self.rig.environment["TZ"] = "XYZ-9"
        before = time.time()
        run = self.rig.listen("-T", "1")
        self.assertEqual(run.status, 0)
        utc = run.records[0]["utc"]
        self.assertRegex(utc, r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$")
        pressed = datetime.fromisoformat(utc.replace("Z", "+00:00")).timestamp()
        self.assertTrue(before + 0.29 < pressed < time.time(), utc)

    def test_a_held_button_is_reported_about_once_a_second(self) -> None:
        sent = self.rig.generate(*press(0.2, repeats=80), seconds=4.5)[0]
        run = self.rig.listen("-T", "4.5")
        self.assertEqual(run.status, 0)
        self.assertEqual({record["bits"] for record in run.records}, {sent["bits"]})
        self.assertEqual(sum(record["repeats"] for record in run.records), 80)
        self.assertLess(max(record["duration"] for record in run.records), 1.3)
        self.assertTrue(all(record["continued"] for record in run.records[1:]))
        self.assertIn("heard 1 press ", run.stderr)

    def test_text_and_csv(self) -> None:
        bits = self.one_press()[0]["bits"]
        for style in ("text", "csv"):
            run = self.rig.fobrx("listen", "-q", "-T", "1", "-F", style, *self.rig.listen_options)
            self.assertEqual((run.status, run.stderr), (0, ""))
            self.assertIn(bits, run.stdout.replace(" ", ""))

    def test_verbose_shows_what_the_library_says(self) -> None:
        self.one_press()
        run = self.rig.listen("-v", "-T", "0.1")
        self.assertEqual(run.status, 0)
        self.assertIn("fobrx: driver: Found Rafael Micro R820T tuner", run.stderr)


class Faults(LiveTest):
    def test_no_dongle(self) -> None:
        self.rig.set_fake(count=0)
        self.assert_fails(self.rig.listen(), 1, "no RTL-SDR dongle found")

    def test_no_such_dongle(self) -> None:
        self.assert_fails(self.rig.listen("-d", "1"), 1, "there is no RTL-SDR 1: 1 found")
        self.assert_fails(self.rig.listen("-d", "4294967296"), 1, "there is no RTL-SDR")
        self.assert_fails(self.rig.listen("-d", ":\x1b[2J"), 1, r"the serial '\x1b[2J'")

    def test_no_permission(self) -> None:
        self.rig.set_fake(fault="permission")
        for device in ("0", ":00000101"):
            self.assert_fails(self.rig.listen("-d", device), 1, "no permission", "{idVendor}")

    def test_busy(self) -> None:
        self.rig.set_fake(fault="busy")
        self.assert_fails(self.rig.listen(), 1, "is busy")

    def test_held_by_the_dvb_driver(self) -> None:
        self.rig.set_fake(fault="dvb")
        self.assert_fails(self.rig.listen(), 1, "DVB driver", "blacklist dvb_usb_rtl28xxu")

    def test_pll_does_not_lock(self) -> None:
        self.rig.set_fake(fault="pll")
        self.assert_fails(self.rig.listen(), 1, "PLL does not lock")

    def test_unplugged(self) -> None:
        self.assert_press_then_fault("unplug", "was unplugged")

    def test_stalled(self) -> None:
        self.assert_press_then_fault("stall", "has stalled", "--bias-tee")
        self.assertEqual(self.rig.logged("bias")[-2:], ["1", "0"])

    def test_impossible_settings(self) -> None:
        for rate in ("225000", "300001", "900k", "3200001"):
            run = self.rig.listen("-s", rate, "--reconnect")
            self.assert_fails(run, 2, "225001 to 300000 and 900001 to 3200000")
        self.assert_fails(self.rig.listen("-f", "2.4G"), 2, "R820T", "24 to 1766 MHz")
        self.assert_fails(self.rig.listen("-f", "4.7G"), 2, "4700 MHz")
        self.assert_fails(self.rig.listen("--antenna", "A"), 2, "SoapySDR")
        self.assert_fails(self.rig.listen("--amp"), 2, "SoapySDR")
        self.assert_fails(self.rig.listen("-d", "hackrf"), 2, "names no radio")
        for flag, value in (("-g", "loud"), ("-p", "nan"), ("-T", "0"), ("--setting", "x")):
            self.assert_fails(self.rig.listen(flag, value), 2, f"not '{value}'")


class Reconnecting(LiveTest):
    def test_carries_on_after_an_unplug(self) -> None:
        self.assert_reconnects()

    def test_waits_for_a_dongle_that_is_not_there_yet(self) -> None:
        presses = self.one_press()
        (self.rig.folder / "unplugged").touch()
        run = self.rig.listen("--reconnect")
        run.wait_for(lambda: "waiting for the radio" in run.stderr, "the notice")
        (self.rig.folder / "unplugged").unlink()
        run.wait_for_records(1)
        self.assertEqual(run.stop(), 0)
        self.assert_bits(run.records[:1], presses)

    def test_the_wait_ends_with_the_duration_or_a_signal(self) -> None:
        self.rig.set_fake(count=0)
        self.assert_fails(self.rig.listen("--reconnect", "-T", "0.2"), 1, "no RTL-SDR dongle")
        run = self.rig.listen("--reconnect")
        run.wait_for(lambda: "waiting for the radio" in run.stderr, "the notice")
        self.assertEqual(run.stop(), 0)

    def test_the_duration_runs_on_during_an_outage(self) -> None:
        presses = self.one_press()
        self.rig.set_fake(fault="unplug", fault_at=0.8 * RATE)
        self.assert_hears(self.rig.listen("--reconnect", "-T", "1.2"), presses)


class BiasTee(LiveTest):
    def test_off_after_each_signal(self) -> None:
        self.one_press()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            run = self.rig.listen(
                "--bias-tee", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
            )
            run.wait_for(lambda: "listening" in run.stderr, "the start")
            self.assertEqual(self.rig.last("bias"), 1)
            run.process.send_signal(number)
            self.assertEqual(run.stop(number), 0)
            self.assertEqual(self.rig.last("bias"), 0)

    def test_off_when_the_output_fails(self) -> None:
        self.one_press()
        with open("/dev/full", "wb") as full:
            self.assert_fails(self.rig.listen("--bias-tee", stdout=full), 1, "No space left")
        self.assertEqual(self.rig.logged("bias")[-2:], ["1", "0"])

    def test_off_while_the_output_is_stuck(self) -> None:
        self.one_press()
        with full_pipe() as (_, writing):
            run = self.rig.listen("--bias-tee", stdout=writing)
            run.wait_for(lambda: len(self.rig.logged("second")) >= 2, "some presses")
            run.process.terminate()
            wait_until(lambda: self.rig.logged("released"), "the dongle to be closed")
        self.assertEqual(self.rig.logged("bias")[-2:], ["1", "0"])
