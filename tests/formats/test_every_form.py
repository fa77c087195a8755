"""The same press gives the same record in every form, with no flags."""

import unittest
from dataclasses import dataclass

import numpy as np

from recordings import (CENTRE, OFFSET, RATE, RecordingCase, auxi, chunk, encode, flipper_text, iq,
                        magnitude, press, rtl_433_text, sdriq, sigmf_meta, wav)

STEM = "g001_433.92M_200k"
URH = "RTL-SDR-20240706_092847-433_92MHz-200KSps-0_2MHz"
PORTAPACK = f"sample_rate={RATE}\r\ncenter_frequency={CENTRE}\r\n"
NUMBERS = {"cu8": "u1", "cs8": "i1", "cu16": "<u2", "cs16": "<i2", "cf32": "<f4", "cf64": "<f8"}
SIGMF_NUMBERS = {"cu8": "u1", "ci8": "i1"} | {
    f"c{kind}{8 * size}_{order}": f"{mark}{kind}{size}"
    for kind, size in (("u", 2), ("i", 2), ("u", 4), ("i", 4), ("f", 4), ("f", 8))
    for order, mark in (("le", "<"), ("be", ">"))}
SATDUMP = f"2024-07-06_09-28-47_{RATE}SPS_{CENTRE}Hz"
REAL_NUMBERS = {"f32": "<f4", "s16": "<i2", "s8": "i1"}
UNCLOSED = "never closed"


@dataclass
class Form:
    files: dict[str, bytes | str]  # the first is the one named
    says: str
    freq_hz: int | None = CENTRE + OFFSET
    warning: str | None = None


def raw_forms() -> list[Form]:
    extensions = NUMBERS | {"cfile": "<f4", "fc32": "<f4", "data": "u1", "CU8": "u1"}
    urh = {"": "<f4", "16u": "u1", "16s": "i1", "32u": "<u2", "32s": "<i2"}
    named = "(from the name), 200 kS/s (from the name), 433.92 MHz (from the name)"
    return [
        *(Form({f"{STEM}.{end}": iq(number)}, named) for end, number in extensions.items()),
        *(Form({f"{URH}.complex{end}": iq(number)}, named) for end, number in urh.items()),
        *(Form({f"{STEM}{end}": iq(number)}, f": {name} (from the samples)")
          for name, number in NUMBERS.items() for end in ("", ".bin", ".raw", ".iq")),
        Form({f"gqrx_20240706_092847_{CENTRE}_{RATE}_fc.raw": iq("<f4")}, f"cf32 {named}"),
        Form({"Télécommande été 433.92 MHz 200 kSps.CFILE": iq("<f4")}, named),
        Form({"868M_1024k.cs16/fob_200k.cu8": iq("u1")}, "cu8 (from the name)", None),
        Form({"BBD_0001.C16": iq("<i2"), "BBD_0001.TXT": PORTAPACK}, "(from the .TXT file)"),
        Form({"BBD_0002.C8": iq("i1"), "BBD_0002.TXT": PORTAPACK}, "cs8"),
        Form({"BBD_0003.TXT": PORTAPACK, "BBD_0003.C16": iq("<i2")}, "cs16"),
        Form({"lower_315M_1000k.c16": iq("<i2"), "lower_315M_1000k.txt": PORTAPACK}, "cs16")]


def satdump_forms() -> list[Form]:
    return [Form({f"{stem}.{end}": iq(number)}, f": c{end} (from the {reason})")
            for end, number in REAL_NUMBERS.items()
            for stem, reason in ((SATDUMP, "name"), (f"{SATDUMP} (1)", "name"),
                                 (STEM, "name and the samples"))]


def sdrangel_forms() -> list[Form]:
    says = "(from the header), 200 kS/s (from the header), 433.92 MHz (from the header)"
    return [
        Form({"fob.2024-07-06T09_28_47_000.sdriq": sdriq(press(), 16)}, f"SDRangel cs16 {says}"),
        Form({"fob_315M_1000k.sdriq": sdriq(press(), 24)}, f"SDRangel cs24in32 {says}"),
        Form({"renamed.bin": sdriq(press(), 24)}, says),
        Form({f"{STEM}.sdriq": b"\xff" + sdriq(press(), 16)[1:]}, "cs16 (from the samples)",
             warning="header is damaged")]


def sigmf_forms() -> list[Form]:
    data = iq("<i2")
    cut = 20_001  # within the second frame
    split = [{"sample_start": 0, "frequency": CENTRE}, {"sample_start": cut, "frequency": CENTRE}]
    foreign = sigmf_meta("ci16_le", [each | {"header_bytes": 7} for each in split],
                         dataset="foreign.dat", trailing_bytes=5)
    foreign_data = b"header1" + data[:4 * cut] + b"header2" + data[4 * cut:] + b"trail"
    says = "(from the metadata), 200 kS/s (from the metadata), 433.92 MHz (from the metadata)"
    return [
        *(Form({"a.sigmf-meta": sigmf_meta(name), "a.sigmf-data": iq(number)}, says)
          for name, number in SIGMF_NUMBERS.items()),
        Form({"b_315M_1000k.sigmf-data": data, "b_315M_1000k.sigmf-meta": sigmf_meta("ci16_le")},
             says),
        Form({"C.SIGMF-DATA": data, "C.SIGMF-META": sigmf_meta("ci16_le", split)}, says),
        Form({f"{STEM}.sigmf-data": data,
              f"{STEM}.sigmf-meta": sigmf_meta("ci16_le", [], sample_rate=None)},
             "(from the name)"),
        Form({"foreign.sigmf-meta": foreign, "foreign.dat": foreign_data}, says),
        Form({"foreign.dat": foreign_data, "foreign.sigmf-meta": foreign}, says)]


def wav_forms() -> list[Form]:
    name = f"baseband_{CENTRE}Hz_09-28-47_06-07-2024.wav"
    says = "200 kS/s (from the header), 433.92 MHz (from the header)"
    xml = chunk(b"auxi", f'<?xml?><Definition RadioCenterFreq="{CENTRE}"/>'.encode("utf-16le"))
    return [
        *(Form({name: wav(press(), number, rf64=rf64)}, "WAV c")
          for number in ("u1", "<i2", "<i3", "<i4", "<f4", "<f8") for rf64 in (False, True)),
        Form({"SDRSharp_20240706_092847Z_433920kHz_IQ.WAV": wav(press(), "<i2")}, "WAV cs16"),
        Form({"fob_315M.wav": wav(press(), "<i2", before=chunk(b"odd ", b"x") + auxi())}, says),
        Form({"late.wav": wav(press(), "<i2", after=chunk(b"LIST", b"INFO") + auxi())}, says),
        Form({"console.wav": wav(press(), "<i2", before=xml, rf64=True)}, says),
        Form({"misnamed.cu8": wav(press(), "<f4", before=auxi())}, says),
        Form({"killed.wav": b"RIFF\x08" + wav(press(), "<i2", before=auxi(), size=0)[5:]}, says,
             warning=UNCLOSED),
        Form({"piped.wav": wav(press(), "<i2", before=auxi(), size=0xffffffff)}, says),
        *(Form({"unclosed.wav": wav(press(), number, before=auxi(), size=size, rf64=rf64)}, says,
               warning=UNCLOSED)
          for number in ("u1", "<i2", "<f4") for size in (0, 4000) for rf64 in (False, True))]


def demodulated_forms() -> list[Form]:
    levels = magnitude()
    audio = levels - levels.mean()
    return [
        Form({"mag_200k.f32": encode(levels, "<f4")}, "f32 levels (from the name)", None),
        Form({"mag_200k": encode(levels, "<f4")}, "f32 levels (from the samples)", None),
        Form({"fob_200k.am.s16": encode(levels, "<i2")}, "s16 levels", None),
        *(Form({f"{stem}.{end}": encode(values, number)}, f": {end} levels", CENTRE)
          for end, number in REAL_NUMBERS.items() for values in (levels, audio)
          for stem in (STEM, f"fob_{RATE}sps_{CENTRE}Hz", f"{SATDUMP}.am")),
        Form({"m.sigmf-meta": sigmf_meta("rf32_le", []), "m.sigmf-data": encode(levels, "<f4")},
             "SigMF f32 levels", None),
        Form({"mono.wav": wav(audio, "<i2", 1)}, "WAV s16 levels", None),
        Form({"float.wav": wav(levels, "<f4", 1)}, "WAV f32 levels", None),
        Form({f"gqrx_20240706_092847_{CENTRE}.wav": wav(np.repeat(audio, 2), "<i2")},
             "WAV s16 levels", CENTRE),
        Form({"Raw_signal_001.sub": flipper_text()}, "Flipper RAW pulses"),
        Form({"flipper.txt": flipper_text()}, "Flipper RAW pulses"),
        Form({"g001.ook": rtl_433_text()}, "rtl_433 pulses")]


class EveryForm(RecordingCase):
    def check(self, forms: list[Form]) -> None:
        for index, form in enumerate(forms):
            names = [self.write(name, contents) for name, contents in form.files.items()]
            with self.subTest(index=index, name=names[0]):
                outcome = self.decode(names[0])
                self.assert_is_the_press(outcome, form.freq_hz, form.warning)
                self.assertIn(form.says, outcome.messages)
                self.assertEqual(outcome.records[0]["file"], names[0])
            for name in names:
                (self.folder / name).unlink()

    def test_raw_iq(self) -> None:
        self.check(raw_forms())

    def test_satdump(self) -> None:
        self.check(satdump_forms())

    def test_sdrangel(self) -> None:
        self.check(sdrangel_forms())
        self.assert_is_the_press(self.decode("-", piped=sdriq(press(), 24)))

    def test_sdrangel_has_its_full_scale_at_24_bits(self) -> None:
        narrow, wide = (self.decode(self.write("a.sdriq", sdriq(press(), bits))).records[0]
                        for bits in (16, 24))
        self.assertAlmostEqual(wide["level_dbfs"], narrow["level_dbfs"], delta=0.2)

    def test_sigmf(self) -> None:
        self.check(sigmf_forms())

    def test_wav(self) -> None:
        self.check(wav_forms())

    def test_demodulated(self) -> None:
        self.check(demodulated_forms())

    def test_am_audio_at_48_khz(self) -> None:
        levels = magnitude()
        places = np.arange(0, len(levels), RATE / 48e3)
        at_48_khz = np.interp(places, np.arange(len(levels)), levels)
        audio = wav(at_48_khz - at_48_khz.mean(), "<i2", 1, rate=48_000)
        self.assert_is_the_press(self.decode(self.write("audio.wav", audio)), None)

    def test_standard_input(self) -> None:
        for name, number in NUMBERS.items():
            with self.subTest(name):
                flags = ("-s", "200k", "-f", "433.92M")
                self.assert_is_the_press(self.decode(*flags, "-", piped=iq(number)))
                self.assert_is_the_press(self.decode(*flags, f"{name}:-", piped=iq(number)))
        self.assert_is_the_press(self.decode("-", piped=flipper_text().encode()))
        self.assert_is_the_press(self.decode("-", piped=rtl_433_text().encode()))
        for size, warning in ((None, None), (0xffffffff, None), (0, UNCLOSED), (4000, UNCLOSED)):
            with self.subTest(size=size):
                piped = wav(press(), "<i2", before=auxi(), size=size)
                self.assert_is_the_press(self.decode("-", piped=piped), warning=warning)

    def test_a_prefix_beats_the_name_and_a_flag_beats_both(self) -> None:
        name = self.write(f"{STEM}.cu8", iq("<i2"))
        self.assert_is_the_press(self.decode(f"cs16:{name}"))
        self.assert_is_the_press(self.decode("--format", "cs16", f"cf32:{name}"))
        self.assert_is_the_press(self.decode(self.write(f"cs16:{STEM}.cu8", iq("u1"))))

    def test_flags_beat_metadata(self) -> None:
        self.write("a.sigmf-meta", sigmf_meta("cu8", [{"frequency": 315e6}], sample_rate=1e9))
        self.write("a.sigmf-data", iq("<f4"))
        self.assert_is_the_press(self.decode("--format", "cf32", "-s", "2e5", "-f", "433.92M", "a"))

    def test_swap_iq_undoes_a_mirrored_recording(self) -> None:
        mirrored = press().reshape(-1, 2)[:, ::-1].flatten()
        for extension, number in NUMBERS.items():
            with self.subTest(extension):
                name = self.write(f"{STEM}.{extension}", encode(mirrored, number))
                self.assert_is_the_press(self.decode(name), CENTRE - OFFSET)
                self.assert_is_the_press(self.decode("--swap-iq", name))


if __name__ == "__main__":
    unittest.main()
