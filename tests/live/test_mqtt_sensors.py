"""Sensors from a fake dongle through listen and the real Mosquitto, across every restart."""

import json

from broker import Broker, BrokerTest, fob
from home_assistant import configs, shown
from rig import press

OPEN, TAMPER, HEARTBEAT = 0x80, 0x40, 0x04
NAMES = """\
remotes:
  Gate: {class: doorbell, bell: {code: 91568f}}
sensors:
  Back door: {class: door, match: {protocol: honeywell-5800, serial: 6b88e}}
  Shed: {class: door, on: {code: 1a2b0a}, off: {code: 1a2b0e}, tamper: {code: 1a2b07},
         heartbeat: {code: 1a2b09}}
  Hall: {class: motion, on: {code: 3c5a12}, off_after_s: 1}
"""


def honeywell(start_s: float, event: int) -> list[str]:
    data = 0x86b88e00 | event
    crc = data << 16
    for bit in range(31, -1, -1):
        crc ^= 0x18005 << bit if crc >> bit + 16 else 0
    inverted = (0xfffe << 48 | data << 16 | crc) ^ (1 << 64) - 1
    return press(start_s, coding="manchester", bits=f"{inverted:064b}", short_us=146, gap_us=50000,
                 repeats=2, offset_hz=-60e3)


def sensors_in(retained: dict[str, str]) -> dict[str, str]:
    return {topic: text for topic, text in retained.items() if topic.startswith("fobrx/sensors/")}


class Sensors(BrokerTest):
    def test_states_follow_the_air_and_outlast_each_restart(self) -> None:
        self.broker = Broker(self.rig)
        self.follow_the_air()
        self.restart_fobrx()
        self.restart_the_broker_with_no_memory()
        self.restart_home_assistant()
        self.assertEqual(self.service.stop(), 0, self.service.stderr)
        self.assertEqual([(each["sensor"], each["state"], each["available"])
                          for each in self.service.records],
                         [("Yard", "off", True), ("Cellar", "on", False)])

    def history(self, name: str) -> list[tuple[object, ...]]:
        return [(each["state"], each["tamper"])
                for each in self.broker.objects(f"fobrx/sensors/{name}")]

    def follow_the_air(self) -> None:
        words = [*fob(0.6, "3c5a12"), *fob(1.6), *fob(2.6, "77aa01"), *fob(3.6, "66bb0a")]
        for at, (event, code) in enumerate(zip((OPEN, OPEN | TAMPER, 0, HEARTBEAT), "a7e9")):
            words += [*honeywell(at + 0.1, event), *fob(at + 0.3, f"1a2b0{code}")]
        self.rig.generate(*words, seconds=4.2, rate=self.RATE)
        self.configure(NAMES + "  Yard: {on: {code: 77aa01}, off_after_s: 600}\n"
                       "  Cellar: {on: {code: 66bb0a}, off: {code: 66bb0e}}\n"
                       "  Moved: {on: {code: 66bb0a}, off: {code: 66bb0e}}\n"
                       "  Gone: {on: {code: 3c5a12}, off_after_s: 600}\n")
        run = self.listen(self.broker.url, "-T", "4.2")
        self.assertEqual(run.status, 0, run.stderr)
        self.broker.catch_up()
        for name in ("Back_door", "Shed"):
            self.assertEqual(self.history(name),
                             [("on", False), ("on", True), ("off", False), ("off", False)])
        self.assertEqual(self.history("Hall"), [("on", None), ("off", None)])
        events = self.broker.objects("fobrx/events")
        self.assertEqual(events, run.records)
        self.assertEqual([each.get("sensor") for each in events].count("Back door"), 3)
        self.assertEqual([each["event_type"] for each in events if "sensor" not in each],
                         ["ring", "release"])

    def restart_fobrx(self) -> None:
        """Shorter timers stand for the time that it was away."""
        self.rig.generate(*honeywell(3, HEARTBEAT), seconds=4, rate=self.RATE)
        self.configure(NAMES + "  Yard: {on: {code: 77aa01}, off_after_s: 0.001}\n  Cellar:\n"
                       "    {on: {code: 66bb0a}, off: {code: 66bb0e}, unavailable_after_s: 0.01}\n"
                       "  Moved: {on: {code: 66bb0e}, off: {code: 66bb0a}}\n")
        shed = self.broker.retained()["fobrx/sensors/Shed"]
        skipped = len(self.broker.messages())
        self.service = self.listen(self.broker.url)
        self.service.wait_for(lambda: len(set(self.broker.texts("fobrx/sensors/Back_door"))) > 4
                              and self.broker.texts("fobrx/radio")[-1] == "online", "a heartbeat")
        since = self.broker.messages()[skipped:]
        unavailable = since[:[tuple(each) for each in since].index(("fobrx/radio", "online"))]
        self.assertEqual(json.loads(dict(unavailable)["fobrx/sensors/Yard"])["state"], "off")
        self.assertEqual(self.broker.retained()["fobrx/sensors/Shed"], shed)
        self.assert_shown()

    def assert_shown(self) -> None:
        retained = self.broker.retained()
        entities = configs(retained)
        self.assertEqual(entities["Gate", "bell"]["device_class"], "doorbell")
        self.assertEqual(entities["Back door", None]["device_class"], "door")
        self.assertEqual(
            {key: shown(config, retained) for key, config in entities.items()
             if key[1] in (None, "Tamper", "Battery")},
            {("Back door", None): "off", ("Back door", "Tamper"): "off",
             ("Back door", "Battery"): "off", ("Shed", None): "off", ("Shed", "Tamper"): "off",
             ("Hall", None): "off", ("Yard", None): "off", ("Cellar", None): "unavailable",
             ("Moved", None): "unknown"})
        self.assertEqual(len(sensors_in(retained)), 6)

    def restart_the_broker_with_no_memory(self) -> None:
        self.broker.stop()
        (self.rig.folder / "mosquitto.db").unlink()
        self.broker.start()
        self.service.wait_for(lambda: self.broker.retained().get("fobrx/status"), "the status")
        self.assert_shown()

    def restart_home_assistant(self) -> None:
        self.broker.catch_up()
        count = len(self.broker.texts("fobrx/status"))
        self.broker.publish("homeassistant/status", "online")
        self.service.wait_for(lambda: len(self.broker.texts("fobrx/status")) > count, "the status")
        self.assert_shown()
