"""listen on Debian's rtl_tcp over the fake libusb, and on loopback servers that misbehave."""

import contextlib
import random
import select
import socket
import struct

from rig import PATIENCE_S, RATE, RTL_TCP_RATE, LiveTest, press, wait_until

GREETING = b"RTL0" + struct.pack(">II", 5, 29)  # an R820T with 29 gains
STALE_S = 0.05  # what the client drops, as taken before its commands arrived


class RealServer(LiveTest):
    def test_bits_and_settings(self) -> None:
        presses = self.two_presses()
        _, device = self.rig.rtl_tcp()
        run = self.rig.listen("-d", device, *"-s 1024k -f 315M -g 30 -p 50 --bias-tee".split())
        run.wait_for_records(2)
        run.wait_for(lambda: self.rig.last("bias") == 1, "the last command")
        self.assertEqual((self.rig.last("rate"), self.rig.last("ppm")), (RATE, 50))
        self.assertAlmostEqual(self.rig.last("freq"), 315e6 / (1 + 50e-6), delta=500)
        self.assertEqual(self.rig.last("manual_gain"), 1)
        self.assertEqual(run.stop(), 0, run.stderr)
        self.assert_bits(run.records[:2], presses)
        self.assertAlmostEqual(run.records[0]["time"], presses[0]["start_s"] - STALE_S, delta=0.002)
        wait_until(lambda: self.rig.last("bias") == 0, "the bias tee to go off")

    def test_an_e4000_gets_a_gain_that_it_has(self) -> None:
        self.one_press()
        self.rig.set_fake(e4000=1)
        _, device = self.rig.rtl_tcp()
        run = self.rig.listen("-d", device, "-g", "30", "--bias-tee")
        run.wait_for(lambda: "1" in self.rig.logged("bias"), "the last command")
        self.assertEqual(self.rig.logged("e4000_gain")[-1:], ["29"])
        self.assertEqual(run.stop(), 0, run.stderr)
        self.assertIn("gain 29 dB", run.stderr)

    def test_the_server_dies(self) -> None:
        presses = self.rig.generate(*press(0.3), seconds=1, rate=RTL_TCP_RATE)
        server, device = self.rig.rtl_tcp()
        run = self.rig.listen("-d", device, "--bias-tee")
        run.wait_for_records(1)
        server.process.kill()
        self.assert_fails(run, 1, "closed the connection", "bias tee could not be turned off")
        self.assert_bits(run.records[:1], presses)

    def test_busy_with_another_client(self) -> None:
        self.rig.generate(*press(0.3), seconds=1, rate=RTL_TCP_RATE)
        self.rig.set_fake(speed=1)
        _, device = self.rig.rtl_tcp()
        self.rig.listen("-d", device).wait_for_records(1)
        self.assert_fails(self.rig.listen("-d", device), 1, "busy with another client")


class MockServer(LiveTest):
    def setUp(self) -> None:
        super().setUp()
        self.server = socket.socket()
        self.addCleanup(self.server.close)
        self.server.bind(("127.0.0.1", 0))
        self.server.settimeout(PATIENCE_S)
        self.port = self.server.getsockname()[1]
        self.device = f"rtl_tcp:127.0.0.1:{self.port}"

    def accept(self, greeting: bytes = GREETING) -> socket.socket:
        connection = self.server.accept()[0]
        self.addCleanup(connection.close)
        connection.settimeout(PATIENCE_S)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(greeting)
        return connection

    def send_capture(self, connection: socket.socket, end_s: float) -> None:
        """In pieces of odd lengths, so that reads split I from Q."""
        samples = (self.rig.folder / "capture.cu8").read_bytes()[: 2 * int(end_s * RTL_TCP_RATE)]
        lengths = random.Random(1)
        sent = 0
        while sent < len(samples):
            sent += connection.send(memoryview(samples)[sent:][: lengths.randrange(1, 9999, 2)])

    def commands(self, connection: socket.socket) -> list[tuple[int, ...]]:
        with connection.makefile("rb") as stream:
            return list(struct.iter_unpack(">Bi", stream.read()))

    def test_refused(self) -> None:
        self.assert_fails(self.rig.listen("-d", self.device), 1, "connection refused")

    def test_bad_addresses(self) -> None:
        port = self.port
        for address in (f"127.0.0.1:{port + 65536}", f"127.0.0.1:{port}x", f"[127.0.0.1:{port}"):
            self.assert_fails(self.rig.listen("-d", f"rtl_tcp:{address}"), 2, "HOST:PORT")
        self.assert_fails(self.rig.listen("-d", self.device, "-s", "500k"), 2, "900001 to")

    def test_not_an_rtl_tcp_server(self) -> None:
        self.server.listen()
        for device in (f"rtl_tcp://127.0.0.1:{self.port}", f"rtl_tcp:[127.0.0.1]:{self.port}"):
            run = self.rig.listen("-d", device)
            connection = self.accept(b"220 hi\r\n")
            self.assert_fails(run, 1, "is not an rtl_tcp server")
            self.assertEqual(self.commands(connection), [])

    def test_a_frequency_beyond_the_servers_tuner(self) -> None:
        self.server.listen()
        run = self.rig.listen("-d", self.device, "-f", "2G")
        self.accept()
        self.assert_fails(run, 2, "R820T")

    def test_the_gain_is_a_step_of_the_servers_tuner(self) -> None:
        self.server.listen()
        # Unknown, E4000, FC0012, FC0013, FC2580, R820T, R828D, and one yet to be made.
        for tuner, tenths in enumerate((190, 190, 192, 191, 0, 197, 197, 190)):
            run = self.rig.listen("-d", self.device, "-g", "19.04")
            connection = self.accept(b"RTL0" + struct.pack(">II", tuner, 0))
            connection.shutdown(socket.SHUT_WR)
            self.assertEqual(self.commands(connection)[-2:], [(3, 1), (4, tenths)])
            self.assertEqual(run.status, 1)

    def test_the_duration_ends_with_a_server_that_greets_and_hangs_up(self) -> None:
        self.server.listen()
        self.server.settimeout(0.05)
        run = self.rig.listen("-d", self.device, "--reconnect", "-T", "2.5")
        greetings = 0
        while run.process.poll() is None:
            with contextlib.suppress(TimeoutError), self.accept() as connection:
                connection.shutdown(socket.SHUT_WR)
                self.commands(connection)
                greetings += 1
            self.assertLessEqual(greetings, 3, "one a second")
        self.assert_fails(run, 1, "closed the connection")
        self.assertEqual(run.stderr.count("waiting for the radio"), 1)
        self.assertNotIn("reconnected", run.stderr)

    def test_closed_just_after_a_press(self) -> None:
        presses = self.rig.generate(*press(0.3), seconds=1, rate=RTL_TCP_RATE)
        self.server.listen()
        run = self.rig.listen("-d", self.device, "-p", "-7", "--record", "all")
        connection = self.accept()
        self.send_capture(connection, presses[0]["end_s"] + 0.02)
        connection.shutdown(socket.SHUT_WR)
        self.assertEqual(run.status, 1)
        self.assertIn(f"error: {self.device} closed the connection\n", run.stderr)
        self.assert_bits(run.records, presses)
        wanted = [(2, RTL_TCP_RATE), (1, 433_920_000), (5, -7), (8, 0), (3, 0)]
        self.assertEqual(self.commands(connection), wanted)
        first, last = (2 * int(at * RTL_TCP_RATE) for at in (STALE_S, presses[0]["end_s"] + 0.02))
        self.assertTrue(
            (self.rig.folder / "all.sigmf-data").read_bytes()
            == (self.rig.folder / "capture.cu8").read_bytes()[first:last]
        )

    def trickle(self, connection: socket.socket) -> list[tuple[int, ...]]:
        """Sends ten samples a second until the client hangs up, and returns its commands."""
        received = b""
        with contextlib.suppress(ConnectionError):
            for _ in range(int(PATIENCE_S * 10)):
                if not select.select([connection], [], [], 0.1)[0]:
                    connection.sendall(b"\x80\x7f")
                elif more := connection.recv(4096):
                    received += more
                else:
                    break
            else:
                self.fail("the trickle kept it running")
        return list(struct.iter_unpack(">Bi", received))

    def test_a_trickle_does_not_outlast_the_duration(self) -> None:
        presses = self.rig.generate(*press(0.3), seconds=1, rate=RTL_TCP_RATE)
        self.server.listen()
        run = self.rig.listen("-d", self.device, "-T", "1")
        connection = self.accept()
        self.send_capture(connection, presses[0]["end_s"] + 0.02)
        self.trickle(connection)
        self.assert_hears(run, presses)
        self.assertIn("when the duration ended", run.stderr)

    def test_a_trickle_is_a_stall(self) -> None:
        presses = self.rig.generate(*press(0.3), seconds=1, rate=RTL_TCP_RATE)
        self.server.listen()
        run = self.rig.listen("-d", self.device, "--bias-tee")
        connection = self.accept()
        self.send_capture(connection, presses[0]["end_s"] + 0.02)
        self.assertEqual(self.trickle(connection)[-2:], [(14, 1), (14, 0)])
        self.assert_fails(run, 1, "has stalled")
        self.assert_bits(run.records, presses)

    def test_the_duration_ends_before_a_silence_is_a_stall(self) -> None:
        presses = self.rig.generate(*press(0.3), seconds=1, rate=RTL_TCP_RATE)
        self.server.listen()
        for sends, status in ((False, 1), (True, 0)):
            with self.subTest(sends=sends):
                run = self.rig.listen("-d", self.device, "-T", "1")
                connection = self.accept()
                if sends:
                    self.send_capture(connection, presses[0]["end_s"] + 0.02)
                self.assertEqual(run.status, status, run.stderr)
                self.assertRegex(run.stderr, "no samples for [12] s when the duration ended")
                self.assert_bits(run.records, presses[:sends])

    def test_reconnect(self) -> None:
        presses = self.rig.generate(*press(0.3), seconds=1, rate=RTL_TCP_RATE)
        run = self.rig.listen("-d", self.device, "--reconnect")
        run.wait_for(lambda: "connection refused" in run.stderr, "the first attempt")
        self.server.listen()
        for count in (1, 2):
            connection = self.accept()
            self.send_capture(connection, 0.6)
            connection.shutdown(socket.SHUT_WR)
            self.assertIn((1, 433_920_000), self.commands(connection))
            run.wait_for_records(count)
        run.stop()
        self.assert_hears(run, presses * 2)
