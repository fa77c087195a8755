#include "channel/notch.h"

#include "support/numeric.h"
#include "support/vector.h"

/* The notch is some 100 Hz wide, so it takes next to nothing from a burst beside it. */
static const double AVERAGE_REACH_S = 4e-3;

/* How fast the band turns, in cycles for each sample, seen through a mean over `length` samples. */
static float residual_cycles(const baseband *band, size_t length, baseband *narrow)
{
    const size_t lag = baseband_box(band, length, narrow);
    if (narrow->count <= lag) {
        return 0;
    }
    const size_t count = narrow->count - lag;
    const double re = vector_dot(narrow->re + lag, narrow->re, count) +
                      vector_dot(narrow->im + lag, narrow->im, count);
    const double im = vector_dot(narrow->im + lag, narrow->re, count) -
                      vector_dot(narrow->re + lag, narrow->im, count);
    return (float)(atan2(im, re) / (2 * M_PI * (double)lag) * narrow->rate_hz / band->rate_hz);
}

void notch_carrier(baseband *band, double offset_hz, double tolerance_hz, scratch *pool)
{
    const scratch_mark mark = pool->top;
    baseband mixed;
    baseband work;
    if (baseband_like(band, &mixed, pool) && baseband_like(band, &work, pool)) {
        float cycles = (float)(offset_hz / band->rate_hz);
        const frequency_path steady = {&cycles, 1, band->count};
        /* Each pass looks through a filter three times as narrow. */
        size_t length = (size_t)(band->rate_hz / tolerance_hz / 2.5) + 1;
        for (int pass = 0; pass < 4; pass++, length *= 3) {
            baseband_mix(band, &steady, 0, &mixed);
            cycles += residual_cycles(&mixed, length, &work);
        }
        baseband_mix(band, &steady, 0, &mixed);
        const size_t reach = (size_t)(AVERAGE_REACH_S * band->rate_hz);
        vector_smooth(mixed.re, band->count, reach, work.re);
        vector_smooth(mixed.im, band->count, reach, work.im);
        for (size_t at = 0; at < band->count; at++) {
            mixed.re[at] -= work.re[at];
            mixed.im[at] -= work.im[at];
        }
        cycles = -cycles;
        baseband_mix(&mixed, &steady, 0, band);
    }
    pool->top = mark;
}
