"""stock_receiver.py FILE RATE PRESET SNR_DB: prints the chips that stock GNU Radio blocks slice.

The chain is tuned as well as a user could: to the fob's frequency, symbol length and level.
"""

import math
import sys
from pathlib import Path

from gnuradio import analog, blocks, filter, gr

from scenes import FOBS, NOISE_DBFS, Fob
from stock_chain import add_slicer, chips_in, smoother

# Either side of the carrier or the tones: room for the keying and for the fob's own spread.
MARGIN_HZ = 8e3


def ook_threshold(snr_db: float, noise_share: float) -> float:
    """Midway between the magnitudes of the gaps and of the pulses, in the filter's band."""
    noise = 10 ** (NOISE_DBFS / 10) * noise_share
    carrier = 10 ** ((NOISE_DBFS + snr_db) / 10)
    return (math.sqrt(math.pi / 4 * noise) + math.sqrt(carrier + noise / 2)) / 2


def receive(path: Path, rate: float, fob: Fob, snr_db: float) -> str:
    half_band_hz = fob.deviation_hz + MARGIN_HZ
    decimation = max(int(rate / (3 * half_band_hz)), 1)
    samples_per_chip = 1e-6 * fob.chip_us * rate / decimation
    taps = filter.firdes.low_pass(1, rate, half_band_hz, half_band_hz / 2)

    flowgraph = gr.top_block()
    # As wide as a complex item, a vector of two floats connects to one.
    samples = blocks.stream_to_vector(gr.sizeof_float, 2)
    flowgraph.connect(blocks.file_source(1, str(path)), blocks.uchar_to_float(),
                      blocks.add_const_ff(-127.5), blocks.multiply_const_ff(1 / 127.5), samples)
    levels = smoother(samples_per_chip)
    flowgraph.connect(
        samples, filter.freq_xlating_fir_filter_ccf(decimation, taps, fob.offset_hz, rate),
        analog.quadrature_demod_cf(1) if fob.deviation_hz else blocks.complex_to_mag(), levels)
    threshold = 0 if fob.deviation_hz else ook_threshold(snr_db, 2 * half_band_hz / rate)
    sink = add_slicer(flowgraph, levels, threshold)
    flowgraph.run()
    return chips_in(sink.data(), samples_per_chip)


if __name__ == "__main__":
    file_name, rate_text, preset, snr_text = sys.argv[1:]
    chosen = next(fob for fob in FOBS if fob.preset == preset)
    print(receive(Path(file_name), float(rate_text), chosen, float(snr_text)))
