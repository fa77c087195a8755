"""The demodulator, as a function and as a block, agrees with `fobrx decode` on the IQ recordings in
the folder $FOBRX_RECORDINGS. They are named NAME_RATEk.FORMAT."""

import os
import re
import sys
import unittest
from collections import Counter
from pathlib import Path

import numpy as np

from bit_clock import count_misread
from fobrx import demodulate
from fobrx._samples import as_iq, chunks
from flowgraphs import assert_same_bursts, run_demodulator
from programs import decode

RECORDINGS = os.environ.get("FOBRX_RECORDINGS", "")
TYPES = {"cu8": "u1", "cs8": "i1", "cs16": "i2", "cf32": "c8"}


class Recordings(unittest.TestCase):
    def check(self, path: Path, rate: float, chunk: int) -> Counter[str]:
        values = np.fromfile(path, TYPES[path.suffix[1:]])
        samples = np.concatenate(list(chunks(as_iq(values))))
        bursts = demodulate(samples, rate)
        records = decode(path)
        self.assertCountEqual(
            [(each["bits"], each["repeats"]) for burst in bursts for each in burst.records],
            [(each["bits"], each["repeats"]) for each in records])
        assert_same_bursts(run_demodulator(samples, rate, chunk), bursts)
        misread, symbols = np.sum([(0, 0)] + [count_misread(burst) for burst in bursts], axis=0)
        return Counter(recordings=1, bursts=len(bursts), records=len(records), symbols=int(symbols),
                       frames=sum(each["repeats"] for each in records), misread=int(misread))

    def test_they_give_the_same_bits_and_the_clock_lies_on_them(self) -> None:
        total: Counter[str] = Counter()
        chance = np.random.default_rng(1)
        for path in sorted(Path(RECORDINGS).rglob("*")):
            if named := re.search(rf"_(\d+)k\.({'|'.join(TYPES)})$", path.name):
                with self.subTest(path.name):
                    total += self.check(path, 1e3 * int(named[1]), int(2**chance.uniform(7, 16)))
        print(dict(total))
        self.assertLess(total["misread"], total["symbols"] / 500)


if __name__ == "__main__":
    if not RECORDINGS:
        print("skipped: FOBRX_RECORDINGS is not set")
        sys.exit(77)
    unittest.main()
