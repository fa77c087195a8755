"""listen on the real SoapySDR, with the test driver."""

from rig import RATE, LiveTest, Run


class Soapy(LiveTest):
    def listen(self, arguments: str) -> Run:
        return self.rig.listen("-d", *arguments.split())

    def test_defaults(self) -> None:
        presses = self.two_presses()
        self.assert_hears(self.listen("driver=fake -T 2"), presses)
        self.assertEqual((self.rig.last("rate"), self.rig.last("freq")), (RATE, 433.92e6))
        self.assertEqual((self.rig.last("manual_gain"), self.rig.last("channel")), (0, 0))
        self.assertEqual(self.rig.logged("searched_network"), [])

    def test_settings_reach_the_driver(self) -> None:
        self.one_press()
        run = self.listen(
            "driver=fake,serial=f00d -T 0.1 -f 315M -s 250k -g 99 -p -2.5 --bias-tee --channel 1 "
            "--antenna LNAW --setting notch=on --setting secret=a=b"
        )
        self.assertEqual(run.status, 0, run.stderr)
        wanted = {"freq": 315e6, "rate": 250e3, "gain": 60, "ppm": -2.5, "channel": 1}
        self.assertEqual({key: self.rig.last(key) for key in wanted}, wanted)
        self.assertEqual(
            [self.rig.logged(key) for key in ("antenna", "notch", "secret", "manual_gain", "bias")],
            [["LNAW"], ["on"], ["a=b"], ["1"], ["1", "0"]],
        )
        self.assertIn("gain 60 dB", run.stderr)
        self.assertIn("may ignore the setting 'secret'; it lists: notch, biastee", run.stderr)

    def test_a_radio_with_fixed_rates_and_no_automation(self) -> None:
        presses = self.two_presses(rate=2_000_000)
        self.rig.set_fake(speed=1)
        run = self.listen("driver=fake,basic=1 -p 10 -T 1")
        self.assert_hears(run, presses[:1])
        self.assertEqual((self.rig.last("rate"), self.rig.last("gain")), (2e6, 30))
        self.assertAlmostEqual(self.rig.last("freq"), 433.92e6 / (1 + 10e-6), delta=1)
        self.assertIn("at 433.92 MHz", run.stderr)

    def test_impossible_settings(self) -> None:
        for arguments, phrase in (
            ("driver=fake -s 5M", "it takes 200000 to 4000000"),
            ("driver=fake,basic=1 -s 1M", "it takes 10000000, 500000, 2000000"),
            ("driver=fake -f 2.4G", "it covers 1 to 2000 MHz"),
            ("driver=fake --channel 2", "it has 2"),
            ("driver=fake --antenna X", "it has: LNAL, LNAW"),
            ("driver=fake --setting notch=3", "notch is on or off"),
            ("driver=fake,basic=1 --bias-tee", "no bias tee"),
            ("subdriver=fake", "names no SoapySDR driver"),
        ):
            self.assert_fails(self.listen(arguments), 2, phrase)
        self.assertEqual(self.rig.logged("searched_network"), [])

    def test_a_bias_tee_from_a_setting_goes_off_too(self) -> None:
        self.assert_fails(self.listen("driver=fake --setting biastee=true -s 5M"), 2)
        self.assertEqual(self.rig.logged("bias"), ["1", "0"])

    def test_no_driver_and_no_radio(self) -> None:
        self.assert_fails(self.listen("driver=absent"), 1, "no driver 'absent'")
        self.assert_fails(self.listen("driver=fake,serial=1"), 1, "no radio found")
        self.assertEqual(self.rig.logged("searched_network"), [])

    def test_busy(self) -> None:
        self.rig.set_fake(fault="busy")
        self.assert_fails(self.listen("driver=fake"), 1, "the radio is busy")

    def test_an_ignored_frequency_is_noticed(self) -> None:
        self.rig.set_fake(fault="deaf")
        self.assert_fails(self.listen("driver=fake"), 1, "tuned to 100 MHz")

    def test_unplugged(self) -> None:
        self.assert_press_then_fault("unplug", "was unplugged", "-d", "driver=fake")

    def test_stalled(self) -> None:
        self.assert_press_then_fault("stall", "has stalled", "-d", "driver=fake", "--bias-tee")
        self.assertEqual(self.rig.logged("bias"), ["1", "0"])

    def test_reconnect(self) -> None:
        self.assert_reconnects("-d", "driver=fake")
