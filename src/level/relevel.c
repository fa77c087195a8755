#include "level/relevel.h"

#include "level/extreme.h"
#include "level/onlevel.h"
#include "support/numeric.h"
#include "support/vector.h"

/* The tracked level of noise alone stays under this power, and a little more for each filter. */
static const float NOISE_PEAK_POWER = 13;
static const float PEAK_POWER_PER_FILTER = 3;
/* A spike may fill most of a short burst, so the settled level is a low quantile. */
static const double SETTLED_QUANTILE = 0.15;
/* Noise alone makes the level of a faint carrier ripple by less than this. */
static const float UNEVEN_RATIO = 1.25F;
enum {
    EDGE_REACH = 3 /* half of the longest filter, in its own output samples */
};

bool relevel_find(const baseband *filtered, const float *envelope, float filters, float *gains,
                  scratch *pool)
{
    onlevel tracked;
    if (!onlevel_track(envelope, filtered->count, filtered->rate_hz, &tracked, pool)) {
        return false;
    }
    float *carrier = TAKE(pool, float, tracked.blocks);
    float *work = TAKE(pool, float, filtered->count);
    if (!carrier || !work) {
        return false;
    }
    const float noise_peak =
        sqrtf(filtered->noise_power * (NOISE_PEAK_POWER + PEAK_POWER_PER_FILTER * filters));
    size_t count = 0;
    for (size_t block = 0; block < tracked.blocks; block++) {
        if (tracked.level[block] > noise_peak) {
            carrier[count++] = tracked.level[block];
        }
    }
    const float settled = vector_quantile(carrier, count, SETTLED_QUANTILE);
    const float peak = vector_peak(carrier, count);
    if (peak <= UNEVEN_RATIO * settled) {
        return false;
    }
    float *least = carrier;
    for (size_t block = 0; block < tracked.blocks; block++) {
        least[block] = settled;
    }
    onlevel_expand(&tracked, least, gains);
    /* The filter has made a ramp of the spike's edge. Flattening that would widen the pulse. */
    slide_most(gains, filtered->count, EDGE_REACH, work);
    for (size_t at = 0; at < filtered->count; at++) {
        gains[at] = settled / gains[at];
    }
    return true;
}

void relevel_apply(const float *gains, size_t count, float *values)
{
    for (size_t at = 0; at < count; at++) {
        values[at] *= gains[at];
    }
}

double relevel_spike_db(const float *gains, const soft_levels *levels, double until_sample)
{
    float least = 1;
    for (size_t at = 0; at < levels->count && levels_sample(levels, (double)at) < until_sample;
         at++) {
        least = LESSER(least, gains[at]);
    }
    return amplitude_db(1 / least);
}
