"""One frame's timings, written as receivers' logs and their owners write them."""

import base64
import json
import random
import struct
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

TICK_US = 30.45


@dataclass(frozen=True)
class Remote:
    """A PWM fob, whose frame ends in a short pulse."""

    bits: str
    short_us: int
    rng: random.Random

    @property
    def gap_us(self) -> int:
        return 31 * self.short_us

    @property
    def widths_us(self) -> list[int]:
        return [self.short_us, 3 * self.short_us, self.gap_us]

    def indices(self) -> list[int]:
        return [index for bit in self.bits for index in (int(bit), 1 - int(bit))] + [0]

    def frame(self) -> list[int]:
        """Unsigned, from pulse to pulse, with fresh jitter."""
        return [self.widths_us[index] + self.rng.randint(-20, 20) for index in self.indices()]

    def press(self, repeats: int = 3) -> list[int]:
        return [us for _ in range(repeats) for us in (*self.frame(), self.gap_us)]


def signed(runs: list[int]) -> list[int]:
    return [-us if index % 2 else us for index, us in enumerate(runs)]


def joined(runs: Iterable[object], separator: str = ", ") -> str:
    return separator.join(map(str, runs))


def rows(runs: Sequence[object], count: int, separator: str = ", ") -> list[str]:
    return [joined(runs[at:at + count], separator) for at in range(0, len(runs), count)]


def esphome(remote: Remote, per_line: int = 30, start: str = "", end: str = "") -> str:
    prefix = f"{start}[09:28:47][I][remote.raw:028]: "
    dumps = [f"{prefix}Received Raw: "
             + f",{end}\n{prefix}  ".join(rows(signed(remote.frame()), per_line)) + end
             for _ in range(2)]
    sensor = f"{start}[09:28:47][D][sensor:093]: 'Wi-Fi': Sending state -67{end}"
    return "\n".join([sensor, dumps[0], sensor, dumps[1], sensor])


def rfraw(remote: Remote, gap_first: bool = True, marks_pulses: bool = True) -> str:
    digits = [f"{index + 8 * (marks_pulses and place % 2 == 0):X}"
              for place, index in enumerate(remote.indices())]
    runs = "2" + "".join(digits) if gap_first else "".join(digits) + "2"
    return " ".join(f"{us:04X}" for us in remote.widths_us) + f" {runs} 55"


def rfraw_link(remote: Remote) -> str:
    body = rfraw(remote, gap_first=False).replace(" ", "")
    part = f"AAB0{len(body) // 2 + 1:02X}0301{body}"
    return f"view at https://triq.org/pdv/#{part}+{part}"


def broadlink(remote: Remote, start: bytes = b"\xb2\x05", frequency: bytes = b"") -> bytes:
    return broadlink_of(remote.press(2), start, frequency)


def broadlink_of(runs: list[int], start: bytes = b"\xb2\x05", frequency: bytes = b"") -> bytes:
    ticks = [round(us / TICK_US) for us in runs]
    body = frequency + b"".join(struct.pack(">xH" if each > 255 else "B", each) for each in ticks)
    return start + struct.pack("<H", len(body)) + body + bytes(-len(body) % 16)


def pronto(runs: list[int]) -> list[str]:
    """The words that ESPHome makes of signed runs."""
    ticks = [round((us - 20 if us > 0 else 20 - us) / 26) for us in runs]
    return [f"{word:04X}" for word in (0, 0x6d, (len(runs) + 1) // 2, 0, *ticks)]


def esphome_pronto(remote: Remote, per_line: int = 46, first: tuple[int, ...] = ()) -> str:
    prefix = "[09:28:47.120][I][remote.pronto:239]: "
    words = pronto([*first, *signed([*remote.frame(), 10_000])])
    dump = [f"{prefix}Received Pronto: data=",
            *(f"{prefix}{row} " for row in rows(words, per_line, " ")),
            "[09:28:47.125][D][remote.beo4:085]: Beo4: n_sym=50"]
    return "\n".join(dump * 2)


def standard_pronto(remote: Remote) -> str:
    ticks = [round(us / (0x48 * 0.241246)) for us in remote.press(2)]
    return " ".join(f"{word:04x}" for word in (0, 0x48, 25, 25, *ticks))


def signalduino(remote: Remote, kind: str = "MU") -> str:
    widths = [*remote.widths_us[:2], *(-us for us in remote.widths_us)]
    frame = joined((index + place % 2 * 2 for place, index in enumerate(remote.indices())), "")
    digits = f"04{frame[:-1]}" if kind == "MS" else f"{frame}4" * 3
    return f"{kind};{joined((f'P{at}={us};' for at, us in enumerate(widths)), '')}D={digits};CP=0;"


def b64(code: bytes) -> str:
    return base64.b64encode(code).decode()


def rc_switch(remote: Remote) -> str:
    return (f"Decimal: {int(remote.bits, 2)} (24Bit) Binary: {remote.bits} PulseLength: 350 "
            f"microseconds Protocol: 1\nRaw data: {remote.gap_us},"
            f"{joined(remote.frame()[:-1], ',')},\n")


def rtl_433_esp(remote: Remote, strength: str = "") -> str:
    runs = remote.press(2)
    return "rtl_433_ESP(6): RAW (89600): " + "".join(
        f"+{pulse}-{gap}{strength}" for pulse, gap in zip(runs[0::2], runs[1::2]))


def lines(remote: Remote, write: Callable[[list[int]], str], between: str = "\n") -> str:
    return between.join(write(remote.frame()) for _ in range(3))


@dataclass(frozen=True)
class Log:
    write: Callable[[Remote], str]
    repeats: list[int]  # of each record
    kind: str = "pasted"


LOGS = {
    "ESPHome": Log(esphome, [1, 1]),
    "ESPHome, one number left over": Log(lambda fob: esphome(fob, 24), [1, 1]),
    "ESPHome, wrapped after a pulse": Log(lambda fob: esphome(fob, 13), [1, 1]),
    "ESPHome in colour": Log(lambda fob: esphome(fob, 30, "\033[0;32m", "\033[0m"), [1, 1]),
    "ESPHome in the journal": Log(lambda fob: esphome(fob, 30, "Jul 06 pi run[71]: "), [1, 1]),
    "ESPHome, joined": Log(lambda fob: esphome(fob, 24).replace("\n", " "), [1, 1]),
    "ESPHome, joined with no space": Log(lambda fob: esphome(fob).replace("\n", ""), [1, 1]),
    "ESPHome in the journal, joined": Log(
        lambda fob: esphome(fob, 13, "Jul 06 09:28:47 pi run[71]: ").replace("\n", " "), [1, 1]),
    "dated lines, joined": Log(lambda fob: " ".join(
        f"2024-07-06 09:28:47.120 {row}" for row in rows(fob.press(), 7, " ")), [3]),
    "signed lines, joined": Log(
        lambda fob: lines(fob, lambda runs: joined(signed(runs)), " "), [1, 1, 1]),
    "unsigned lines, joined": Log(
        lambda fob: lines(fob, lambda runs: joined(runs, " "), " "), [1, 1, 1]),
    "YAML": Log(lambda fob: "- transmit_raw:\n    carrier_frequency: 0\n    code: ["
                + ",\n      ".join(rows(signed(fob.frame()), 9)) + "]\n    repeat: 5", [1]),
    "YAML, a line each": Log(
        lambda fob: "code:\n  - " + joined(signed(fob.frame()), "\n  - "), [1]),
    "JSON": Log(lambda fob: json.dumps({"a": fob.frame(), "rssi": -60, "b": fob.press()}), [1, 3]),
    "JSON, indented": Log(lambda fob: json.dumps([fob.frame(), fob.frame()], indent=1), [1, 1]),
    "C array": Log(lambda fob: "unsigned gate[150] = {\n  // 3 frames\n  "
                   + ", // 8\n  ".join(rows(fob.press(), 8)) + "\n};", [3]),
    "rc-switch": Log(lambda fob: rc_switch(fob) + "\n" + rc_switch(fob), [1, 1]),
    "rc-switch, bare": Log(
        lambda fob: lines(fob, lambda runs: joined([fob.gap_us, *runs[:-1], ""], ",")), [1, 1, 1]),
    "serial monitor": Log(
        lambda fob: "\n".join(f"09:28:47.120 -> {row}" for row in rows(fob.press(), 7, " ")), [3]),
    "serial line noise": Log(lambda fob: "\x02l\x1c\x12r\x00\n" + joined(fob.press()), [3]),
    "RFLink": Log(lambda fob: "20;00;Nodo RadioFrequencyLink - RFLink Gateway V1.1 - R48;\n"
                  f"20;2A;DEBUG;Pulses=50;Pulses(uSec)={joined(fob.frame(), ',')},6990;", [1]),
    "rtl_433_ESP": Log(rtl_433_esp, [2]),
    "rtl_433_ESP with strengths": Log(lambda fob: rtl_433_esp(fob, "(-41)"), [2]),
    "pilight-debug": Log(lambda fob: "pulse: 3\nrawlen: 50\npulselen: 350\n\nRaw code:\n"
                         + joined(fob.press(1), " "), [1]),
    "pilight-raw": Log(lambda fob: joined((f"433gpio: {us}" for us in [fob.gap_us, *fob.press()]),
                                          "\n"), [3], "labelled"),
    "pilight-raw -L": Log(lambda fob: lines(
        fob, lambda runs: f"433gpio:  {joined(runs, ' ')} {fob.gap_us} -#: 50"), [1, 1, 1]),
    "mode2": Log(lambda fob: joined((f"{'pulse' if us > 0 else 'space'} {abs(us)}"
                                     for us in signed(fob.press())), "\n"), [3], "labelled"),
    "signed lines": Log(lambda fob: lines(fob, lambda runs: joined(signed(runs), " ")), [1, 1, 1]),
    "signed lines that end in a bit's gap": Log(
        lambda fob: lines(fob, lambda runs: joined(signed(runs[:-1]))), [1, 1, 1]),
    "unsigned lines": Log(lambda fob: lines(fob, lambda runs: joined(runs, " ")), [1, 1, 1]),
    "unsigned presses": Log(
        lambda fob: "\n".join(joined(fob.press()[:-1], " ") for _ in range(2)), [3, 3]),
    "from the gap": Log(lambda fob: joined([fob.gap_us, *fob.press()], " "), [3]),
    "after a count": Log(lambda fob: "150\n" + joined(fob.press(), "\t"), [3]),
    "a column": Log(lambda fob: "duration_us\n" + joined(fob.press(), ".0\n"), [3]),
    "wrapped": Log(lambda fob: textwrap.fill(joined(fob.press(), " "), 72), [3]),
    "wrapped wide": Log(lambda fob: "\n".join(rows(fob.press(), 25, " ")), [3]),
    "with units": Log(lambda fob: joined(fob.frame(), " µs; ") + "us", [1]),
    "numpy.savetxt": Log(lambda fob: joined((f"{us:.18e}" for us in fob.press()), "\n"), [3]),
    "exponents": Log(lambda fob: joined(f"{us:.3E}" for us in fob.press()), [3]),
    "thousands in cells": Log(lambda fob: joined((f'"{us:,}"' for us in fob.press()), ","), [3]),
    "thousands with points": Log(
        lambda fob: joined((f"{us:,}" for us in signed(fob.press())), ";").replace(",", "."), [3]),
    "thousands with spaces": Log(
        lambda fob: joined((f"{us:_}" for us in fob.press()), ", ").replace("_", " "), [3]),
    "after glitches": Log(lambda fob: joined([20, 312, 24, 9000, *fob.press()], ","), [3]),
    "spaced signs": Log(lambda fob: ",".join(f"{us:+}"[0] + f" {abs(us)}"
                                             for us in signed(fob.frame())), [1]),
    "dashes between": Log(lambda fob: joined(fob.press(), " - "), [3]),
    "unused buffer": Log(lambda fob: joined(fob.frame() + [0] * 200), [1]),
    "Tasmota": Log(lambda fob: '09:28:40 RSL: RESULT = {"RfRaw":{"Data":"AAA055"}}\n'
                   f'09:28:47 RSL: RESULT = {{"RfRaw":{{"Data":"AA B1 03 {rfraw(fob)}"}}}}',
                   [1], "RfRaw"),
    "early Portisch": Log(lambda fob: f"AA B1 03 {rfraw(fob, marks_pulses=False)}", [1], "RfRaw"),
    "RfRaw, wrapped": Log(lambda fob: textwrap.fill(f"AA B1 03 {rfraw(fob)}", 40), [1], "RfRaw"),
    "triq.org": Log(rfraw_link, [2], "RfRaw"),
    "Broadlink hex": Log(lambda fob: broadlink(fob).hex(), [2], "Broadlink"),
    "Broadlink bytes": Log(lambda fob: broadlink(fob, b"\xd7\x00").hex(" "), [2], "Broadlink"),
    "Broadlink in Home Assistant": Log(
        lambda fob: f'command: "b64:{b64(broadlink(fob)).rstrip("=")}"', [2], "Broadlink"),
    "Broadlink, stored": Log(
        lambda fob: json.dumps({"gate": [b64(broadlink(fob)), b64(broadlink(fob, b"\xd7\x01"))]}),
        [2, 2], "Broadlink"),
    "Broadlink, wrapped": Log(lambda fob: textwrap.fill(b64(broadlink(fob)), 50), [2], "Broadlink"),
    "Broadlink RM4": Log(lambda fob: b64(broadlink(fob, b"\xb1\xc0", struct.pack("<I", 433_920))),
                         [2], "Broadlink"),
    "Broadlink b0": Log(
        lambda fob: broadlink(fob, b"\xb0\x03", struct.pack("<I", 315_000)).hex(), [2],
        "Broadlink"),
    "Broadlink 78": Log(lambda fob: broadlink(fob, b"\x78\x06").hex(" "), [2], "Broadlink"),
    "Broadlink 79": Log(lambda fob: b64(broadlink(fob, b"\x79\x00")), [2], "Broadlink"),
    "Pronto": Log(esphome_pronto, [1, 1], "Pronto"),
    "Pronto, one word left over": Log(lambda fob: esphome_pronto(fob, 53), [1, 1], "Pronto"),
    "Pronto, from a gap": Log(lambda fob: esphome_pronto(fob, first=(-900,)), [1, 1], "Pronto"),
    "Pronto, joined": Log(lambda fob: esphome_pronto(fob).replace("\n", ""), [1, 1], "Pronto"),
    "Pronto, wrapped in mid-word": Log(
        lambda fob: joined(rows(standard_pronto(fob), 78, ""), "\n"), [2], "Pronto"),
    "Pronto in YAML": Log(lambda fob: 'data: "' + textwrap.fill(
        standard_pronto(fob), subsequent_indent="  ") + '"', [2], "Pronto"),
    "SIGNALduino MU": Log(lambda fob: f"2024.07.06 09:28:47 4: sduino/msg READ: {signalduino(fob)}",
                          [3], "SIGNALduino"),
    "SIGNALduino MS": Log(lambda fob: signalduino(fob, "MS") + "SP=4;O;", [1], "SIGNALduino"),
    "SIGNALduino, wrapped": Log(
        lambda fob: joined(rows(signalduino(fob), 30, ""), "\n"), [3], "SIGNALduino"),
    "SIGNALduino, to send": Log(lambda fob: "set sduino raw " + signalduino(
        fob, "SR;R=6").replace(";", ";;"), [3], "SIGNALduino"),
    "pilight": Log(lambda fob: f'{{"pulsesString":"c:{joined(fob.indices(), "")}2;'
                   f'p:{joined(fob.widths_us, ",")}@"}}', [1], "pilight")}
