"""Runs the real program against the fake radios, which fakes/air.h describes.

FOBRX_BUILD names the build folder. No real USB device or system SoapySDR driver is reachable.
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

Record = dict[str, Any]

RATE = 1_024_000
RTL_TCP_RATE = 2_048_000
PATIENCE_S = 120.0  # only a broken program waits this long


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.01)


def parse_records(text: str) -> list[Record]:
    """Leaves out a last line that is still being written."""
    return [json.loads(line) for line in text.split("\n")[:-1]]


def press(start_s: float, **settings: object) -> list[str]:
    """The generator's words for one press."""
    return ["press", *(f"{key}={value}" for key, value in settings.items()), f"start_s={start_s}"]


def listening_port(pid: int) -> int | None:
    """The TCP port on which a process listens."""
    links = set()
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            links.add(os.readlink(descriptor))
    for line in Path(f"/proc/{pid}/net/tcp").read_text().splitlines()[1:]:
        columns = line.split()
        if columns[3] == "0A" and f"socket:[{columns[9]}]" in links:
            return int(columns[1].split(":")[1], 16)
    return None


class Run:
    """One run of the program, whose output can be read while it runs."""

    def __init__(self, command: Sequence[str], folder: Path, **options: Any) -> None:
        self._output = Path(tempfile.mkdtemp(dir=folder))
        with open(self._output / "out", "wb") as out, open(self._output / "err", "wb") as err:
            defaults: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
            self.process = subprocess.Popen(command, cwd=folder, **(defaults | options))

    @property
    def stdout(self) -> str:
        return (self._output / "out").read_text()

    @property
    def stderr(self) -> str:
        return (self._output / "err").read_text()

    @property
    def records(self) -> list[Record]:
        return parse_records(self.stdout)

    @property
    def status(self) -> int:
        return self.process.wait(PATIENCE_S)

    def wait_for(self, condition: Callable[[], object], what: str) -> None:
        wait_until(lambda: self.process.poll() is not None or condition(), what)
        if not condition():
            raise AssertionError(f"it ended before {what}: {self.stderr}")

    def wait_for_records(self, count: int) -> None:
        self.wait_for(lambda: len(self.records) >= count, f"{count} records")

    def stop(self, number: int = signal.SIGINT) -> int:
        self.process.send_signal(number)
        return self.status


class Rig:
    """A folder with a capture in it, and the processes that use it."""

    def __init__(self, build: Path) -> None:
        self._build = build.resolve()
        self._temporary = tempfile.TemporaryDirectory(prefix="fobrx-live-")
        self._runs: list[Run] = []
        self.listen_options: list[str] = []
        self.folder = Path(self._temporary.name)
        (self.folder / "empty").mkdir()
        (self.folder / "tmp").mkdir()
        fakes = self._build / "tests/live/fakes"
        if not (fakes / "usb/libusb-1.0.so.0").exists():
            raise FileNotFoundError(f"the fake radios are not built in {fakes}")
        self.environment = os.environ | {
            "LD_LIBRARY_PATH": str(fakes / "usb"),
            "SOAPY_SDR_PLUGIN_PATH": str(fakes / "soapy"),
            "SOAPY_SDR_ROOT": str(self.folder / "empty"),
            "FAKE_RADIO_DIR": str(self.folder),
            "TERM": "xterm",
            "FOBRX_CONFIG": os.devnull,
            "FOBRX_MQTT_PASSWORD": "",
            "FOBRX_WEB_PASSWORD": "",
            "STATE_DIRECTORY": "",
            "XDG_STATE_HOME": str(self.folder / "state"),
            "TMPDIR": str(self.folder / "tmp"),
        }
        # listen diverts standard error, and a sanitizer's report must not go with it.
        for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
            self.environment[name] = f"{os.environ.get(name, '')}:log_path={self.folder}/sanitizer"

    def close(self) -> None:
        for run in self._runs:
            run.process.kill()
            run.process.wait()
        reports = "".join(path.read_text() for path in self.folder.glob("sanitizer.*"))
        self._temporary.cleanup()
        if reports:
            raise AssertionError(reports)

    def generate(
        self, *words: str, seconds: float, rate: int = RATE, name: str = "capture.cu8"
    ) -> list[Record]:
        """Makes the capture, in the format that its name ends with, and returns its presses."""
        command = [str(self._build / "fobrx-generate"), str(self.folder / name), f"rate={rate}"]
        command += [f"seconds={seconds}", f"format={name.rsplit('.')[-1]}", *words]
        return parse_records(subprocess.check_output(command, text=True))

    def set_fake(self, **settings: object) -> None:
        for name, value in settings.items():
            self.environment[f"FAKE_RADIO_{name.upper()}"] = str(value)

    def use_blog_fork(self) -> None:
        """Makes librtlsdr behave as RTL-SDR Blog's."""
        self.environment["LD_PRELOAD"] = str(self._build / "tests/live/fakes/libfake_blog_fork.so")
        self.environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0"

    def add_broken_soapy_module(self, name: str) -> None:
        (self.folder / name).write_text("not a library")
        self.environment["SOAPY_SDR_PLUGIN_PATH"] += f":{self.folder}"

    def logged(self, key: str) -> list[str]:
        """Each value that the fake has logged for `key`."""
        log = self.folder / "log"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [line.split(" ", 1)[1] for line in lines if line.startswith(key + " ")]

    def last(self, key: str) -> float:
        return float(self.logged(key)[-1])

    def start(self, command: Sequence[str], **options: Any) -> Run:
        self._runs.append(Run(command, self.folder, env=self.environment, **options))
        return self._runs[-1]

    def fobrx(self, *arguments: str, **options: Any) -> Run:
        return self.start([str(self._build / "fobrx"), *arguments], **options)

    def listen(self, *arguments: str, **options: Any) -> Run:
        return self.fobrx("listen", "-F", "json", *self.listen_options, *arguments, **options)

    def rtl_tcp(self) -> tuple[Run, str]:
        """Starts the real rtl_tcp on a free loopback port. Also returns the value for -d."""
        server = self.start(["rtl_tcp", "-a", "127.0.0.1", "-p", "0"])
        server.wait_for(lambda: listening_port(server.process.pid), "rtl_tcp listening")
        return server, f"rtl_tcp:127.0.0.1:{listening_port(server.process.pid)}"


@contextlib.contextmanager
def full_pipe() -> Iterator[tuple[int, int]]:
    """The two ends of a pipe so full of blank lines that the next write blocks."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writing, b"\n" * 4096)
    os.set_blocking(writing, True)
    try:
        yield reading, writing
    finally:
        os.close(reading)
        os.close(writing)


class LiveTest(unittest.TestCase):
    """The fakes run fast here. However slow the machine, the ring holds 8 s (2 s of cf32),
    and with no limit on the lag all of that is decoded."""

    def setUp(self) -> None:
        self.rig = Rig(Path(os.environ["FOBRX_BUILD"]))
        self.addCleanup(self.rig.close)
        self.rig.set_fake(speed=4)
        self.rig.listen_options = ["--max-lag", "0"]

    def two_presses(self, rate: int = RATE) -> list[Record]:
        """A capture of 2 s, with fobs as far off the centre as cheap ones get."""
        return self.rig.generate(
            *press(0.3, offset_hz=200e3),
            *press(1.2, fob="fsk-manchester", offset_hz=-200e3),
            seconds=2,
            rate=rate,
        )

    def one_press(self) -> list[Record]:
        """A capture of 1 s, whose press is over at 0.5 s."""
        return self.rig.generate(*press(0.3), seconds=1)

    def assert_bits(self, records: list[Record], presses: list[Record]) -> None:
        self.assertEqual([each["bits"] for each in records], [each["bits"] for each in presses])

    def assert_hears(self, run: Run, presses: list[Record]) -> None:
        self.assertEqual(run.status, 0, run.stderr)
        self.assert_bits(run.records, presses)

    def assert_fails(self, run: Run, status: int, *phrases: str) -> None:
        """Its last line is the one error, and no library has printed a line of its own."""
        self.assertEqual(run.status, status, run.stderr)
        lines = run.stderr.splitlines()
        self.assertTrue(all(line.startswith("fobrx: ") for line in lines), run.stderr)
        self.assertEqual([line for line in lines if line.startswith("fobrx: error")], lines[-1:])
        for phrase in phrases:
            self.assertIn(phrase, lines[-1])

    def assert_press_then_fault(self, fault: str, phrase: str, *arguments: str) -> None:
        """The fault strikes before the receiver would have given up the press by itself."""
        presses = self.one_press()
        self.rig.set_fake(fault=fault, fault_at=(presses[0]["end_s"] + 0.03) * RATE)
        run = self.rig.listen(*arguments, stderr=subprocess.STDOUT)
        self.assertEqual(run.status, 1, run.stdout)
        lines = run.stdout.splitlines()
        self.assert_bits([json.loads(line) for line in lines if line[0] == "{"], presses)
        self.assertTrue(all(line.startswith(("{", "fobrx: ")) for line in lines), run.stdout)
        self.assertRegex(lines[-1], f"^fobrx: error: .*{phrase}")

    def assert_reconnects(self, *arguments: str) -> None:
        """Unplugs the radio after the first press, and plugs it in again."""
        presses = self.two_presses()
        self.rig.set_fake(fault="unplug", fault_at=0.8 * RATE)
        run = self.rig.listen("--reconnect", "--bias-tee", *arguments)
        run.wait_for(lambda: "waiting for the radio" in run.stderr, "the notice")
        self.assert_bits(run.records, presses[:1])
        (self.rig.folder / "unplugged").unlink()
        run.wait_for_records(2)
        self.assertEqual(self.rig.last("bias"), 1)
        self.assertEqual(run.stop(), 0, run.stderr)
        self.assert_bits(run.records[:2], presses)
        self.assertIn("reconnected", run.stderr)
        # The first attempt comes a second after the loss, and that time counts.
        self.assertGreater(run.records[1]["time"], presses[1]["start_s"] + 0.9)
        self.assertEqual(self.rig.last("bias"), 0)
