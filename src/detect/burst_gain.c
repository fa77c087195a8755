#include "detect/burst_gain.h"

#include "support/numeric.h"
#include "support/vector.h"

/* Far beyond what noise does to one tile's gain. */
static const float GAIN_STEP_RATIO = 1.4F;
/* No peak of noise reaches this. */
static const float STRONG_OVER_NOISE = 4;

/* The highest gain that lasts for three tiles, as a click's does not. */
static float highest_lasting(const float *gains, size_t count)
{
    float highest = 0;
    for (size_t at = 0; at + 2 < count; at++) {
        highest = fmaxf(highest, fminf(gains[at], fminf(gains[at + 1], gains[at + 2])));
    }
    return highest;
}

float burst_gain(const detector *detection, float peak_power, size_t tiles, size_t quiet_tiles)
{
    float recent[DETECT_GAIN_TILES];
    const size_t count = LESSER(LESSER(tiles, detection->tiles_seen), (size_t)DETECT_GAIN_TILES);
    for (size_t back = 0; back < count; back++) {
        recent[back] = detection->gains[(detection->tiles_seen - 1 - back) % DETECT_GAIN_TILES];
    }
    const size_t last = LESSER(quiet_tiles, count);
    const float at_end = last < count ? fminf(recent[last], recent[last - (last > 0)]) : INFINITY;
    const size_t beyond = last - LESSER(last, (size_t)DETECT_LAG_TILES);
    const float highest = highest_lasting(recent + beyond, count - beyond);
    const float typical = vector_quantile(recent, count, 0.4);
    if (peak_power < STRONG_OVER_NOISE * highest) {
        /* Against anything lower, the noise on the loud side of a gain step would read as pulses.
         */
        return highest > GAIN_STEP_RATIO * typical ? highest : typical;
    }
    /* A tuner turns its gain down for a strong burst, and may turn it up as soon as that ends. */
    return at_end * GAIN_STEP_RATIO < typical ? at_end : typical;
}
