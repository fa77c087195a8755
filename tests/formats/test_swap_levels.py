"""--swap-levels, on every kind of file that holds levels or timings."""

import re
import unittest

from logs import joined
from recordings import (BITS, REPEATS, RecordingCase, encode, flipper_text, iq, magnitude, timings,
                        wav)


class SwapLevels(RecordingCase):
    def test_an_inverted_recording_gives_the_code(self) -> None:
        inverted = [-us for us in timings()[:-1]]
        header = flipper_text().split("RAW_Data")[0]
        files: dict[str, bytes | str] = {
            "a.sub": f"{header}RAW_Data: {joined(inverted, ' ')}\n",
            "a.txt": joined(inverted),
            "a.wav": wav(-magnitude(), "<i2", 1),
            "a_200k.u8": encode(0.9 - 2 * magnitude(), "u1"),
            "a_200k.am.f32": encode(1 - magnitude(), "<f4")}
        for name, contents in files.items():
            with self.subTest(name):
                self.write(name, contents)
                self.assertNotIn(BITS, [each["bits"] for each in self.decode(name).records])
                outcome = self.decode("--swap-levels", name)
                self.assertEqual([(each["bits"], each["repeats"]) for each in outcome.records],
                                 [(BITS, REPEATS)], outcome.messages)

    def test_lists_stay_apart(self) -> None:
        frame = joined(-us for us in timings()[:49])
        outcome = self.decode("--swap-levels", self.write("a.txt", f"[{frame}]\n[{frame}]\n"))
        self.assertEqual([each["bits"] for each in outcome.records], [BITS, BITS])

    def test_iq_is_left_as_it_is(self) -> None:
        outcome = self.decode("--swap-levels", self.write("a_200k.cu8", iq("u1")))
        self.assert_is_the_press(outcome, None, warning=re.escape("--swap-levels has no effect"))


if __name__ == "__main__":
    unittest.main()
