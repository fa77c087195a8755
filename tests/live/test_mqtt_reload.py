"""listen takes up a changed configuration and new makes while a button is down."""

from broker import DOORBELL, Broker, BrokerTest, fob
from home_assistant import configs, shown
from rig import Run

SHED = "sensors:\n  Shed: {on: {code: 1a2b0a}, off: {code: 1a2b0e}}\n"
FAN = "  Fan:\n    light: {code: 3c5a12}\n"
MAKE = """version: 1
name: mine
coding: pwm
unit_us: 350
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 24
stop: zero
trim_bits: true
pause: 11..72
"""


class Reload(BrokerTest):
    def change(self, run: Run, text: str, phrase: str) -> None:
        count = run.stderr.count(phrase)
        self.configure(text)
        run.wait_for(lambda: run.stderr.count(phrase) > count, phrase)

    def test_a_press_outlasts_a_bad_and_a_good_one_and_discovery_follows(self) -> None:
        # The capture loops, so this button is down for as long as the test runs.
        self.rig.generate(*fob(0.01, repeats=22), seconds=1, rate=self.RATE)
        self.rig.set_fake(speed=1)
        self.configure(DOORBELL + FAN)
        broker = Broker(self.rig)
        run = self.listen(broker.url)
        run.wait_for_records(1)
        self.change(run, DOORBELL + "    knock: {protocol: ev1572}\n", "stay as they were")
        self.assertIn("config.yaml:4: no make is called 'ev1572'", run.stderr)
        self.assertIn(("Fan", "light"), configs(broker.retained()))
        self.change(run, "gain: 30\n" + DOORBELL + SHED, "reloaded")
        self.assertIn("gain has changed, which needs a restart", run.stderr)
        run.wait_for(lambda: ("Fan", "light") not in configs(broker.retained()), "the withdrawal")
        self.assertLessEqual({("Front door", "ring"), ("Shed", None)},
                             set(configs(broker.retained())))
        self.assertEqual(run.stop(), 0, run.stderr)
        self.assertEqual([(each["event_type"], each["button"]) for each in run.records],
                         [("press", "ring"), ("hold", "ring"), ("release", "ring")])
        self.assertNotRegex(run.stderr, "lost|skipped")

    def test_a_new_make_names_the_next_press_and_a_state_stays(self) -> None:
        self.rig.generate(*fob(0.1), *fob(0.6, "1a2b0a", offset_hz=-60e3), seconds=1.2,
                          rate=self.RATE)
        self.rig.set_fake(speed=2)
        makes = self.rig.folder / "fobrx/makes"
        self.rig.environment["XDG_CONFIG_HOME"] = str(self.rig.folder)
        self.configure(SHED)
        broker = Broker(self.rig)
        run = self.listen(broker.url)
        run.wait_for(lambda: broker.texts("fobrx/sensors/Shed"), "the state")
        self.change(run, "", "config.yaml is gone or empty")
        makes.mkdir(parents=True)
        (makes / "mine.yaml").write_text(MAKE)
        self.configure(SHED + "remotes: {Mine: {b: {protocol: mine, code: 91568f}}}")
        run.wait_for(lambda: any(each.get("remote") for each in run.records), "a named press")
        (makes / "mine.yaml").write_text(MAKE.replace("pwm", "pmw"))
        run.wait_for(lambda: "mine.yaml:3: " in run.stderr, "the mistake")
        count = len(run.records)
        run.wait_for_records(count + 2)
        self.assertEqual({each["remote"] for each in run.records[count:]}, {"Mine"})
        retained = broker.retained()
        self.assertEqual(shown(configs(retained)["Shed", None], retained), "on")
        self.assertEqual(run.stop(), 0, run.stderr)
        self.assertEqual([each["event_type"] for each in run.records].count("state"), 1)

    def test_check_says_what_is_there_and_opens_no_radio(self) -> None:
        (self.rig.folder / "mine.yaml").write_text(MAKE)
        self.configure(f"makes: mine.yaml\nlog: heard\n{DOORBELL}{SHED}ignore: [{{nbits: 36}}]")
        run = self.rig.listen("--check")
        self.assertEqual((run.status, run.stderr), (0, ""))
        self.assertRegex(run.stdout, "(?s)1 named button and 1 sensor.*Front door: ring.*Shed: "
                         "state.*ignore +1 match.*added +mine")
        self.assertFalse(any((self.rig.folder / name).exists() for name in ("log", "heard")))
        self.configure("check: true")
        self.assert_fails(self.rig.listen("--check"), 2, "config.yaml:1: 'check' is no setting")
        self.configure("mqtt: mqtt://127.0.0.1:1\nmqtt-ca: mine.yaml")
        self.assert_fails(self.rig.listen("--check"), 2, "mqtt-ca needs mqtts://")
