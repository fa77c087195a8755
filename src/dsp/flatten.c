#include "dsp/flatten.h"

#include <float.h>

#include "dsp/onlevel.h"
#include "support/numeric.h"
#include "support/vector.h"

/* Noise peaks at about 3.3 times its mean envelope; a level must clear that to be a carrier's. */
static const float CARRIER_OVER_NOISE = 4.5F;
/* The local estimate wobbles, so it counts only where it is well over the band's. It runs low, too.
 */
static const float LOUD_NOISE_RATIO = 3.2F;
static const float LOUD_NOISE_MARGIN = 1.6F;
/* What clears the noise by less than this ratio is no carrier if a strong burst is yet to begin, or
 * if it has less than this share of the burst's level. */
static const float DOUBTFUL_RATIO = 2;
static const float STRAY_SHARE = 0.3F;
/* A threshold at half the level copes with this much without help. */
static const float UNEVEN_RATIO = 1.35F;
static const double SPIKE_WITHIN_S = 0.02;
/* Less carrier than the first may be all spike, if the burst then goes on in the noise for longer
 * than the second, which is more than a window's margins. */
static const double SETTLED_WITHIN_S = 0.03;
static const double SINKING_S = 0.065;

/* Sets the least level of each block, and collects the levels that clear it. */
static size_t find_carrier(const onlevel *tracked, float band_noise, float *least, float *carrier)
{
    /* What would drown even the burst's peak is not noise, but the burst's own roughness. */
    const float most_noise = vector_peak(tracked->level, tracked->blocks) / CARRIER_OVER_NOISE;
    size_t count = 0;
    bool begun = false;
    for (size_t block = 0; block < tracked->blocks; block++) {
        const float local = LOUD_NOISE_MARGIN * tracked->noise[block];
        /* Until a strong burst begins, a tuner's gain is higher than the band's noise suggests. */
        begun |= tracked->level[block] > most_noise;
        const bool loud = local > (begun ? LOUD_NOISE_RATIO : 1) * band_noise;
        const float noise = loud && local < most_noise ? local : band_noise;
        least[block] = CARRIER_OVER_NOISE * noise + FLT_MIN;
        if (tracked->level[block] > (begun ? 1 : DOUBTFUL_RATIO) * least[block]) {
            carrier[count++] = tracked->level[block];
        }
    }
    return count;
}

bool flatten_burst(const baseband *band, flattening *result, scratch *pool)
{
    *result = (flattening){.envelope = TAKE(pool, float, band->count),
                           .level = TAKE(pool, float, band->count),
                           .flat = *band};
    if (!result->envelope || !result->level) {
        return false;
    }
    baseband_magnitude(band, result->envelope);
    onlevel tracked;
    if (!onlevel_track(result->envelope, band->count, band->rate_hz, &tracked, pool)) {
        return false;
    }
    float *least = TAKE(pool, float, tracked.blocks);
    float *carrier = TAKE(pool, float, tracked.blocks);
    if (!least || !carrier) {
        return false;
    }
    const float band_noise = sqrtf(band->noise_power * (float)(M_PI / 4));
    const size_t count = find_carrier(&tracked, band_noise, least, carrier);
    const double block_s = ONLEVEL_BLOCK / band->rate_hz;
    float settled = CARRIER_OVER_NOISE * band_noise + FLT_MIN;
    if (count > 0) {
        const float typical = vector_quantile(carrier, count, 0.4);
        const float lowest = vector_quantile(carrier, count, 0.08);
        const float start =
            vector_peak(carrier, LESSER(count, (size_t)(SPIKE_WITHIN_S / block_s) + 1));
        const bool brief = (double)count * block_s < SETTLED_WITHIN_S;
        result->spike_db = fmax(
            amplitude_db(start / (brief ? vector_quantile(carrier, count, 0.15) : typical)), 0);
        const bool sinks = brief && (double)(tracked.blocks - count) * block_s > SINKING_S;
        settled = sinks ? settled : lowest;
        result->uneven = vector_peak(carrier, count) > UNEVEN_RATIO * settled;
    }
    for (size_t block = 0; block < tracked.blocks; block++) {
        /* Where there is no carrier the gain stays down, so long gaps are not lifted. */
        if (tracked.level[block] <=
            CLAMPED(STRAY_SHARE * settled, least[block], DOUBTFUL_RATIO * least[block])) {
            result->uneven |= least[block] > UNEVEN_RATIO * settled;
            least[block] = GREATER(least[block], settled);
        }
    }
    onlevel_expand(&tracked, least, result->level);
    result->flat_level = result->settled_level = settled;
    if (result->uneven) {
        if (!baseband_like(band, &result->flat, pool)) {
            return false;
        }
        baseband_flatten(band, result->level, settled, &result->flat);
    }
    return true;
}

static size_t index_of(const flattening *agc, const soft_levels *levels, float cell)
{
    const double index =
        (levels_sample(levels, cell) - agc->flat.first_sample) / agc->flat.step_samples;
    return (size_t)CLAMPED(index, 0, (double)agc->flat.count - 1);
}

void flatten_remeasure(flattening *agc, const soft_levels *levels, scratch *pool)
{
    const span_list *pulses = &levels->pulses;
    float *tracked = pulses->count > 0 ? TAKE(pool, float, pulses->count) : NULL;
    if (!tracked) {
        return;
    }
    for (size_t at = 0; at < pulses->count; at++) {
        const span pulse = pulses->spans[at];
        tracked[at] = agc->level[index_of(agc, levels, (pulse.start + pulse.end) / 2)];
    }
    agc->settled_level = vector_quantile(tracked, pulses->count, 0.1);
    const size_t first = index_of(agc, levels, pulses->spans[0].start);
    const size_t reach = (size_t)(SPIKE_WITHIN_S * agc->flat.rate_hz) + 1;
    const float start = vector_peak(agc->level + first, LESSER(reach, agc->flat.count - first));
    agc->spike_db = fmax(amplitude_db(start / agc->settled_level), 0);
}
