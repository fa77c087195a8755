"""The real Mosquitto on loopback, with a subscriber that misses nothing across its restarts."""

import getpass
import json
import os
import shutil
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

from rig import LiveTest, Record, Rig, Run, press

MOSQUITTO = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin") or "mosquitto"
DOORBELL_CODE = "91568f"
DOORBELL = "remotes:\n  Front door:\n    ring: {protocol: ev1527, code: 91568f}\n"


class Message(NamedTuple):
    topic: str
    payload: str


def fob(start_s: float, code: str = DOORBELL_CODE, **settings: object) -> list[str]:
    """The generator's words for an EV1527."""
    return press(start_s, bits=f"{int(code, 16):024b}", **settings)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def make_certificate(folder: Path, name: str, address: str) -> Path:
    """Self-signed, and so its own authority."""
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
        + ["-nodes", "-days", "2", "-subj", f"/CN={name}", "-addext", f"subjectAltName={address}"]
        + ["-keyout", f"{name}.key", "-out", f"{name}.pem"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    return folder / f"{name}.pem"


class Broker:
    """fobrx gets a listener of its own, with `settings`; the subscriber's asks for nothing."""

    def __init__(self, rig: Rig, *settings: str) -> None:
        self._rig = rig
        self.port = free_port()
        self._open_port = next(port for port in iter(free_port, 0) if port != self.port)
        self._address = ["-h", "127.0.0.1", "-p", str(self._open_port)]
        self._marks = 0
        self._subscribers: list[Run] = []
        lines = [f"user {getpass.getuser()}", "per_listener_settings true", "log_dest stderr"]
        lines += ["persistence true", f"persistence_location {rig.folder}/"]
        # Not 0, for no limit: with that, Debian's Mosquitto hangs up after each message it denies.
        lines += ["max_queued_messages 1000000", "set_tcp_nodelay true"]
        lines += [f"listener {self._open_port} 127.0.0.1", "allow_anonymous true"]
        lines += [f"listener {self.port} 127.0.0.1", *(settings or ["allow_anonymous true"])]
        (rig.folder / "mosquitto.conf").write_text("\n".join(lines) + "\n")
        self.start()

    @property
    def url(self) -> str:
        return f"mqtt://127.0.0.1:{self.port}"

    def start(self) -> None:
        self.server = self._rig.start([MOSQUITTO, "-c", "mosquitto.conf"])
        self.server.wait_for(lambda: " running" in self.server.stderr, "the broker")
        command = ["mosquitto_sub", *self._address, "-c", "-i", "watcher", "-q", "1", "-t", "#"]
        if not self._subscribers:
            subprocess.run([*command, "-E"], check=True)
        self._subscribers.append(self._rig.start([*command, "-R", "-F", "%t %p"]))

    def stop(self) -> None:
        self.catch_up()
        self.server.stop()
        self._subscribers[-1].process.kill()

    def publish(self, topic: str, payload: str, *options: str) -> None:
        command = ["mosquitto_pub", *self._address, "-q", "1", "-t", topic, "-m", payload]
        subprocess.run([*command, *options], check=True)

    def catch_up(self) -> None:
        """Returns once the subscriber has all that the broker has taken so far."""
        self._marks += 1
        self.publish("mark", str(self._marks))
        self._subscribers[-1].wait_for(lambda: str(self._marks) in self.texts("mark"), "the mark")

    def messages(self) -> list[Message]:
        lines = [line for each in self._subscribers for line in each.stdout.split("\n")[:-1]]
        return [Message(*line.split(" ", 1)) for line in lines]

    def texts(self, topic: str) -> list[str]:
        return [each.payload for each in self.messages() if each.topic == topic]

    def objects(self, topic: str) -> list[Record]:
        return [json.loads(text) for text in self.texts(topic)]

    def retained(self) -> dict[str, str]:
        """They come in the order of the filters, so the broker's own marks the end."""
        last = "$SYS/broker/version"
        run = self._rig.start(["mosquitto_sub", *self._address, "-t", "#", "-t", last]
                              + ["-F", "%r %t %p"])
        run.wait_for(lambda: last in run.stdout, "the retained messages")
        run.process.kill()
        rows = [line.split(" ", 2) for line in run.stdout.split("\n")[:-1]]
        return {row[1]: row[2] for row in rows if row[0] == "1" and row[1] != last}


class BrokerTest(LiveTest):
    """At a low rate, which keeps the sanitizers quick."""

    RATE = 250_000

    def configure(self, text: str) -> None:
        (self.rig.folder / "config.yaml").write_text(text)
        self.rig.environment["FOBRX_CONFIG"] = "config.yaml"

    def ring_every_second(self) -> None:
        self.rig.generate(*fob(0.3), seconds=1, rate=self.RATE)

    def listen(self, url: str, *arguments: str) -> Run:
        return self.rig.listen("-s", str(self.RATE), "--events", "--mqtt", url, *arguments)

    def decode(self, url: str, *arguments: str) -> Run:
        return self.rig.fobrx("decode", "-s", str(self.RATE), "-F", "json", "--events",
                              "--mqtt", url, *arguments, "capture.cu8")
