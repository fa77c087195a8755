"""The configuration: where it is found, what it sets, and what a mistake in it gets."""

import subprocess
import unittest

from programs import BUILD, SPIKED_EXAMPLE, FolderCase, Record, bits_of, decode, run

# As the first release with a configuration documented it. Every later one must read this.
FIRST_FORM = """\
device: rtl_tcp:127.0.0.1:1234
hop: [315M, 433.92M]
setting: [a=1, b=2]
bias-tee: no
events: true
protocol: [ev1527, keeloq]
mqtt-password: 'a: #b'
remotes:
  Front door:
    ring: {protocol: ev1527, code: b38a52}
  Awning:
    out: {protocol: keeloq, serial: b4465a2, button: 10}
  Fan:
    light:
      - {hex: 0123}
      - {hex: 1e5}
"""

MISTAKES = {
    "gian: 30": "1: 'gian' is no setting",
    "events: true\nbias_tee: true": "2: 'bias_tee' is spelt bias-tee",
    "gain: loud": "1: gain takes dB from -50 to 150, or auto, not 'loud'",
    "events: maybe": "1: events takes true or false",
    "freq: [315M, 868M]": "1: freq takes one value",
    "freq: 315M\nhop: 315M,868M": "1: give freq or hop, not both",
    "setting:\n - a=1\n - b": "3: setting takes KEY=VALUE",
    "device:": "1: device needs a value",
    "config: other.yaml": "1: 'config' is no setting",
    "gain:30": "1: expected lines of 'key: value'",
    "mqtt: mqtt://me:s3cret@host": "1: mqtt takes no password",
    "mqtt: http://me:s3cret@host": "1: mqtt takes mqtt:// or mqtts://",
    "mqtt: mqtt://host/a/#": "1: mqtt takes a prefix",
    "mqtt-password: #s3cret": "1: mqtt-password needs a value",
    "mqtt-password: !s3cret": "1: tags are not supported",
    "remotes:\nDoor:\n  ring: {hex: 1}": "2: 'Door' is no setting; a remote goes under",
    "remotes:\n  - Door": "1: remotes needs names",
    "remotes:\n  Door: {protocol: ev1527, code: 1}": "2: a button needs the match",
    "remotes:\n  Door:\n    ring: {protocol: ev1572}": "3: no make is called 'ev1572'",
    "remotes:\n  Door:\n    ring: {seriall: 1}": "3: 'seriall' cannot tell a button",
    "remotes:\n  Door:\n    ring: {snr_db: 30}": "3: 'snr_db' cannot tell a button",
    "remotes:\n  Door:\n    ring: {code: 9l568f}": "3: code takes hex digits",
    "remotes:\n  D:\n    a: {hex: 1f}\n    b: {hex: 1F}": "4: this match already names a button",
    "remotes:\n  a b: {c: {hex: 1}}\n  a_b: {c: {hex: 2}}": "3: this button would share the topic",
    'remotes:\n  "\\e[2J": {c: {hex: 1}}': "2: a name cannot hold control characters",
    "remotes:\n\tDoor:": "2: a tab indents this line",
    "#" * 300_000: " larger than the limit",
}


class Configuration(FolderCase):
    def write(self, text: str, name: str = "config.yaml", encoding: str = "utf-8") -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return str(path)

    def decode(self, text: str, *options: object) -> list[Record]:
        return decode(SPIKED_EXAMPLE, "--config", self.write(text), *options)

    def test_the_first_form_loads_however_it_was_saved(self) -> None:
        for encoding, ending in (("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")):
            path = self.write(FIRST_FORM.replace("\n", ending), encoding=encoding)
            events = decode(SPIKED_EXAMPLE, "--config", path)
            self.assertEqual([(each["remote"], each["button"]) for each in events],
                             [("Front door", "ring")] * 2)

    def test_a_match_may_be_written_as_the_text_style_prints_it(self) -> None:
        for match in ("{code: 0xB38A52}", "{bits: 10110011 10001010 01010010}",
                      "{protocol: EV1527, serial: b38a5, button: 02, nbits: 24, rolling: no}"):
            text = f"remotes: {{A: {{other: {{coding: ppm}}, it: {match}}}}}"
            events = self.decode(text, "--events")
            self.assertEqual(events[0]["button"], "it", match)

    def test_the_match_with_the_most_keys_wins(self) -> None:
        text = "remotes: {A: {any: {serial: b38a5}, two: {serial: b38a5, button: 2}}}"
        self.assertEqual(self.decode(text, "--events")[0]["button"], "two")

    def test_a_flag_beats_it(self) -> None:
        self.assertEqual(self.decode("protocol: keeloq\noutput: csv"), [])
        self.assertEqual(len(self.decode("protocol: keeloq", "--protocol", "ev1527")), 1)
        self.assertEqual(self.decode("protocol: ev1527", "--protocol", "keeloq"), [])

    def test_a_recording_beats_the_radio_s_rate_and_frequency(self) -> None:
        self.assertEqual(self.decode("rate: 1M\nfreq: 315M"), decode(SPIKED_EXAMPLE))
        bare = self.folder / "bare.cfile"
        bare.symlink_to(SPIKED_EXAMPLE)
        self.assertEqual(decode(bare, "--config", self.write("rate: 500k\nfreq: 315M")),
                         decode(bare, "-s", "500k", "-f", "315M"))

    def test_it_is_found_in_the_usual_folders_and_its_paths_start_there(self) -> None:
        for variable, folder in (("HOME", "home/.config"), ("XDG_CONFIG_HOME", "xdg")):
            self.write("pulses: heard.ook", f"{folder}/fobrx/config.yaml")
            where = {"FOBRX_CONFIG": "", "XDG_CONFIG_HOME": "",
                     variable: str(self.folder / folder.split("/")[0])}
            run("env", *(f"{name}={value}" for name, value in where.items()),
                BUILD / "fobrx", "decode", SPIKED_EXAMPLE)
            self.assertEqual(bits_of(decode(self.folder / folder / "fobrx/heard.ook")),
                             bits_of(decode(SPIKED_EXAMPLE)))

    def test_a_mistake_gets_the_file_the_line_and_the_cause_and_no_radio(self) -> None:
        for text, message in [*MISTAKES.items(), (None, " cannot read the configuration")]:
            with self.subTest(message):
                path = self.write(text + "\n") if text else str(self.folder / "absent.yaml")
                # With a rate that no dongle has, so that none is opened should this fail.
                result = subprocess.run([BUILD / "fobrx", "listen", "-s", "8k", "--config", path],
                                        capture_output=True, text=True)
                self.assertEqual(result.returncode, 2)
                (line,) = result.stderr.splitlines()
                self.assertIn(f"fobrx: error: {path}:{message}", line)
                self.assertNotIn("s3cret", line)


if __name__ == "__main__":
    unittest.main()
