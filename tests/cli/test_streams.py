"""fobrx decode between pipes, and on a terminal."""

import json
import os
import pty
import select
import signal
import subprocess
import unittest
from typing import IO

from recordings import BITS, PRESS, PROGRAM, RecordingCase, encode, generated, iq

PATIENCE_S = 120  # reached only by a failure
FROM_PIPE = [str(PROGRAM), "decode", "--format", "cu8", "-s", "200k", "-"]


def quiet_air(seconds: float) -> bytes:
    return encode(generated(f"seconds={seconds} noise_dbfs=-35 seed=2"), "u1")


def is_readable(stream: IO[bytes] | int, timeout_s: float = PATIENCE_S) -> bool:
    return bool(select.select([stream], [], [], timeout_s)[0])


class Pipes(RecordingCase):
    def test_a_record_appears_before_the_pipe_ends(self) -> None:
        with subprocess.Popen([*FROM_PIPE, "-qF", "json"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as child:
            assert child.stdin and child.stdout
            child.stdin.write(iq("u1") + quiet_air(1))
            child.stdin.flush()
            self.assertTrue(is_readable(child.stdout))
            self.assertEqual(json.loads(child.stdout.readline())["bits"], BITS)

    def test_reads_that_split_samples_change_nothing(self) -> None:
        command = [str(PROGRAM), "decode", "-qF", "json", "--format", "cs16", "-s", "200k", "-"]
        samples = iq("<i2")
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              bufsize=0) as child:
            assert child.stdin
            for at in range(0, len(samples), 333):
                child.stdin.write(samples[at:at + 333])
            output = child.communicate()[0].decode()
        self.assertIn(BITS, output)
        self.assertEqual(output, self.fobrx(*command[1:], piped=samples).output)

    def test_ctrl_c_reports_a_button_that_is_still_held(self) -> None:
        held = encode(generated(f"seconds=2 {PRESS} repeats=60"), "u1")
        with subprocess.Popen([*FROM_PIPE, "-qF", "json"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as child:
            assert child.stdin and child.stdout
            child.stdin.write(held)  # far more than a pipe holds, so most has been read
            child.stdin.flush()
            child.send_signal(signal.SIGINT)
            output = child.communicate()[0]
        self.assertEqual((json.loads(output)["bits"], child.returncode), (BITS, -signal.SIGINT))

    def test_a_closed_pipe_and_a_full_disk(self) -> None:
        reading_end, writing_end = os.pipe()
        os.close(reading_end)
        for output, message in ((writing_end, "the output pipe was closed"),
                                (os.open("/dev/full", os.O_WRONLY), "No space left on device")):
            self.addCleanup(os.close, output)
            done = subprocess.run(FROM_PIPE, input=iq("u1"), stdout=output, stderr=subprocess.PIPE)
            self.assertEqual(done.returncode, 1)
            self.assertIn(message, done.stderr.decode())


class Terminal(RecordingCase):
    def setUp(self) -> None:
        super().setUp()
        self.screen, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.terminal)
        self.environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}

    def shown(self, **variables: str) -> bytes:
        subprocess.run([*FROM_PIPE, "-q"], input=iq("u1"), stdout=self.terminal, check=True,
                       env=self.environment | variables)
        text = b""
        while b"00010110\r\n" not in text and is_readable(self.screen):
            text += os.read(self.screen, 4096)
        return text

    def test_colour_unless_it_is_declined(self) -> None:
        self.assertIn(b"\033[1m74d516\033[0m", self.shown())
        self.assertNotIn(b"\033", self.shown(NO_COLOR="1"))
        self.assertNotIn(b"\033", self.shown(TERM="dumb"))

    def test_a_long_file_shows_a_progress_bar(self) -> None:
        with (self.folder / "long.cs8").open("wb") as sparse:
            sparse.truncate(1 << 38)
        text = b""
        with subprocess.Popen([str(PROGRAM), "decode", "long.cs8"], cwd=self.folder,
                              stderr=self.terminal, env=self.environment) as child:
            while b"left" not in text and is_readable(self.screen):
                text += os.read(self.screen, 4096)
            child.kill()
        self.assertRegex(text, rb"\r\[[# ]{24}\] +\d+%  \d+ s of signal, 0 records, \d+ s left")

    def test_it_does_not_wait_for_samples_from_the_keyboard(self) -> None:
        done = subprocess.run(FROM_PIPE, stdin=self.terminal, capture_output=True,
                              timeout=PATIENCE_S)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"it is a terminal", done.stderr)


if __name__ == "__main__":
    unittest.main()
