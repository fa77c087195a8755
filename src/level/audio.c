#include "level/audio.h"

#include <float.h>
#include <string.h>

#include "level/extreme.h"
#include "support/numeric.h"
#include "support/vector.h"

/* Pulses up to twice this long keep their height. */
static const double BASELINE_REACH_S = 8e-3;
static const double BLOCK_S = 1e-3;
/* Audio is often filtered, which makes its noise look smaller from one sample to the next. */
static const double NOISE_REACH_S = 60e-6;
static const float LEAST_NOISE_SHARE = 1e-6F;

bool audio_level(baseband *band, scratch *pool)
{
    const scratch_mark mark = pool->top;
    const size_t count = band->count;
    const size_t block = (size_t)(BLOCK_S * band->rate_hz) + 8;
    const size_t noise_reach = (size_t)(NOISE_REACH_S * band->rate_hz);
    float *smooth = TAKE(pool, float, count);
    float *variances = TAKE(pool, float, count / block);
    if (!smooth || !variances) {
        return false;
    }
    vector_smooth(band->re, count, noise_reach, smooth);
    for (size_t at = 0; at < count / block; at++) {
        const float *values = smooth + at * block;
        const float mean = (float)vector_sum(values, block) / (float)block;
        variances[at] = 0;
        for (size_t next = 0; next < block; next++) {
            variances[at] += (values[next] - mean) * (values[next] - mean) / (float)block;
        }
    }
    const float variance = vector_quantile(variances, count / block, 0.15);

    /* The opening runs along the noise's troughs; the quietest third tells how far under it is. */
    const size_t reach = (size_t)(BASELINE_REACH_S * band->rate_hz);
    slide_least(smooth, count, reach, band->im);
    slide_most(smooth, count, reach, band->im);
    for (size_t at = 0; at < count; at++) {
        band->re[at] -= smooth[at];
    }
    const float rest = fminf(vector_quantile(band->re, count, 0.3), 4 * sqrtf(variance));
    for (size_t at = 0; at < count; at++) {
        band->re[at] -= rest;
    }
    memset(band->im, 0, count * sizeof *band->im);
    const float peak = vector_peak(band->re, count);
    band->noise_power =
        fmaxf(4 * variance * (float)(2 * noise_reach + 1), LEAST_NOISE_SHARE * peak * peak) +
        FLT_MIN;
    pool->top = mark;
    return true;
}
