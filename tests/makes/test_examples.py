"""Frames that other decoders' authors have published give the values published with them."""

import unittest
from collections.abc import Iterable

import frames
from frames import Runs, keyed, spelt
from programs import FolderCase, Record, decode


def bits_of(digits: str) -> str:
    return spelt(int(digits, 16), 4 * len(digits))


def pulse_first(bits: str, short_us: int, long_us: int) -> Runs:
    """A long pulse is 1."""
    return keyed(bits, [short_us, -long_us], [long_us, -short_us])


def gap_first(bits: str, short_us: int, long_us: int) -> Runs:
    """A long gap is 1."""
    return keyed(bits, [-short_us, long_us], [-long_us, short_us])


def square(bits: str, zero_us: int, one_us: int) -> Runs:
    return keyed(bits, [zero_us, -zero_us], [one_us, -one_us])


def rising(bits: str, half_us: int) -> Runs:
    """Manchester in which a rising edge is 1."""
    return keyed(bits, [half_us, -half_us], [-half_us, half_us])


def inverse(bits: str) -> str:
    return bits.translate(str.maketrans("01", "10"))


def somfy(plain: list[int], tail: str = "") -> Runs:
    digits = 0
    for byte in plain:
        digits ^= byte ^ byte >> 4
    sent = [plain[0]]
    for byte in (plain[1] | digits & 0xf, *plain[2:]):
        sent.append(byte ^ sent[-1])
    return [*[2560, -2560] * 6, 4800, -640, *rising(bits_of(bytes(sent).hex() + tail), 640), -30000]


class Examples(FolderCase):
    def records(self, presses: Iterable[Runs]) -> list[Record]:
        return decode(frames.write_presses(self.folder / "sent.sub", presses))

    def hear(self, protocol: str, presses: Iterable[Runs]) -> list[Record]:
        records = self.records(presses)
        self.assertEqual({(each["protocol"], "also" in each) for each in records},
                         {(protocol, False)})
        return [each["fields"] for each in records]

    def assert_unnamed(self, *presses: Runs) -> None:
        self.assertEqual([each["protocol"] for each in self.records(presses)],
                         [None] * len(presses))

    def test_a_ok(self) -> None:
        # Jason von Nieda's log, in the A-OK project's first issue.
        up, down, spoilt = ([5200, -530, *pulse_first(bits_of(digits) + "1", 280, 570), -5000] * 3
                            for digits in ("a363c4ab01000bde", "a363c4ab01004316",
                                           "a363c4ab01004317"))
        self.assertEqual(self.hear("a-ok", (up, down)),
                         [{"serial": "63c4ab", "button": 11, "action": "up", "channel": 256},
                          {"serial": "63c4ab", "button": 67, "action": "down", "channel": 256}])
        self.assert_unnamed(spoilt)

    def test_byron_by(self) -> None:
        # rtl_433's row for a BY101, whose first bit is the start pulse, and a later melody.
        rows = (bits_of(digits)[1:21] for digits in ("e768f8", "e768d0"))
        self.assertEqual(
            self.hear("byron-by34", ([500, *gap_first(row, 500, 1000), -3000] * 8 for row in rows)),
            [{"serial": "9da3", "melody": 0}, {"serial": "9da3", "melody": 5}])

    def test_byron_db304_from_any_start(self) -> None:
        # From the list in rtl_433's tests.
        codes = ["17fbffdc39", "907cf7dcac", "f915ffdcdb"]
        records = self.records(pulse_first(inverse(bits_of(code) * 8)[7:], 500, 1500)
                               for code in codes)
        self.assertEqual([(each["protocol"], each["code"], each["fields"]["serial"])
                          for each in records], [("byron-db304", code, "ec") for code in codes])

    def test_came_twee_gives_one_code_under_each_mask(self) -> None:
        # The Flipper Zero's decoder works through these.
        masked = {14: 0xe04a6fee, 9: 0x953f1a99, 7: 0x77ddf877, 1: 0x1db79211, 0: 0x0ea48100}
        sent = ([*rising(inverse(spelt(0x3fff72 << 32 | code, 54)), 500), -51000] * 2
                for code in masked.values())
        self.assertEqual(self.hear("came-twee", sent),
                         [{"serial": "00aa8f0", "dip": "0101010000", "button": 12, "frame": frame}
                          for frame in masked])

    def test_doitrand_switches(self) -> None:
        # The Flipper Zero's decoder lists a code for each switch.
        codes = [0x000008af5f, 0x0100082f5f, 0x0080082f5f, 0x0040082f5f, 0x0020082f5f,
                 0x1000082f5f, 0x0800082f5f, 0x0400082f5f, 0x0200082f5f, 0x0002082f5f]
        sent = ([-24800, 750, *gap_first(spelt(code, 37), 385, 1155)] * 4 for code in codes)
        self.assertEqual(self.hear("doitrand", sent),
                         [{"dip": spelt(0x200 >> at, 10), "button": 2} for at in range(10)])

    def test_fs20_with_and_without_a_time_and_not_its_thermostats(self) -> None:
        def send(*data: int, offset: int = 6) -> Runs:
            words = (spelt(byte, 8) for byte in (*data, (offset + sum(data)) % 256))
            bits = "".join(word + str(word.count("1") % 2) for word in words)
            return [*square(spelt(1, 13) + bits + "0", 400, 600), -10000] * 3

        sent = (send(0x1b, 0xe4, 7, 0x12), send(0x1b, 0xe4, 7, 8), send(0x1b, 0xe4, 7, 0x39, 0x4f))
        commands: list[Record] = [{"action": "toggle"}, {"level": 8}, {"action": "on-timed"}]
        self.assertEqual(self.hear("fs20", sent),
                         [{"serial": "1be4", "button": 7, **fields} for fields in commands])
        self.assert_unnamed(send(0x1b, 0xe4, 7, 0x12, offset=0xc))

    def test_gangqi(self) -> None:
        def send(button: int, base: int = 0xc8) -> Runs:
            data = (0x5c, 0x93, 0xd0 | button)
            bits = bits_of(bytes((*data, (base - sum(data)) % 256)).hex())
            return [*pulse_first(bits + "00", 480, 1200), -1000] * 5

        self.assertEqual(self.hear("gangqi", (send(13), send(14))),
                         [{"serial": "5c93", "button": 13, "action": "arm"},
                          {"serial": "5c93", "button": 14, "action": "disarm"}])
        self.assert_unnamed(send(13, 0xc9))

    def test_honda_with_a_longer_end(self) -> None:
        bits = "0" * 324 + bits_of("f123461c7e2d3b94e")
        self.assertEqual(self.hear("honda", [[*square(bits, 250, 500), 250]]),
                         [{"serial": "61c7e2d", "button": 3, "action": "lock", "counter": 0x1234}])

    def test_honeywell_doorbell_contact(self) -> None:
        # From the first issue of klohner/honeywell-wireless-doorbell.
        states: dict[str, Record] = {"933690500011": {"tamper": True},
                                     "933690500041": {"open": False, "tamper": False},
                                     "933690500021": {"open": True, "tamper": False}}
        sent = ([-480, *pulse_first(bits_of(code), 160, 320), 480] * 8 for code in states)
        self.assertEqual(self.hear("honeywell-doorbell", sent),
                         [{"serial": "93369", "device": "contact", "alert": 0, "relayed": False,
                           "battery_low": False, **state} for state in states.values()])

    def test_2gig_of_64_and_of_96_bits(self) -> None:
        # rtl_433's row for a DW10, in its issue 746.
        row = inverse(bits_of("00015edf295fba0f"))
        short, long = self.hear("honeywell-5800", ([*rising(row + more, 140), -120000] * 2
                                                   for more in ("", bits_of("5d20c3b7"))))
        self.assertEqual((short["serial"], short["channel"], short["open"]), ("120d6", 10, True))
        self.assertEqual(long, short)

    def test_ht6p20(self) -> None:
        # What rc-switch printed, in its issue 484.
        good, spoilt = ([-23 * 525, 525, *gap_first(spelt(code, 28), 525, 1050)] * 4
                        for code in (235377397, 235377396))
        self.assertEqual(self.hear("ht6p20", [good]), [{"serial": "381e4b", "button": 3}])
        self.assert_unnamed(spoilt)

    def test_interlogix_devices(self) -> None:
        devices = {2: "smoke", 3: "panic", 13: "glass", 14: "freeze"}
        sent = (frames.interlogix(kind << 20 | 0xbd130, 0x3000) for kind in devices)
        self.assertEqual(self.hear("interlogix", sent),
                         [{"serial": f"{kind:x}bd130", "device": device, "battery_low": True}
                          for kind, device in devices.items()])

    def test_intertechno_with_the_widths_that_rflink_logs(self) -> None:
        bits = keyed(spelt(0x0cac142 << 6, 32), [140, -205, 140, -1205], [140, -1205, 140, -205])
        self.assertEqual(self.hear("intertechno", [[200, -2550, *bits, 125]]),
                         [{"serial": "0cac142", "button": 0, "action": "off", "group": False}])

    def test_kab(self) -> None:
        on, two_buttons = ([*pulse_first(bits_of(code), 600, 1800), -10150] * 5
                           for code in ("6902", "6982"))
        self.assertEqual(self.hear("kab", [on]), [{"button": 16, "action": "3-on", "channel": 2}])
        self.assert_unnamed(two_buttons)

    def test_kangtai_under_both_tables(self) -> None:
        def send(plain: int) -> Runs:
            tables = ("184e27d6fc0a3b59", "f60b52a4cde81937")
            first = plain >> 20 ^ 9
            digits = [0]
            for shift in range(0, 20, 4):
                digits.append(tables[first >> 1 & 1].index(f"{plain >> shift & 15 ^ digits[-1]:x}"))
            bits = "".join(spelt(digit, 4) for digit in (first, *digits[:0:-1]))
            return [375, -2250, *pulse_first(bits, 375, 1125)] * 4

        self.assertEqual(self.hear("kangtai", map(send, (0x0f0f62, 0x2b71c4))),
                         [{"serial": "0f0f", "button": 2, "action": "on", "counter": 1},
                          {"serial": "2b71", "button": 4, "action": "off", "counter": 3}])

    def test_keeloq_of_64_to_67_bits(self) -> None:
        word = spelt(0x2_5c3a71e_9d04b6f3, 64)[::-1]
        sent = ([*[400, -400] * 12, -3600, *pulse_first(inverse(word + end), 400, 800), -15600] * 3
                for end in ("", "1", "10", "101"))
        ends: list[Record] = [{}, {"battery_low": True}, {"battery_low": True, "repeat": False},
                              {"battery_low": True}]
        self.assertEqual(self.hear("keeloq", sent),
                         [{"serial": "5c3a71e", "button": 2, "encrypted": "9d04b6f3", **flags}
                          for flags in ends])

    def test_kinggates(self) -> None:
        # The Flipper Zero's decoder draws this frame, whose button is 14.
        bits = bits_of("e481") + "1" + bits_of("7f0c80000ce280ba00")
        frame = [*[375, -375] * 12, -1875, 750, *gap_first(inverse(bits), 375, 1125), -9500]
        self.assertEqual(self.hear("kinggates-stylo4k", [frame * 3]),
                         [{"serial": "130f8127", "button": 14, "encrypted": "05d01473"}])

    def test_markisol(self) -> None:
        # Antti Kirjavainen's "shade 1 down" and "shade 2 up", in which a 0 is a unit of carrier.
        serial = "10110010010110110010010110010010010110010110010110"
        ends = ("0101101101100101101101100101101101101100100101101100101101100101100100100",
                "1100101101101101100100100101101101101100100101100101101101101100101101100")
        heard = self.hear("markisol", (
            [4886, -2470, 1647, *keyed((serial + end)[:121], [332], [-332])] * 4 for end in ends))
        self.assertEqual([(each["channel"], each["action"]) for each in heard],
                         [(1, "down"), (2, "up")])

    def test_nero_radio_of_56_and_57_bits(self) -> None:
        # The Unleashed firmware's samples.
        header = [*[200, -200] * 49, 830, -200]
        sent = ([*header, *pulse_first(spelt(code, width), 200, 400), -4400] * 3
                for code, width in ((0x57250502049d13, 56), (0x36e4e80304a604, 57)))
        self.assertEqual(self.hear("nero-radio", sent), [{"serial": "5725050049d", "button": 2},
                                                         {"serial": "036e4e8004a6", "button": 3}])

    def test_scher_khan(self) -> None:
        # The Flipper Zero's decoder works through the first two.
        first, second, spoilt = (
            [*[*[1500, -1500] * 3, *square(spelt(code, 51), 750, 1100)] * 4, 1500]
            for code in (0x0e8c1619e830c, 0x0e8c1649b830e, 0x0e8c1649a830e))
        self.assertEqual(self.hear("scher-khan", (first, second)),
                         [{"serial": "0e8c169", "button": 1, "counter": 0x830c},
                          {"serial": "0e8c169", "button": 4, "counter": 0x830e}])
        self.assert_unnamed(spoilt)

    def test_silvercrest(self) -> None:
        good, spoilt = (frames.pwm(inverse(bits_of(code)), 254, 32) * 5
                        for code in ("7c26f637", "7c26f636"))
        self.assertEqual(self.hear("silvercrest", [good]), [{"serial": "7c26", "button": 6}])
        self.assert_unnamed(spoilt)

    def test_somfy_of_80_bits_is_rts_unless_it_has_the_form_of_keytis(self) -> None:
        # The last three bytes are those of ESPSomfy RTS, and of the Flipper Zero's Keytis notes.
        up = [0xa7, 0x20, 0x01, 0x02, 0x56, 0x34, 0x12]
        self.assertEqual(self.hear("somfy-rts", (somfy(up) * 2, somfy(up, "84001d") * 2)),
                         [{"serial": "123456", "button": 2, "action": "up", "counter": 258}] * 2)
        keytis = somfy([0xa4, 0xf0, 0x00, 0x2f, 0x37, 0xd3, 0xcd], "c40019")
        self.assertEqual(self.hear("somfy-keytis", [keytis * 2]),
                         [{"serial": "37d3cd", "button": 4, "counter": 0x2f}])
        self.assert_unnamed(somfy(up, "84001c") * 3)

    def test_somfy_copies_keep_their_button_in_the_seed(self) -> None:
        seeds = {0x85: "my", 0x86: "up", 0x88: "down"}
        sent = (somfy([seed, 0xf0, 0x01, 0x02, 0x56, 0x34, 0x12]) * 2 for seed in seeds)
        self.assertEqual(self.hear("somfy-rts", sent),
                         [{"serial": "123456", "button": seed & 15, "action": action,
                           "counter": 258} for seed, action in seeds.items()])

    def test_star_line(self) -> None:
        bits = spelt(0x21_5c3a71_9d04b6f3, 64)[::-1]
        sent = [*[1000, -1000] * 6, *square(bits, 250, 500)] * 4
        self.assertEqual(self.hear("star-line", [sent]),
                         [{"serial": "5c3a71", "button": 0x21, "encrypted": "9d04b6f3"}])

    def test_vivint(self) -> None:
        # A V-DW11, in rtl_433's issue 1261.
        good, spoilt = ([*rising(bits_of("fffe" + row), 140), -120000] * 3
                        for row in ("7a029518012bd3fb5fd3", "7a029518012bd3fa5fd3"))
        self.assertEqual(self.hear("vivint", [good]), [
            {"serial": "012bd3fb", "device": "contact", "counter": 0x295, "encrypted": "185"}])
        self.assert_unnamed(spoilt)

    def test_wen(self) -> None:
        # rtl_433's commands.
        commands = {110: "off", 97: "on", 200: "timer"}
        sent = ([*pulse_first(inverse(spelt(0x3c00 | code, 16)), 316, 944), -9650] * 3
                for code in commands)
        self.assertEqual(self.hear("wen-3410", sent),
                         [{"button": code, "action": action} for code, action in commands.items()])

    def test_x10_needs_its_constant_bits(self) -> None:
        self.assert_unnamed(*(frames.x10(0x60 | extra >> 8, extra & 0xff, 560) * 3
                              for extra in (0x800, 0x200, 0x100, 4, 2, 1)))

    def test_x10_security(self) -> None:
        def send(event: int) -> Runs:
            bits = bits_of(bytes((0x53, 0x5c, event, event ^ 0xff, 0xa7)).hex())
            return [9000, -4500, *keyed(bits + str(bits.count("1") % 2), [562, -562], [562, -1687]),
                    562, -40000] * 5

        events: dict[int, Record] = {
            0x04: {"device": "contact", "open": True, "tamper": False},
            0xc1: {"device": "contact", "open": False, "tamper": True},
            0x0c: {"device": "motion", "open": True, "tamper": False},
            0x86: {"device": "keyfob", "button": 0x86, "action": "disarm"}}
        self.assertEqual(self.hear("x10-security", map(send, events)),
                         [{"serial": "53a7", "battery_low": bool(event & 1), **fields}
                          for event, fields in events.items()])


if __name__ == "__main__":
    unittest.main()
