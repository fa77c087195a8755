"""A frame's ends are right: by its make's grammar where it has one, and otherwise blindly."""

import random
import subprocess
import unittest
from collections.abc import Iterable

import air
import frames
from frames import Runs, keyed, spelt
from programs import BUILD, FolderCase, Record, bits_of, decode

CODE = "001011001001111001000111"
LONG_CODE = CODE + "0110100111010000"  # of no make's length
SYNC = "10" * 16 + "0010110111010100"


def random_bits(chance: random.Random, count: int) -> str:
    return spelt(chance.getrandbits(count), count)


def manchester(bits: str, half_us: int) -> Runs:
    return keyed(bits, [-half_us, half_us], [half_us, -half_us])


def stretched(runs: Runs, *more_us: int) -> Runs:
    """The first pulses are longer, at the expense of their gaps."""
    return [
        run + (more_us[at // 2] if at // 2 < len(more_us) else 0) for at, run in enumerate(runs)
    ]


class EndsCase(FolderCase):
    def records(self, presses: Iterable[Runs], *options: object) -> list[Record]:
        return decode(frames.write_presses(self.folder / "sent.sub", presses), *options)

    def assert_sure(self, records: list[Record], *sent: tuple[str, str | None]) -> None:
        self.assertEqual([(each["bits"], each["protocol"]) for each in records], list(sent))
        self.assertGreaterEqual(min(each["confidence"] for each in records), 0.9)


class Blind(EndsCase):
    def test_fsk_keeps_its_last_zeros_whatever_the_pause(self) -> None:
        sent = [(SYNC + CODE + "0" * zeros, pause_us) for zeros in (1, 3, 16, 40)
                for pause_us in (9000, 15000)]
        presses = [[*keyed(bits, [-220], [220]), -pause_us] * 4 for bits, pause_us in sent]
        path = air.write_iq(self.folder / "tail_250k.cu8", presses, 20, 1, 25e3, pause_us=9000)
        self.assertEqual(bits_of(decode(path)), [bits for bits, _ in sent])

    def test_a_lone_fsk_frame_of_mostly_zeros_is_whole_and_upright(self) -> None:
        chance = random.Random(2)
        sent = [
            SYNC + random_bits(chance, 8) + "0" * (32 + at) + random_bits(chance, 6) + "01"
            for at in range(16)
        ]
        presses = [
            keyed(bits, [-unit_us], [unit_us]) for unit_us, bits in zip(range(150, 250, 6), sent)
        ]
        path = air.write_iq(self.folder / "sparse_250k.cu8", presses, 20, 2, 25e3)
        self.assertEqual(bits_of(decode(path)), sent)

    def test_manchester_keeps_a_last_bit_that_merges_with_its_trailer(self) -> None:
        bits = "1" + LONG_CODE[2:] + "0"
        self.assert_sure(self.records([[1200, -1200, *manchester(bits, 400), 800, -9000] * 2]),
                         (bits, None))

    def test_ppm_is_not_cut_at_its_only_odd_bit(self) -> None:
        sent = [spelt(flip ^ 1 << at, 24) for flip in (0, 0xffffff) for at in range(24)]
        presses = [[*keyed(bits, [500, -1000], [500, -2000]), 500, -4000] * 6 for bits in sent]
        self.assertEqual(bits_of(self.records(presses)), sent)

    def test_the_pause_between_frames_of_one_value_is_no_symbol(self) -> None:
        for bits in ("1" * 14, "0" * 13 + "1"):
            press = [*keyed(bits, [500, -1500], [1500, -500]), -20500] * 8
            self.assert_sure(self.records([press]), (bits, None))

    def test_first_pulses_that_are_stretched_stay_in_the_frame(self) -> None:
        frame = frames.pwm(LONG_CODE, 300, 31)
        for more_us in ((130, ), (220, ), (210, 130, 60)):
            self.assert_sure(self.records([stretched(frame, *more_us) * 3]), (LONG_CODE, None))

    def test_one_frame_behind_a_preamble_and_a_long_sync(self) -> None:
        data = keyed(LONG_CODE, [290, -580], [580, -290])
        self.assert_sure(self.records([[*[290, -580] * 8, 5200, -580, *data]]), (LONG_CODE, None))

    def test_one_frame_beside_an_odd_pulse(self) -> None:
        data = keyed(LONG_CODE, [450, -1190], [1190, -450])
        self.assert_sure(self.records([[*data, 450, -450, 450, -1190, 450]]), (LONG_CODE, None))

    def test_one_frame_amid_the_noise_of_a_receiver_module(self) -> None:
        chance = random.Random(3)
        noise = [[
            run for _ in range(150)
            for run in (chance.randint(40, 170), -round(80 + chance.expovariate(1 / 1500)))
        ] for _ in range(2)]
        runs = [*noise[0], -10000, *frames.pwm(LONG_CODE, 330, 31), *noise[1]]
        path = self.folder / "module_50k.s8"
        path.write_bytes(
            bytes((100 if run > 0 else 0) + chance.randrange(4) for run in runs
                  for _ in range(round(abs(run) / 20))))
        self.assertEqual(bits_of(decode(path)), [LONG_CODE])

    def test_a_fast_frame_is_no_scrap_of_a_slow_one_that_follows_it(self) -> None:
        fast = keyed(SYNC + LONG_CODE + "1", [-40], [40])
        fast[60] += 13 if fast[60] > 0 else -13  # a misfit, as damage would leave
        slow = manchester("1" + LONG_CODE + CODE[1:], 1000)
        records = self.records([[*fast, -150000, *slow]])
        self.assertEqual([each["coding"] for each in records], ["nrz", "manchester"])

    def test_a_rare_symbol_at_the_start_of_a_long_list(self) -> None:
        bits = "0" + "1001" * 2 + "1" * 18
        press = [*keyed(bits, [-1320, 660], [-660, 1320]), -78000] * 4
        self.assert_sure(self.records([press]), (bits, None))


class ByMake(EndsCase):
    def test_a_first_pulse_that_reaches_back_into_the_pause_is_read_from_its_gap(self) -> None:
        frame = frames.pwm(CODE, 300, 31)
        self.assert_sure(self.records([[frame[0] + 280, *frame[1:]]]), (CODE, "ev1527"))

    def test_a_first_pulse_that_is_swallowed_follows_from_the_checks(self) -> None:
        whole = frames.x10(0x44, 0x68, 600)
        spoilt = [500, whole[0] * -1 + whole[1] - whole[2] + whole[3] + 500, *whole[4:]]
        bits = spelt(0x44bb6897, 32)
        for press in (spoilt * 4, whole + spoilt * 20):
            self.assert_sure(self.records([press]), (bits, "x10"))

    def test_a_last_half_bit_that_a_list_lacks_follows_from_the_check(self) -> None:
        bits = spelt(0x5a181a74458dcc, 56)
        press = [*[2540, -2540] * 2, 4800, -640, *manchester(bits, 640)[:-1]]
        self.assert_sure(self.records([press]), (bits, "somfy-rts"))

    def test_a_version_1_file_with_keys_for_a_lost_stop_and_a_stretched_start(self) -> None:
        make = self.folder / "acme.yaml"
        make.write_text(
            "version: 1\nname: acme\ncoding: pwm\nunit_us: 300\nlength: 40\nstop: zero\n"
            "symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]\npause: 30\ntrim_bits: true\n"
            "stop_may_lack: true\nfirst_pulse_may_stretch: true\n")
        frame = frames.pwm(LONG_CODE, 300, 31)
        records = self.records([frame[:-2], [frame[0] + 280, *frame[1:]]], "--makes", make)
        self.assert_sure(records, (LONG_CODE, "acme"), (LONG_CODE, "acme"))

    def test_a_check_makes_faint_presses_sure_and_none_wrong(self) -> None:
        sent = [(at * 0x10 & 0xf0, at * 0x38 & 0xf8) for at in range(30)]
        path = air.write_iq(self.folder / "faint_250k.cu8",
                            [frames.x10(*each, 560) for each in sent], -10, 4)
        right = {"".join(spelt(byte, 8) for byte in (a, a ^ 0xff, b, b ^ 0xff)) for a, b in sent}
        known = bits_of(decode(path, "--min-confidence", 0.9))
        blind = bits_of(
            decode(path, "--min-confidence", 0.9, *air.without_makes(self.folder / "none")))
        self.assertLessEqual(set(known), right)
        self.assertGreaterEqual(len(known), 22)
        self.assertLessEqual(len(blind), 10)


class Strangers(EndsCase):
    def test_no_make_changes_the_bits_of_a_clear_stranger(self) -> None:
        chance = random.Random(5)
        presses = []
        for _ in range(400):
            unit_us, ratio = chance.randrange(200, 700), chance.choice((2, 3))
            short, long = unit_us, ratio * unit_us
            shapes = chance.choice(
                (([short, -long], [long, -short]), ([-long, short], [-short, long]),
                 ([short, -short], [short, -long]), ([-short, short], [short, -short])))
            headers: list[Runs] = [[], [], [10 * short, -4 * short],
                                   [*[short, -short] * 12, -9 * short]]
            header = chance.choice(headers)
            data = keyed("0110" + random_bits(chance, chance.randrange(8, 68)), *shapes)
            presses.append([*header, *data, -chance.randrange(15, 60) * unit_us] *
                           chance.randrange(1, 5))
        blind = self.records(presses, *air.without_makes(self.folder / "none"))
        known = self.records(presses)
        self.assertGreaterEqual(len(blind), 390)
        for record in known:
            # A make may leave its start or its stop out of the bits.
            self.assertTrue(
                any(
                    abs(each["time"] - record["time"]) < 1e-3 and record["bits"] in each["bits"] +
                    "0" and len(each["bits"]) - len(record["bits"]) <= bool(record["protocol"])
                    for each in blind), record)
        self.assertLessEqual(sum(bool(each["protocol"]) for each in known), 20)

    def test_faint_strangers_of_nearly_a_makes_length_keep_their_own(self) -> None:
        chance = random.Random(6)
        sent = [random_bits(chance, 68) for _ in range(20)]
        presses = [[*[400, -400] * 12, -3600, *keyed(bits, [400, -800], [800, -400]), -15600] * 4
                   for bits in sent]
        sure = bits_of(
            decode(air.write_iq(self.folder / "near_250k.cu8", presses, -10, 6), "--min-confidence",
                   0.9))
        self.assertEqual({len(bits) for bits in sure}, {68})
        self.assertGreaterEqual(len(set(sure) & set(sent)), 14)


class SwappedLevels(EndsCase):
    def said(self, *arguments: object) -> str:
        return subprocess.run([BUILD / "fobrx", "decode", *map(str, arguments)],
                              capture_output=True, text=True, check=True).stderr

    def test_long_pulses_between_frames_name_the_option_that_mends_them(self) -> None:
        path = frames.write_presses(self.folder / "upside.sub",
                                    [[-run for run in frames.pwm(CODE, 350, 31) * 5]])
        self.assertIn("--swap-levels", self.said(path))
        self.assertIn((CODE, "ev1527"),
                      [(each["bits"], each["protocol"]) for each in decode(path, "--swap-levels")])

    def test_a_make_with_a_long_sync_pulse_and_no_pause_gets_no_warning(self) -> None:
        bits = "1" * 8 + CODE + "010010011011"
        press = [12000, -500, *keyed(bits, [500, -1000], [1000, -500])] * 4
        self.assertNotIn("warning",
                         self.said(frames.write_presses(self.folder / "hormann.sub", [press])))

    def test_a_list_without_signs_that_starts_with_a_header(self) -> None:
        path = self.folder / "unsigned.txt"
        runs = [5200, 2450, 1650, 320, *keyed(LONG_CODE, [300, 690], [690, 300])[:-1]]
        path.write_text(" ".join(map(str, runs)))
        self.assertIn("--swap-levels", self.said(path))
        self.assertEqual(bits_of(decode(path, "--swap-levels")), [LONG_CODE])


if __name__ == "__main__":
    unittest.main()
