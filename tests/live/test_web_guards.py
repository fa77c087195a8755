"""Who may use the page, and how much. All of it stays on loopback."""

import base64
import json
import socket

from page import BELL, Page, PageTest, ev1527

JSON = {"Content-Type": "application/json"}
NAMING = json.dumps({"remote": "Door", "button": "ring", "match": ev1527(BELL)}).encode()
PATHS = ("/", "/main.js", "/api/heard", "/api/stream", "/api/bursts", "/nothing")


def basic(password: str) -> dict[str, str]:
    return {"Authorization": "Basic " + base64.b64encode(f"any:{password}".encode()).decode()}


class Guards(PageTest):
    def assert_no_names(self) -> None:
        self.assertFalse((self.rig.folder / "state/fobrx/names.json").exists())

    def test_it_listens_on_loopback_alone_and_sends_a_strict_policy(self) -> None:
        page = self.view()
        self.assertEqual(page.host, "127.0.0.1")
        with self.assertRaises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", page.port)).close()
        for path in ("/", "/main.js", "/api/heard", "/nothing"):
            headers = page.request("GET", path).headers
            self.assertIn("default-src 'none'", headers["Content-Security-Policy"])
            self.assertIn("frame-ancestors 'none'", headers["Content-Security-Policy"])
            self.assertNotRegex(headers["Content-Security-Policy"], r"unsafe|\*|http")
            self.assertEqual(headers["X-Content-Type-Options"], "nosniff")
            self.assertIsNone(headers["Access-Control-Allow-Origin"])
        self.assert_fails(self.rig.fobrx("view", "--web", str(page.port)), 1, "already in use")
        self.assert_stops(page)

    def test_another_address_needs_a_password(self) -> None:
        for arguments in (["--web", "127.0.0.2:0"], ["--web", "0", "--web-host", "hub.test"]):
            for command in (["view"], ["listen"], ["listen", "--check"]):
                run = self.rig.fobrx(*command, *arguments)
                self.assertEqual(run.status, 0 if "--check" in command else 2)
                self.assertIn("FOBRX_WEB_PASSWORD", run.stderr)
                self.assertNotIn("the page is at", run.stderr)
        run = self.rig.fobrx("view", "--web", "hub.test:80")
        self.assertEqual((run.status, "IP address" in run.stderr), (2, True))

    def test_the_password_guards_every_path_and_guesses_are_throttled(self) -> None:
        self.configure("web: 127.0.0.2:0\nweb-password: 'pä ss:1'\nweb-host: [hub.test]\n")
        page = Page(self.rig.fobrx("view"))
        for path in PATHS * 2:  # to ask without one is no guess
            reply = page.request("GET", path)
            self.assertEqual(reply.status, 401)
            self.assertRegex(reply.headers["WWW-Authenticate"], "^Basic ")
        self.assertEqual(page.request("POST", "/api/names", NAMING, JSON).status, 401)
        right = basic("pä ss:1")
        self.assertEqual(page.request("GET", "/", None, right).status, 200)
        self.assertEqual(page.request("GET", "/", None, right | {"Host": "hub.test"}).status, 200)
        self.assertEqual(page.request("GET", "/", None, right | {"Host": "x.test"}).status, 403)
        answers = [page.request("GET", "/", None, basic(f"pä ss:{n}")).status for n in range(2, 40)]
        self.assertEqual((answers[:5], answers.count(429) > 20), ([401] * 5, True))
        self.assertNotIn("pä ss", page.run.stderr)
        self.assert_no_names()
        self.assert_stops(page)

    def test_the_environment_s_password_beats_the_configured_one(self) -> None:
        self.configure("web-password: old\n")
        self.rig.environment["FOBRX_WEB_PASSWORD"] = "new"
        page = self.view()
        self.assertEqual([page.request("GET", "/", None, basic(each)).status
                          for each in ("old", "new")], [401, 200])

    def test_other_hosts_and_sites_get_nothing(self) -> None:
        page = self.view()
        own = f"127.0.0.1:{page.port}"
        for foreign in ({"Host": f"rebound.test:{page.port}"}, {"Origin": "http://other.test"},
                        {"Origin": "null"}, {"Origin": f"http://127.0.0.1:{page.port + 1}"},
                        {"Sec-Fetch-Site": "cross-site"}):
            for path in ("/api/heard", "/api/stream"):
                self.assertEqual(page.request("GET", path, None, foreign).status, 403, foreign)
            self.assertEqual(page.request("POST", "/api/names", NAMING, JSON | foreign).status, 403)
        form = page.request("POST", "/api/names", NAMING, {"Content-Type": "text/plain"})
        self.assert_refused(form, 415, "application/json")
        self.assert_no_names()
        tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
        for fine in (tunnel, {"Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"}):
            self.assertEqual(page.request("POST", "/api/names", NAMING, JSON | fine).status, 200)
        link = page.request("GET", "/", None, {"Sec-Fetch-Site": "cross-site"})
        self.assertEqual(link.status, 200)

    def test_a_get_changes_nothing_and_no_request_names_a_path(self) -> None:
        (self.rig.folder / "secret.sub").write_text("350 -1050 " * 50)
        page = self.view()
        for path in ("names/forget", "names/rename", "radio", "learn", "compare"):
            self.assertEqual(page.try_get(path, remote="Door").status, 405)
        page.get("names", remote="Door", button="ring", match=json.dumps(ev1527(BELL)))
        for method in ("PUT", "DELETE", "OPTIONS", "POST"):
            self.assertEqual(page.request(method, "/api/heard").status, 405)
        self.assert_no_names()
        for path in ("/secret.sub", "/../secret.sub", "/%2e%2e/secret.sub", "//secret.sub"):
            self.assertEqual(page.request("GET", path).status, 404)
        self.assertEqual(page.get("recordings", file="secret.sub"), [])
        for name in ("../escaped.sub", "..", str(self.rig.folder / "escaped.sub"), "x" * 300):
            self.assert_refused(page.try_drop({name: b"350 -1050"}), 400, "no folder in it")
        meta = {"global": {"core:datatype": "cu8", "core:dataset": "../../secret.sub"}}
        self.assert_refused(page.try_drop({"a.sigmf-meta": json.dumps(meta).encode()}), 422,
                            "same folder")
        self.assertEqual(list(self.rig.folder.glob("**/escaped.sub")), [])
        self.assert_stops(page)

    def test_bodies_are_bounded_before_they_are_read(self) -> None:
        page = self.view()
        form = {"Content-Type": "multipart/form-data; boundary=cut"}
        for path, headers, size in (("names", JSON, 2**16 + 1), ("recordings", form, 2**28 + 1),
                                    ("names", JSON, 2**63)):
            stated = headers | {"Content-Length": str(size)}
            self.assertEqual(page.request("POST", f"/api/{path}", None, stated).status, 413)
        chunked = JSON | {"Transfer-Encoding": "chunked"}
        self.assertEqual(page.request("POST", "/api/names", None, chunked).status, 411)
        for body in (b"", b"[]", b"{", b"\xff\xfe", b"[" * 60000, b'{"a": 1, "a": 2}'):
            self.assert_refused(page.request("POST", "/api/names", body, JSON), 400, "JSON object")
        for body in (b"", b"--cut\r\nnonsense", b"--cut--\r\n"):
            self.assertEqual(page.request("POST", "/api/recordings", body, form).status, 400)
        self.assert_stops(page)

    def test_connections_and_viewers_are_bounded(self) -> None:
        page = self.view()
        streams = [self.stream(page) for _ in range(17)]
        self.assertEqual([each.response.status for each in streams], [200] * 16 + [503])
        idle = [socket.create_connection((page.host, page.port)) for _ in range(48)]
        self.assertEqual(idle[-1].recv(1), b"")
        for each in idle:
            each.close()

        def answers() -> bool:
            try:
                return page.try_get("heard").status == 200
            except ConnectionError:
                return False
        page.run.wait_for(answers, "room for a connection")
        self.assert_stops(page)
