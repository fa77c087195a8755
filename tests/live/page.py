"""Talks to the page's server on loopback, as a script would."""

from __future__ import annotations

import http.client
import json
import re
import urllib.parse
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from broker import BrokerTest, fob
from rig import PATIENCE_S, Record, Run

UP, DOWN, BELL = "b38a52", "b38a58", "91568f"  # the first two are buttons of one remote


def ev1527(code: str) -> Record:
    return {"protocol": "ev1527", "code": code}


def timings(code: str) -> str:
    """An EV1527's press, as a receiver logs it."""
    runs = ["1050 -350 " if bit == "1" else "350 -1050 " for bit in f"{int(code, 16):024b}"]
    return "".join([*runs, "350 -10850 "]) * 4


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


class Stream:
    """The server-sent events, as they are asked for."""

    def __init__(self, page: Page) -> None:
        self.connection = page.connect()
        self.connection.request("GET", "/api/stream")
        self.response = self.connection.getresponse()
        self.seen: list[tuple[str, Record]] = []

    def next(self, wanted: str, condition: Callable[[Record], object] = lambda _: True) -> Record:
        while True:
            name, data, _ = (self.response.readline().decode() for _ in range(3))
            assert name.startswith("event: ") and data.startswith("data: "), (name, data)
            self.seen.append((name[len("event: "):-1], json.loads(data[len("data: "):])))
            if self.seen[-1][0] == wanted and condition(self.seen[-1][1]):
                return self.seen[-1][1]

    def close(self) -> None:
        self.response.close()
        self.connection.close()


class Page:
    """That of a run which was given port 0, and has said where its page is."""

    def __init__(self, run: Run) -> None:
        self.run = run
        pattern = re.compile(r"the page is at (http://([\d.]+):(\d+)/)")
        run.wait_for(lambda: pattern.search(run.stderr), "the page")
        (self.url, self.host, port), = pattern.findall(run.stderr)
        self.port = int(port)

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE_S)

    def request(self, method: str, target: str, body: bytes | None = None,
                headers: Mapping[str, str] = {}) -> Reply:
        connection = self.connect()
        try:
            connection.request(method, target, body, dict(headers))
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def try_get(self, path: str, **query: object) -> Reply:
        return self.request("GET", f"/api/{path}?{urllib.parse.urlencode(query)}")

    def try_post(self, path: str, **values: object) -> Reply:
        return self.request("POST", f"/api/{path}", json.dumps(values).encode(),
                            {"Content-Type": "application/json"})

    def try_drop(self, files: Mapping[str, bytes], query: str = "") -> Reply:
        head = '--cut\r\nContent-Disposition: form-data; name="file"; filename="{}"\r\n\r\n'
        parts = [head.format(name).encode() + data + b"\r\n" for name, data in files.items()]
        return self.request("POST", f"/api/recordings?{query}", b"".join(parts) + b"--cut--\r\n",
                            {"Content-Type": "multipart/form-data; boundary=cut"})

    def get(self, path: str, **query: object) -> Any:
        return accepted(self.try_get(path, **query)).json

    def post(self, path: str, **values: object) -> Any:
        return accepted(self.try_post(path, **values)).json

    def heard(self, code: str, condition: Callable[[Record], object] = lambda _: True) -> Record:
        """Waits for an EV1527's entry."""
        found: list[Record] = []

        def look() -> bool:
            found.extend(each for each in self.get("heard")
                         if ev1527(code) in each["codes"] and condition(each))
            return bool(found)
        self.run.wait_for(look, f"{code} among the heard")
        return found[0]

    def bursts(self, recording: int) -> list[Record]:
        self.run.wait_for(lambda: self.get("recordings")[recording - 1]["done"], "the survey")
        return list(self.get("bursts", recording=recording)["bursts"])


def accepted(reply: Reply) -> Reply:
    assert reply.status == 200, reply
    return reply


class PageTest(BrokerTest):
    def three_buttons(self) -> list[Record]:
        """A capture of 3 s, with one press in each."""
        words = [*fob(0.3, UP), *fob(1.3, DOWN), *fob(2.3, BELL, offset_hz=-60e3)]
        return self.rig.generate(*words, seconds=3, rate=self.RATE)

    def serve(self, *arguments: str, **options: Any) -> Page:
        """On the fake dongle, unless the arguments name another radio."""
        return Page(self.rig.listen("-s", str(self.RATE), "--web", "0", *arguments, **options))

    def view(self, *arguments: str) -> Page:
        return Page(self.rig.fobrx("view", "--web", "0", *arguments))

    def stream(self, page: Page) -> Stream:
        stream = Stream(page)
        self.addCleanup(stream.close)
        return stream

    def assert_refused(self, reply: Reply, status: int, phrase: str) -> None:
        self.assertEqual(reply.status, status, reply.body)
        self.assertIn(phrase, reply.json["error"])

    def assert_stops(self, page: Page) -> None:
        """A clean end is also when the sanitizers look for leaks."""
        self.assertEqual(page.run.stop(), 0, page.run.stderr)
        self.assertEqual(list((self.rig.folder / "tmp").iterdir()), [])
