#include "output/pulses/unfold.h"

#include <complex.h>
#include <stdlib.h>

#include "support/numeric.h"

soft_levels unfolded_levels(const tap_burst *part, double sample_rate_hz)
{
    const baseband *band = &part->stages->band;
    const line_code *code = &part->stages->frames.frames[0].code;
    const size_t taps = GREATER((size_t)lround(code->widths[HIGH][0] * 1e-6 * band->rate_hz), 1);
    const size_t count = band->count > taps ? band->count - taps : 0;
    soft_levels levels = {.nats = calloc(count + 1, sizeof(float)),
                          .count = count,
                          .first_sample =
                              band->first_sample + (double)(taps - 1) / 2 * band->step_samples,
                          .cell_samples = band->step_samples};
    const double snr = pow(10, part->snr_db / 10) * code->widths[HIGH][0] / code_unit(code);
    const double deviation = sqrt(band->noise_power * (double)taps);
    const double turn =
        -2 * M_PI * remainder(part->offset_hz - band->center_hz, sample_rate_hz) / band->rate_hz;
    /* A sliding DFT at the carrier: each step turns the sum, adds a sample and takes one out. */
    const double complex step = cexp(-I * turn);
    const double complex whole = cexp(-I * turn * (double)taps);
    double complex sum = 0;
    for (size_t at = 0; levels.nats && at + 1 < count + taps; at++) {
        sum = sum * step + (band->re[at] + I * band->im[at]);
        if (at >= taps) {
            sum -= whole * (band->re[at - taps] + I * band->im[at - taps]);
        }
        if (at + 1 >= taps) {
            /* The Rice likelihood ratio is close to a straight line in the envelope. */
            const double over = cabs(sum) / deviation - sqrt(1 + snr / 4);
            levels.nats[at + 1 - taps] =
                (float)(2 * sqrt(snr) * snr / (snr + 1) * over / (double)taps);
        }
    }
    return levels;
}
