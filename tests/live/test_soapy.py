"""listen on the real SoapySDR, with the test driver."""

import json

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
        self.assertEqual((self.rig.last("rate"), self.rig.logged("gain")), (2e6, []))
        self.assertIn("gain 12 dB", run.stderr)
        self.assertAlmostEqual(self.rig.last("freq"), 433.92e6 / (1 + 10e-6), delta=1)
        self.assertIn("at 433.92 MHz", run.stderr)

    def test_the_correction_outlasts_the_tuning_and_is_no_part_of_it(self) -> None:
        self.one_press()
        run = self.listen("driver=fake -p 60 -T 0.01 --record all")
        self.assertEqual(run.status, 0, run.stderr)
        self.assertEqual((self.rig.last("ppm"), self.rig.last("freq")), (60, 433.92e6))
        metadata = json.loads((self.rig.folder / "all.sigmf-meta").read_text())
        self.assertEqual(metadata["captures"][0]["core:frequency"], 433.92e6)

    def stages(self, arguments: str, said: str, *names: str) -> list[float]:
        run = self.listen(f"{arguments} -T 0.001")
        self.assertEqual(run.status, 0, run.stderr)
        self.assertIn(f", {said};", run.stderr)
        return [self.rig.last(name) for name in names]

    def test_a_hackrfs_amplifier_is_on_only_when_asked(self) -> None:
        self.one_press()
        for arguments, said, wanted in (
            ("", "gain 32 dB", [16, 16, 0]),
            ("-g -5", "gain 0 dB", [0, 0, 0]),
            ("-g 60", "gain 60 dB", [24, 36, 0]),
            ("-g 150", "gain 102 dB", [40, 62, 0]),
            ("-g 20 --amp", "gain 20 dB and the RF amplifier", [8, 12, 14]),
        ):
            stages = self.stages(f"driver=hackrf {arguments}", said, "LNA", "VGA", "AMP")
            self.assertEqual(stages, wanted)
        self.assertEqual(self.rig.logged("AMP").count("14"), 1)

    def test_a_higher_gain_is_less_reduction_on_an_sdrplay(self) -> None:
        self.one_press()
        for gain, wanted in ((0, [59, 9]), (20, [43, 5]), (21, [42, 5]), (48, [20, 0])):
            stages = self.stages(f"driver=sdrplay -g {gain}", f"gain {gain} dB", "IFGR", "RFGR")
            self.assertEqual(stages, wanted)
        self.assertEqual(self.stages("driver=sdrplay", "automatic gain", "manual_gain"), [0])

    def test_impossible_settings(self) -> None:
        for arguments, phrase in (
            ("driver=fake -s 5M", "it takes 200000 to 4000000"),
            ("driver=fake,basic=1 -s 1M", "it takes 10000000, 500000, 2000000"),
            ("driver=fake -f 2.4G", "it covers 1 to 2000 MHz"),
            ("driver=fake --channel 2", "it has 2"),
            ("driver=fake --antenna X", "it has: LNAL, LNAW"),
            ("driver=fake --setting notch=3", "notch is on or off"),
            ("driver=fake,basic=1 --bias-tee", "no bias tee"),
            ("driver=fake --amp", "no RF amplifier"),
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

    def test_a_missing_driver_is_traced_to_where_it_can_be_had(self) -> None:
        self.assert_fails(self.listen("driver=lime"), 1, "package soapysdr-module-lms7")
        for name, phrase in (("airspyhf", "build SoapyAirspyHF"), ("hackRF", "fake, hackrf")):
            run = self.listen(f"driver={name}")
            self.assert_fails(run, 1, f"no driver '{name}'", phrase)
            self.assertNotRegex(run.stderr, "soapysdr-module|failed to load")

    def test_a_module_that_fails_to_load_is_named(self) -> None:
        self.rig.add_broken_soapy_module("libLMS7Support.so")
        self.assert_fails(self.listen("driver=lime"), 1, "failed to load", "LMS7", "too short")
        self.rig.set_fake(fault="abi")
        self.assert_fails(self.listen("driver=fake"), 1, "is installed, but failed to load", "ABI")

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
