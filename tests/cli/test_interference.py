"""What is no fob is called interference, and not a steady carrier."""

from programs import generate
from recordings import RecordingCase

NAME = "other_433.92M_500k.cu8"


class Interference(RecordingCase):
    def test_inspect_and_decode_name_it(self) -> None:
        for kind, width_hz in (("noise-band", 80e3), ("chirps", 125e3), ("voice", 5e3)):
            with self.subTest(kind):
                generate(self.folder / NAME, f"format=cu8 rate=500e3 seconds=0.45 other "
                                             f"kind={kind} width_hz={width_hz} offset_hz=100e3")
                bursts = [each for each in self.fobrx("inspect", "-F", "json", NAME).records
                          if each["type"] == "burst"]
                self.assertEqual({each["outcome"] for each in bursts}, {"interference"})
                self.assertIn("closer", bursts[0]["advice"])
                self.assertIn(bursts[0]["reason"], self.fobrx("inspect", NAME).output)
                said = self.decode(NAME).messages
                self.assertRegex(said, r"\d bursts? of interference")
                self.assertNotIn("steady carrier", said)
