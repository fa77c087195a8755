"""A receiver module's output, as a sound card records it in two channels."""

import unittest

import numpy as np

from recordings import (BITS, PRESS, RATE, Outcome, RecordingCase, Samples, generated, press,
                        timings, wav)

CARD_RATE = 48_000


def module_output(lead_s: float = 0.1) -> Samples:
    """The press at a height of 1, through a coupling capacitor."""
    runs = [-round(lead_s * 1e6), *timings(), -100_000]
    edges = np.round(np.cumsum(np.abs(runs)) * CARD_RATE / 1e6).astype(int)
    levels = np.repeat(np.array(runs) > 0, np.diff(edges, prepend=0)).astype(float)
    start = edges[0]
    decay = np.exp(-np.arange(4000) / 1000) / 1000
    levels[start:] -= np.convolve(levels[start:], decay)[:len(levels) - start]
    return levels


def stereo(left: float, right: float, noise: float, number: str = "<i2",
           lead_s: float = 0.1) -> bytes:
    channels = np.outer(module_output(lead_s), [left, right])
    channels += np.random.default_rng(1).normal(0, noise, channels.shape)
    return wav(channels.flatten(), number, rate=CARD_RATE)


class SoundCard(RecordingCase):
    def assert_heard(self, outcome: Outcome, says: str) -> None:
        self.assertIn(says, outcome.messages)
        self.assertEqual([each["bits"] for each in outcome.records], [BITS], outcome.messages)
        self.assertAlmostEqual(outcome.records[0]["symbol_us"], 350, delta=25)

    def test_the_channel_that_holds_the_signal_is_read_as_levels(self) -> None:
        for left, right, noise, number, channel in (
                (0.5, 0, 0, "<i2", "left"), (0, 0.5, 1e-4, "<i3", "right"),
                (0.01, 0.6, 0.01, "u1", "right"), (0.4, 0.4, 1e-4, "<f4", "left"),
                (0.3, 0.27, 0.02, "<i2", "left"), (0.4, -0.4, 1e-3, "<i2", "left")):
            with self.subTest(left=left, right=right, noise=noise):
                name = self.write("card.wav", stereo(left, right, noise, number))
                self.assert_heard(self.decode(name), f"levels, {channel} channel")

    def test_a_press_is_found_after_a_long_silence(self) -> None:
        contents = stereo(0, 0.5, 1e-3, lead_s=8)
        self.assert_heard(self.decode(self.write("card.wav", contents)), "right channel")
        self.assert_heard(self.decode("-", piped=contents), "right channel")

    def test_iq_stays_iq(self) -> None:
        pairs = press().reshape(-1, 2)
        clicked = pairs / 20
        clicked[:3000] = 0.99
        at_0_hz = np.outer(np.hypot(*pairs.T), [-0.8, -0.6])
        weak = generated(f"seconds=0.4 noise_dbfs=-12 {PRESS}") / 2
        for name, values in (("imbalanced", pairs * [1, 0.7] + 0.19), ("clicked", clicked),
                             ("at 0 Hz", at_0_hz), ("weak", weak)):
            with self.subTest(name):
                outcome = self.decode(self.write("iq.wav", wav(values.flatten(), "<i2", rate=RATE)))
                self.assertIn("WAV cs16", outcome.messages)

    def test_the_format_flag_settles_it(self) -> None:
        name = self.write("card.wav", stereo(0, 0.5, 1e-3))
        self.assertIn("WAV cs16", self.decode("--format", "cs16", name).messages)
        self.assert_heard(self.decode("--format", "s16", name), "right channel")


if __name__ == "__main__":
    unittest.main()
