"""Timings pasted from the logs of receivers that are no SDR."""

import itertools
import random
import re
import unittest

from logs import (LOGS, Remote, b64, broadlink, broadlink_of, joined, pronto, rfraw, rows,
                  signalduino, signed)
from recordings import BITS, Outcome, RecordingCase, encode, magnitude

SEEDS = range(3)


def remote(seed: int = 0) -> Remote:
    rng = random.Random(seed)
    return Remote(f"{rng.getrandbits(24):024b}", rng.randint(250, 450), rng)


def heard(outcome: Outcome) -> list[tuple[str, int]]:
    return [(each["bits"], each["repeats"]) for each in outcome.records]


class Pasted(RecordingCase):
    def paste(self, text: str, *flags: str) -> Outcome:
        return self.decode(*flags, "-", piped=text.encode())

    def assert_gives(self, outcome: Outcome, expected: list[tuple[str, int]]) -> None:
        self.assertEqual((outcome.status, heard(outcome)), (0, expected), outcome.messages)
        self.assertNotIn("warning", outcome.messages)

    def test_every_log_gives_its_code_from_a_file_and_from_a_pipe(self) -> None:
        for name, log in LOGS.items():
            for seed in SEEDS:
                fob = remote(seed)
                text = log.write(fob)
                with self.subTest(name, seed=seed):
                    outcome = (self.decode(self.write("log.txt", text + "\n")) if seed % 2
                               else self.paste(text))
                    self.assert_gives(outcome, [(fob.bits, count) for count in log.repeats])
                    self.assertIn(f"{log.kind} pulses (from the contents)", outcome.messages)
                    self.assertAlmostEqual(outcome.records[0]["symbol_us"], fob.short_us, delta=20)

    def test_every_log_as_windows_and_a_forum_save_it(self) -> None:
        fob = remote()
        for name, log in LOGS.items():
            text = f"What is this remote?\n\n```\n{log.write(fob)}\n```\n".replace("\n", "\r\n")
            with self.subTest(name):
                outcome = self.decode(self.write("post", text.encode("utf-16")))
                self.assert_gives(outcome, [(fob.bits, count) for count in log.repeats])

    def test_lists_keep_their_order_and_their_own_codes(self) -> None:
        fobs = [remote(seed) for seed in range(len(LOGS))]
        text = "".join(f"Button {index}\n{log.write(fob)}\n"
                       for index, (log, fob) in enumerate(zip(LOGS.values(), fobs)))
        self.assert_gives(self.paste(text), [(fob.bits, count) for log, fob in
                                             zip(LOGS.values(), fobs) for count in log.repeats])

    def test_the_longest_runs_are_the_gaps_wherever_the_list_starts(self) -> None:
        fob = remote()
        for start in range(1, 5):
            records = self.paste(joined(fob.press(4)[start:], " ")).records
            self.assertEqual(records[-1]["bits"], fob.bits)
        distances = [us for bit in BITS for us in (500, 2000 if bit == "1" else 1000)] + [500]
        for runs in (distances, [1000, *distances]):
            records = self.paste(joined(runs), "--min-confidence", "0").records
            self.assertEqual([(each["coding"], each["bits"]) for each in records], [("ppm", BITS)])

    def test_rflink_starts_with_a_pulse_even_if_that_is_the_longest_run(self) -> None:
        fob = remote()
        runs = [14 * fob.short_us, 5 * fob.short_us, *fob.frame(), 0]
        self.assert_gives(self.paste(f"20;01;DEBUG;Pulses=52;Pulses(uSec)={joined(runs, ',')};"),
                          [(fob.bits, 1)])

    def test_early_rfraw_starts_with_a_pulse_even_if_that_is_the_longest_run(self) -> None:
        runs = "".join("23" if bit == "1" else "32" for bit in BITS)
        for widths, digits in (("05 1388 05DC 02D0 0168 3A98", f"01{runs}3F"),
                               ("05 1388 05DC 02D0 0168 3A98", f"01{runs}"),
                               ("07 1388 05DC 02D0 0064 00C8 0168 3A98",
                                f"01{runs}36".replace("3", "5"))):
            with self.subTest(digits):
                self.assert_gives(self.paste(f"AA B1 {widths} {digits} 55"), [(BITS, 1)])
        distances = "".join("55" if bit == "0" else "52" for bit in BITS)
        outcome = self.paste(f"AA B1 07 0064 00C8 05DC 012C 0190 01F4 3A98 {distances}56 55")
        self.assert_gives(outcome, [(BITS, 1)])

    def test_pronto_gives_back_what_esphome_took_from_each_pulse(self) -> None:
        runs = [us for bit in BITS for us in ((540, -162) if bit == "1" else (176, -526))]
        outcome = self.paste(joined(pronto([*runs, 176, -10_000]), " "), "--pulses", "out.ook")
        self.assert_gives(outcome, [(BITS, 1)])
        pairs = re.findall(r"^(\d+) (\d+)$", (self.folder / "out.ook").read_text(), re.MULTILINE)
        self.assertEqual([int(us) for pair in pairs[:len(BITS)] for us in pair],
                         [abs(us) for us in runs])

    def test_the_last_gap_of_a_signalduino_frame_is_a_bit(self) -> None:
        digits = "".join("12" if bit == "1" else "10" for bit in BITS)
        outcome = self.paste(f"MS;P0=-980;P1=490;P2=-1970;P3=-8900;D=13{digits};CP=1;SP=3;")
        self.assert_gives(outcome, [(BITS, 1)])

    def test_a_broadlink_code_is_a_loop_wherever_it_starts(self) -> None:
        fob = remote()
        for frames, start in itertools.product((1, 2, 4), (2, 16, 46, 48)):
            runs = fob.press(frames)
            with self.subTest(frames=frames, start=start):
                outcome = self.paste(b64(broadlink_of(runs[start:] + runs[:start])))
                self.assert_gives(outcome, [(fob.bits, frames)])
                self.assertAlmostEqual(outcome.records[0]["symbol_us"], fob.short_us, delta=10)

    def test_a_broadlink_capture_that_ran_out_of_room_keeps_its_first_frame(self) -> None:
        fob = remote()
        outcome = self.paste(b64(broadlink_of(fob.press(4)[:-30])))
        self.assertEqual(heard(outcome)[0], (fob.bits, 3))

    def test_microseconds_that_start_as_a_broadlink_code_does_are_microseconds(self) -> None:
        for start in ([784, 1100], [7900, 2000], [78, 6100]):
            fob = remote()
            outcome = self.paste(joined([*start, 300, fob.gap_us, *fob.press()]))
            self.assertIn("pasted pulses", outcome.messages)
            self.assertEqual(heard(outcome)[-1], (fob.bits, 3))

    def test_text_with_no_timings_says_so(self) -> None:
        noise = "Received Pronto: data=0000 006D 0002 0000 0301 0180 0301 0300\n" * 30
        infrared = b64(broadlink(remote(), b"\x26\x00"))
        for text in ("Hello, is this my gate?\n", "RfRaw AA B1 55\n", joined(remote().frame()[:15]),
                     joined([0, 1] * 50), joined(range(1720258127, 1720258227), "\n"),
                     "0.25,-0.5\n" * 50, noise, infrared):
            with self.subTest(text[:30]):
                self.assert_refused(self.paste(text), "holds no timings")

    def test_damage_is_named_and_the_rest_is_kept(self) -> None:
        fob = remote()
        good = joined(signed(fob.frame()))
        for damaged, warning in (
                (f"AA B1 03 {rfraw(fob)[:25]}", "the RfRaw code is cut off"),
                (f"AA B1 03 {rfraw(fob).replace(' 2', ' 7')}", "the RfRaw code is damaged"),
                (broadlink(fob).hex()[:120], "the Broadlink code is cut off"),
                (b64(broadlink(fob))[:80], "the Broadlink code is cut off"),
                (joined(pronto(signed(fob.press()))[:90], " "), "the Pronto code is cut off"),
                (signalduino(fob)[:90], "the SIGNALduino code is cut off"),
                (signalduino(fob).replace("P4", "P5"), "the SIGNALduino code is damaged"),
                ("MC;LL=-577;LH=610;SL=-258;SH=311;D=FB5A;C=299;L=16;", "a SIGNALduino MC message"),
                ("c:0101012;p:350,1050@", "the pilight code is damaged"),
                (joined(signed(fob.frame())[:21] + signed(fob.frame())[22:]),
                 "after 21 times of a list the signs do not alternate"),
                (f"350, -1O50, {good}", "'-1O50' is not a time")):
            with self.subTest(warning):
                outcome = self.paste(f"first: {good}\n{damaged}\nlast: {good}\n")
                self.assertIn(f"warning: standard input: line 2: {warning}", outcome.messages)
                self.assertEqual([heard(outcome)[0], heard(outcome)[-1]], [(fob.bits, 1)] * 2)

    def test_a_number_that_was_split_in_two_is_joined_and_named(self) -> None:
        fob = remote()
        for runs, separator, seam in itertools.product(
                (fob.press(), signed(fob.press())), (", ", " "), (" ", "\n")):
            for place, digits in ((14, 1), (15, 2), (49, 2), (61, 1)):
                cells = [str(us) for us in runs]
                cells[place] = cells[place][:-digits] + seam + cells[place][-digits:]
                with self.subTest(cells[place], separator=separator):
                    outcome = self.paste(joined(cells, separator))
                    self.assertEqual(heard(outcome), [(fob.bits, 3)])
                    self.assertIn(f"as {runs[place]}, split in two", outcome.messages)

    def test_a_terminal_may_wrap_a_list_anywhere(self) -> None:
        fob = remote()
        for runs, separator, width in itertools.product(
                (fob.press(), signed(fob.press())), (", ", ",", " "), (79, 80, 132)):
            with self.subTest(first=runs[1], separator=separator, width=width):
                outcome = self.paste(joined(rows(joined(runs, separator), width, ""), "\n"))
                self.assertEqual(heard(outcome), [(fob.bits, 3)], outcome.messages)

    def test_nothing_is_joined_in_a_receivers_noise(self) -> None:
        fob = remote()
        noise = [8 + round(fob.rng.expovariate(1 / 400)) for _ in range(4001)]
        outcome = self.paste(joined([*noise, fob.gap_us, *fob.press()], " "))
        self.assert_gives(outcome, [(fob.bits, 3)])

    def test_full_width_characters_are_read_as_plain_ones(self) -> None:
        fob = remote()
        text = joined(signed(fob.press()))
        wide = {code: code + 0xfee0 for code in range(0x21, 0x7f)} | {0x20: 0x3000}
        for typed in (text.translate(wide), text[:50] + text[50:70].translate(wide) + text[70:]):
            self.assert_gives(self.paste(typed), [(fob.bits, 3)])

    def test_a_missing_cell_is_named_and_the_other_frames_are_kept(self) -> None:
        fob = remote()
        for runs in (fob.press(), signed(fob.press())):
            for mark, columns, place in itertools.product(("", "NaN", "#N/A", '""'), (1, 2, 150),
                                                          (20, 21)):
                cells = [mark if at == place else str(us) for at, us in enumerate(runs)]
                lines = rows(cells, columns, ",")
                with self.subTest(lines[place // columns][:120], columns=columns):
                    outcome = self.paste("\n".join(lines))
                    self.assertIn(f"line {place // columns + 1}: a cell is empty", outcome.messages)
                    # Without signs, nothing tells a column's empty cell from a stray line.
                    if columns > 1 or mark.strip('"') or min(runs) < 0:
                        self.assertIn((fob.bits, 2), heard(outcome))

    def test_an_empty_cell_between_tabs_is_read_as_one_between_commas(self) -> None:
        fob = remote()
        for runs, place in itertools.product((fob.press(), signed(fob.press())), (20, 60, 61)):
            cells = ["" if at == place else str(us) for at, us in enumerate(runs)]
            outcome = self.paste(joined(cells, "\t"))
            self.assertIn("line 1: a cell is empty", outcome.messages)
            self.assertEqual(heard(outcome), heard(self.paste(joined(cells, ","))))
            self.assertIn(fob.bits, dict(heard(outcome)))

    def test_tabs_that_align_columns_are_no_empty_cells(self) -> None:
        fob = remote()
        text = "".join(f"{us}\t" + "\t" * (us < 1000) for us in fob.press())
        self.assert_gives(self.paste(f"\t\t{text}\t"), [(fob.bits, 3)])

    def test_empty_columns_and_empty_lines_between_frames_are_no_missing_cells(self) -> None:
        fob = remote()
        runs = fob.press()
        pairs = "".join(f"{pulse},,{gap},,\n" for pulse, gap in zip(runs[::2], runs[1::2]))
        column = "".join(f"{us}\n" + "\n" * (us > 5000) for us in runs)
        spaced = ["".join(f"{us}{mark}" + mark * (us > 5000) for us in runs) for mark in ",\t"]
        for text in (pairs, column, joined(runs, "\n\n"), *spaced):
            self.assert_gives(self.paste(text), [(fob.bits, 3)])

    def test_input_past_a_limit_is_refused_and_what_came_before_is_kept(self) -> None:
        fob = remote()
        for text, limit in (("350\n" * 1_000_001, "1,000,000 timings"), ("3" * (2 << 20), "1 MiB"),
                            (joined([*fob.frame(), 2_000_000_001]) + "\n", "line 2: .* 2,000 s")):
            outcome = self.paste(f"[{joined(fob.frame())}]\n{text}")
            self.assertEqual((outcome.status, heard(outcome)), (1, [(fob.bits, 1)]))
            self.assertRegex(outcome.messages, f"error: .*{limit}")

    def test_flags_and_the_name(self) -> None:
        fob = remote()
        name = self.write("gate_433.92M.log", bytes(range(128, 256)) * 9 + b"\n"
                          + joined(fob.press()).encode())
        outcome = self.decode("--format", "timings", name)
        self.assert_gives(outcome, [(fob.bits, 3)])
        self.assertEqual(outcome.records[0]["freq_hz"], 433.92e6)

    def test_levels_that_spell_digits_are_still_samples(self) -> None:
        levels = encode(magnitude() * 0.25 - 0.6, "u1")
        self.assertTrue(levels[:2048].isdigit())
        self.assert_is_the_press(self.decode(self.write("fob_200k.u8", levels)), None)


if __name__ == "__main__":
    unittest.main()
