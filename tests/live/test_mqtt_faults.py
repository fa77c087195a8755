"""A broker that is absent or silent, refuses something, or has the wrong certificate."""

import select
import socket
import subprocess

from broker import DOORBELL, Broker, BrokerTest, make_certificate
from rig import PATIENCE_S

PASSWORD = "s3cret: #word"


class Faults(BrokerTest):
    def setUp(self) -> None:
        super().setUp()
        self.ring_every_second()

    def assert_refused(self, url: str, phrase: str, *arguments: str) -> None:
        """Decoding goes on, and the status tells that the broker got nothing."""
        run = self.decode(url, "-v", *arguments)
        self.assertEqual(run.status, 1, run.stderr)
        self.assertEqual([each["event_type"] for each in run.records], ["press", "release"])
        self.assertRegex(run.stderr, f"warning: cannot connect to the broker .*{phrase}")
        self.assertIn("3 messages did not reach the broker", run.stderr)
        self.assertNotIn("s3cret", run.stdout + run.stderr)

    def test_a_broker_that_is_absent_at_the_start_gets_what_is_still_fresh(self) -> None:
        broker = Broker(self.rig)
        broker.stop()
        self.assert_refused(broker.url, "refused")
        run = self.listen(broker.url)
        run.wait_for_records(2)
        broker.start()
        run.wait_for(lambda: broker.texts("fobrx/events"), "the events")
        self.assertEqual(run.stop(), 0)
        broker.catch_up()
        self.assertEqual(broker.objects("fobrx/events"), run.records)
        self.assertEqual(run.stderr.count("cannot connect"), 1)

    def test_the_password(self) -> None:
        passwords = self.rig.folder / "passwords"
        subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "me", PASSWORD], check=True)
        broker = Broker(self.rig, f"password_file {passwords}")
        url = broker.url.replace("//", "//me@")
        self.assert_refused(broker.url, "wants a user name")
        self.assert_refused(broker.url.replace("mqtt:", "mqtts:"), "mqtt:// or mqtts://")
        self.assert_refused(url, "FOBRX_MQTT_PASSWORD")
        self.configure("mqtt-password: s3cret-but-wrong\n")
        self.assert_refused(url, "refused the user name or the password")
        run = self.listen(url)
        run.wait_for(lambda: "refused the user" in run.stderr and run.records, "the refusal")
        self.assertEqual(run.stop(), 0)
        broker.catch_up()
        self.assertEqual(broker.texts("fobrx/events"), [])

        self.rig.environment["FOBRX_MQTT_PASSWORD"] = PASSWORD
        self.assertEqual(self.decode(url).status, 0)
        self.rig.environment["FOBRX_MQTT_PASSWORD"] = ""
        self.configure(f"mqtt-password: '{PASSWORD}'\n")
        self.assertEqual(self.decode(url).status, 0)
        broker.catch_up()
        self.assertEqual(len(broker.texts("fobrx/events")), 4)

    def test_what_the_acl_denies_is_not_delivered(self) -> None:
        acl = self.rig.folder / "acl"
        acl.write_text("topic fobrx/status\ntopic fobrx/radio\ntopic fobrx/events\n"
                       "topic homeassistant/sensor/#\ntopic homeassistant/binary_sensor/#\n")
        broker = Broker(self.rig, "allow_anonymous true", f"acl_file {acl}")
        self.configure(DOORBELL)
        run = self.decode(broker.url)
        self.assertEqual(run.status, 1, run.stderr)
        for topic in ("homeassistant/event/", "fobrx/records", "fobrx/remotes/Front_door/ring"):
            self.assertEqual(run.stderr.count(f"refused a message to {topic}"), 1, run.stderr)
        self.assertIn("4 messages did not reach the broker", run.stderr)
        broker.catch_up()
        self.assertEqual(broker.objects("fobrx/events"), run.records)

    def test_a_broker_whose_packets_are_dropped_is_given_up_and_told_of(self) -> None:
        """Linux drops each SYN for a listener whose backlog is full."""
        with socket.create_server(("127.0.0.1", 0), backlog=0) as server, \
                socket.create_connection(server.getsockname()):
            run = self.decode(f"mqtt://127.0.0.1:{server.getsockname()[1]}")
            self.assertEqual(run.status, 1, run.stderr)
        self.assertEqual(run.stderr.count("cannot connect"), 1, run.stderr)
        self.assertRegex(run.stderr, "cannot connect to the broker .*: it does not answer")

    def test_a_broker_that_refuses_mqtt_5_gets_3_1_1(self) -> None:
        """A relay refuses the first CONNECT as such a broker does, and passes on the second."""
        broker = Broker(self.rig)
        with socket.create_server(("127.0.0.1", 0)) as relay:
            relay.settimeout(PATIENCE_S)
            run = self.decode(f"mqtt://127.0.0.1:{relay.getsockname()[1]}")
            with relay.accept()[0] as client:
                self.assertIn(b"MQTT\x05", client.recv(4096))
                client.sendall(b"\x20\x02\x00\x01")
            with relay.accept()[0] as client, \
                    socket.create_connection(("127.0.0.1", broker.port)) as upstream:
                while data := (ready := select.select([client, upstream], [], [])[0][0]).recv(4096):
                    (upstream if ready is client else client).sendall(data)
        self.assertEqual(run.status, 0, run.stderr)
        self.assertIn("by MQTT 3.1.1", run.stderr)
        self.assertNotIn("warning", run.stderr)
        broker.catch_up()
        self.assertEqual(broker.objects("fobrx/events"), run.records)

    def tls_broker(self, address: str) -> tuple[Broker, str, str]:
        """Also gives its URL and its certificate."""
        certificate = make_certificate(self.rig.folder, "broker", address)
        broker = Broker(self.rig, "allow_anonymous true", f"certfile {certificate}",
                        f"keyfile {certificate.with_suffix('.key')}")
        return broker, broker.url.replace("mqtt:", "mqtts:"), str(certificate)

    def test_tls_trusts_only_the_right_authority(self) -> None:
        broker, url, certificate = self.tls_broker("IP:127.0.0.1")
        stranger = make_certificate(self.rig.folder, "stranger", "IP:127.0.0.1")
        self.assert_refused(url, "not trusted")
        self.assert_refused(url, "not trusted", "--mqtt-ca", str(stranger))
        self.assert_refused(broker.url, "mqtts://")
        self.assert_fails(self.decode(broker.url, "--mqtt-ca", certificate), 2, "needs mqtts://")
        self.assertEqual(self.decode(url, "--mqtt-ca", certificate).status, 0)
        self.rig.environment["SSL_CERT_FILE"] = certificate  # now one of the system's
        self.assertEqual(self.decode(url).status, 0)
        broker.catch_up()
        self.assertEqual(len(broker.texts("fobrx/events")), 4)

    def test_tls_refuses_a_certificate_for_another_name(self) -> None:
        broker, url, certificate = self.tls_broker("DNS:other.invalid")
        self.assert_refused(url, "another host name", "--mqtt-ca", certificate)
        broker.catch_up()
        self.assertEqual(broker.texts("fobrx/status"), [])
