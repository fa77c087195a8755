"""A broker that is absent, refuses the password or has the wrong certificate."""

import subprocess

from broker import Broker, BrokerTest, make_certificate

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
