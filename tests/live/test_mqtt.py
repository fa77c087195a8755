"""From a fake dongle through listen and the real Mosquitto to a subscriber."""

import json
import signal
from datetime import datetime

from broker import DOORBELL, Broker, BrokerTest, fob
from home_assistant import check, configs, shown

RING_TOPIC = "fobrx/remotes/Front_door/ring"
STATES = ("fobrx/status", "fobrx/radio")


def entities(retained: dict[str, str]) -> dict[tuple[str, str], str]:
    """The discovery topic of each remote and button."""
    events = {topic: json.loads(text) for topic, text in retained.items() if "/event/" in topic}
    return {(each["device"]["name"], each["name"]): topic for topic, each in events.items()}


def without_diagnostics(retained: dict[str, str]) -> dict[str, str]:
    return {topic: text for topic, text in retained.items() if '"diagnostic"' not in text}


class Presses(BrokerTest):
    def test_a_tap_a_hold_a_double_tap_and_a_stranger(self) -> None:
        sent = self.rig.generate(
            *fob(0.2), *fob(1, repeats=35), *fob(3.2), *fob(3.7), *fob(4.4, "abcde1"),
            seconds=5, rate=self.RATE)
        self.configure(DOORBELL)
        broker = Broker(self.rig)
        run = self.listen(broker.url, "-T", "5")
        self.assertEqual(run.status, 0, run.stderr)
        broker.catch_up()

        rings = broker.objects(RING_TOPIC)
        self.assertEqual([each["event_type"] for each in rings],
                         "press release press hold release press release press release".split())
        releases = [each for each in rings if each["event_type"] == "release"]
        for release, truth in zip(releases, sent):
            self.assertAlmostEqual(release["time"], truth["end_s"], delta=0.02)
            self.assertAlmostEqual(release["held_s"], truth["end_s"] - truth["start_s"], delta=0.02)
            self.assertIsNotNone(datetime.strptime(release["utc"], "%Y-%m-%dT%H:%M:%S.%fZ"))
        events = broker.objects("fobrx/events")
        self.assertEqual(events, run.records)
        self.assertEqual(events[:-2], rings)
        self.assertEqual((events[-1]["remote"], events[-1]["match"]),
                         (None, {"protocol": "ev1527", "code": "abcde1"}))
        self.assertEqual(sum(each["repeats"] for each in broker.objects("fobrx/records")), 51)
        self.assertIn("heard 5 presses", run.stderr)

        self.assertEqual(broker.texts("fobrx/status"), ["online", "offline"])
        retained = broker.retained()
        self.assertEqual(set(without_diagnostics(retained)), {
            *STATES, "fobrx/heard/Front_door", entities(retained)["Front door", "ring"]})
        running = retained | dict.fromkeys(STATES, "online")
        self.assertEqual([shown(configs(retained)["Front door", name], running)
                          for name in ("Signal", "Last heard")],
                         [str(rings[-2]["snr_db"]), rings[-2]["utc"]])
        self.assertEqual(retained["fobrx/radio"], "offline")

    def test_the_will_and_the_stats(self) -> None:
        self.ring_every_second()
        self.rig.set_fake(speed=200)
        broker = Broker(self.rig)
        run = self.listen(broker.url + "/home/attic", "-d", "driver=fake")  # its ring is short
        run.wait_for(lambda: broker.texts("home/attic/stats"), "the stats")
        stats = broker.objects("home/attic/stats")[0]
        self.assertAlmostEqual(stats["noise_dbfs"], -40, delta=2)
        self.assertGreater(stats["presses"], 0)
        self.assertEqual(set(stats["dropped"]), {"mqtt", "log", "output"})
        retained = broker.retained()
        self.assertEqual(without_diagnostics(retained),
                         {"home/attic/status": "online", "home/attic/radio": "online"})
        known = retained | {"home/attic/stats": json.dumps(stats)}
        self.assertEqual({name: shown(each, known) for (_, name), each in configs(known).items()},
                         {"Radio": "on", "Noise": str(stats["noise_dbfs"]),
                          "Lost samples": str(stats["lost_samples"]), "Skipped samples": "0",
                          "Shed bursts": "0", "Dropped messages": str(stats["dropped"]["mqtt"])})
        run.stop(signal.SIGKILL)
        broker.server.wait_for(lambda: "offline" in broker.texts("home/attic/status"), "the will")
        self.assertEqual(broker.retained()["home/attic/status"], "offline")


class Radio(BrokerTest):
    def test_it_is_online_only_while_samples_arrive_and_around_every_event(self) -> None:
        (sent,) = self.rig.generate(*fob(0.3), seconds=1, rate=self.RATE)
        self.rig.set_fake(fault="unplug", fault_at=(sent["end_s"] + 0.03) * self.RATE)
        unplugged = self.rig.folder / "unplugged"
        unplugged.touch()
        broker = Broker(self.rig)
        run = self.listen(broker.url, "--reconnect")
        run.wait_for(lambda: broker.texts("fobrx/status"), "the status")
        retained = broker.retained()
        self.assertEqual([retained[topic] for topic in STATES], ["online", "offline"])
        self.assertEqual(shown(configs(retained)["fobrx", "Radio"], retained), "off")
        unplugged.unlink()
        run.wait_for(lambda: len(broker.texts("fobrx/radio")) == 3, "the loss of the radio")
        self.assertEqual(
            [each.payload if each.topic == "fobrx/radio" else json.loads(each.payload)["event_type"]
             for each in broker.messages() if each.topic in ("fobrx/radio", "fobrx/events")],
            ["offline", "online", "press", "release", "offline"])
        unplugged.unlink()
        run.wait_for(lambda: broker.texts("fobrx/radio")[3:] == ["online"], "its return")
        self.assertEqual(broker.texts("fobrx/status"), ["online"])


class Recordings(BrokerTest):
    def test_the_configured_broker_and_log_get_none(self) -> None:
        self.ring_every_second()
        broker = Broker(self.rig)
        self.configure(f"mqtt: {broker.url}\nlog: heard\n{DOORBELL}")
        run = self.rig.fobrx("decode", "-s", "250k", "-F", "json", "--events", "capture.cu8")
        self.assertEqual((run.status, run.records[0]["button"]), (0, "ring"))
        self.assertRegex(run.stderr, "only --mqtt .*\n.*only --log ")
        broker.catch_up()
        self.assertEqual([each.topic for each in broker.messages()], ["mark"])
        self.assertFalse((self.rig.folder / "heard").exists())

        self.assertEqual(self.decode(broker.url, "--log", "heard").status, 0)
        broker.catch_up()
        self.assertEqual(broker.objects(RING_TOPIC), run.records)
        self.assertEqual((self.rig.folder / "heard").read_text(), run.stdout)
        self.assertEqual([broker.texts(topic) for topic in STATES], [["online", "offline"]] * 2)

    def test_one_that_is_published_leaves_a_running_receiver_as_it_is(self) -> None:
        self.ring_every_second()
        self.configure(DOORBELL + "  Fan:\n    light: {hex: 8f2b05}\n")
        (self.rig.folder / "unplugged").touch()
        broker = Broker(self.rig)
        service = self.listen(broker.url, "--reconnect")
        service.wait_for(lambda: broker.texts("fobrx/status"), "the status")
        before = broker.retained()
        self.configure(DOORBELL)
        self.assertEqual(self.decode(broker.url).status, 0)
        broker.catch_up()
        self.assertEqual(len(broker.texts(RING_TOPIC)), 2)
        self.assertEqual([broker.texts(topic) for topic in STATES], [["online"], ["offline"]])
        self.assertEqual(broker.retained(), before)


class Discovery(BrokerTest):
    def test_any_name_gives_a_documented_entity_whose_topic_gets_its_events(self) -> None:
        names = ['Bob\'s "big" one', "a/b", "a+b", "#", "$SYS", "Küche \\ 100%"]
        codes = [f"9156{index}f" for index in range(len(names))]
        words = [word for at, code in enumerate(codes) for word in fob(0.1 + at / 2, code)]
        self.rig.generate(*words, seconds=3, rate=self.RATE)
        self.configure(json.dumps(
            {"remotes": {name: {name: {"code": code}} for name, code in zip(names, codes)}}))
        broker = Broker(self.rig)
        run = self.decode(broker.url)
        self.assertEqual(run.status, 0, run.stderr)
        broker.catch_up()
        retained = broker.retained()
        topics = entities(retained)
        self.assertEqual(set(topics), set(zip(names, names)))
        announced = [json.loads(retained[topics[name, name]]) for name in names]
        for name, config in zip(names, announced):
            self.assertRegex(topics[name, name], r"(?a)^homeassistant/event/[\w-]+/[\w-]+/config$")
            check("event", config)
            self.assertEqual(config["event_types"], ["press", "hold", "release"])
            self.assertEqual(config["availability"], [{"topic": topic} for topic in STATES])
            self.assertEqual(config["availability_mode"], "all")
            self.assertRegex(config["state_topic"], "^fobrx/remotes/[^/#+]+/[^/#+]+$")
            self.assertEqual(
                [(each["event_type"], each["remote"], each["button"])
                 for each in broker.objects(config["state_topic"])],
                [("press", name, name), ("release", name, name)])
        self.assertEqual(len({each["unique_id"] for each in announced}), len(names))
        self.assertEqual(len({each["device"]["identifiers"][0] for each in announced}), len(names))

    def test_a_removed_remote_is_withdrawn_and_nothing_else(self) -> None:
        self.ring_every_second()
        broker = Broker(self.rig)
        self.configure(DOORBELL + "    knock: {hex: 12}\n  Fan:\n    light: {hex: 8f2b05}\n")
        self.assertEqual(self.decode(broker.url + "/shed").status, 0)
        others = set(broker.retained())
        self.assertEqual(self.decode(broker.url).status, 0)
        before = broker.retained()
        own = entities({topic: before[topic] for topic in set(before) - others})
        ring, knock = (json.loads(before[own["Front door", name]]) for name in ("ring", "knock"))
        self.assertEqual(ring["device"], knock["device"])
        # Home Assistant has stored this, so no release may change it.
        self.assertEqual(own["Front door", "ring"],
                         "homeassistant/event/fobrx_13d86905f942931e/fobrx_ef4776df29888a65/config")

        self.assertEqual(self.decode(broker.url, "--config", "/dev/null").status, 0)
        self.assertEqual(broker.retained(), before)
        self.configure(DOORBELL)
        self.assertEqual(self.decode(broker.url).status, 0)
        kept = {*STATES, own["Front door", "ring"]}
        after = broker.retained()
        self.assertEqual(set(without_diagnostics(after)) - others, kept)
        self.assertLessEqual(others, set(after))
        remaining = configs({topic: after[topic] for topic in set(after) - others})
        self.assertEqual({device for device, _ in remaining}, {"fobrx", "Front door"})

    def test_it_is_sent_again_when_home_assistant_or_the_broker_restarts(self) -> None:
        self.ring_every_second()
        self.configure(DOORBELL)
        broker = Broker(self.rig)
        run = self.listen(broker.url)

        def wait_for_announcements(count: int) -> None:
            run.wait_for(lambda: broker.texts("fobrx/status").count("online") >= count, "online")
            sent = [each for each in broker.messages() if "/event/" in each.topic]
            self.assertEqual(sent, sent[:1] * count)
            self.assertIn(RING_TOPIC, sent[0].payload)

        wait_for_announcements(1)
        broker.publish("homeassistant/status", "online")
        wait_for_announcements(2)
        broker.publish("fobrx/status", "offline", "--retain")
        wait_for_announcements(3)
        broker.stop()
        broker.start()
        wait_for_announcements(4)
        rings = len(broker.texts(RING_TOPIC))
        run.wait_for(lambda: len(broker.texts(RING_TOPIC)) > rings, "a press after the restart")
        self.assertEqual(run.stop(signal.SIGHUP), 0)
        self.assertIn("warning: lost the broker", run.stderr)
        self.assertEqual(broker.retained()["fobrx/status"], "offline")
