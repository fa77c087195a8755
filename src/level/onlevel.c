#include "level/onlevel.h"

#include "level/extreme.h"
#include "support/numeric.h"
#include "support/vector.h"

/* Neighbouring samples of a noise envelope differ by about this share of its mean. Taking the
 * smaller of two differences leaves out the edges of pulses. */
static const float ROUGHNESS_OF_NOISE = 0.3F;
static const float RIPPLE_MEAN_SHARE = 0.78F;
static const float RIPPLE_NOISE_SHARE = 0.2F;
/* Within a block whose neighbours are this close, the level counts as constant. */
static const float STEP_RATIO = 1.2F;

VECTORISED static float roughness(const float *restrict envelope)
{
    float steps[ONLEVEL_BLOCK / 2];
    for (size_t at = 0; at < ONLEVEL_BLOCK / 2; at++) {
        const float early = fabsf(envelope[at + 2] - envelope[at]);
        const float late =
            fabsf(envelope[at + ONLEVEL_BLOCK / 2] - envelope[at + ONLEVEL_BLOCK / 2 - 2]);
        steps[at] = LESSER(early, late);
    }
    return (((steps[0] + steps[1]) + (steps[2] + steps[3])) +
            ((steps[4] + steps[5]) + (steps[6] + steps[7]))) /
           8;
}

bool onlevel_track(const float *envelope, size_t count, double rate_hz, onlevel *tracked,
                   scratch *pool)
{
    const size_t blocks = (count + ONLEVEL_BLOCK - 1) / ONLEVEL_BLOCK;
    const size_t reach = (size_t)(ONLEVEL_BRIDGE_S * rate_hz / ONLEVEL_BLOCK / 2) + 1;
    float *padded = TAKE(pool, float, blocks + 2 * reach);
    float *noise = TAKE(pool, float, blocks);
    const scratch_mark mark = pool->top;
    float *work = TAKE(pool, float, blocks + 2 * reach);
    if (!padded || !noise || !work) {
        return false;
    }
    *tracked = (onlevel){envelope, count, blocks, padded + reach, noise};
    for (size_t block = 0; block < blocks; block++) {
        const size_t start = block * ONLEVEL_BLOCK;
        const bool whole = start + ONLEVEL_BLOCK <= count;
        tracked->level[block] =
            vector_peak(envelope + start, whole ? ONLEVEL_BLOCK : count - start);
        work[block] = whole ? roughness(envelope + start) / ROUGHNESS_OF_NOISE : 0;
    }
    vector_smooth(work, blocks, 1, noise);
    for (size_t block = 0; block < blocks; block++) {
        /* Clipping ripples a carrier, which is rough too, but stays near its peak as noise never
         * does. */
        const float *values = envelope + block * ONLEVEL_BLOCK;
        float sum = 0;
        for (size_t at = 0; at < ONLEVEL_BLOCK && (block + 1) * ONLEVEL_BLOCK <= count; at++) {
            sum += values[at];
        }
        noise[block] *= sum > RIPPLE_MEAN_SHARE * ONLEVEL_BLOCK * tracked->level[block]
                            ? RIPPLE_NOISE_SHARE
                            : 1;
    }
    slide_least(noise, blocks, ONLEVEL_NOISE_REACH_BLOCKS, work);
    /* Dilating by less leaves the estimate short of a step down, so that no pulse is dimmed. */
    slide_most(noise, blocks, ONLEVEL_NOISE_REACH_BLOCKS - 2, work);

    /* Silence either side, so that a spike near an end does not spread to it. */
    for (size_t block = 0; block < reach; block++) {
        padded[block] = padded[reach + blocks + block] = 0;
    }
    slide_most(padded, blocks + 2 * reach, reach, work);
    slide_least(padded, blocks + 2 * reach, reach, work);
    pool->top = mark;
    return true;
}

void onlevel_expand(const onlevel *tracked, const float *least, float *level)
{
    for (size_t block = 0; block < tracked->blocks; block++) {
        const size_t start = block * ONLEVEL_BLOCK;
        const size_t end = LESSER(start + ONLEVEL_BLOCK, tracked->count);
        const float own = GREATER(tracked->level[block], least[block]);
        float before = block > 0 ? GREATER(tracked->level[block - 1], least[block - 1]) : 0;
        float after =
            block + 1 < tracked->blocks ? GREATER(tracked->level[block + 1], least[block + 1]) : 0;
        for (size_t at = start; at < end; at++) {
            level[at] = own;
        }
        if (own < STEP_RATIO * LESSER(before, after) || own == least[block]) {
            continue;
        }
        for (size_t at = start; at < end; at++) {
            before = GREATER(before, tracked->envelope[at]);
            level[at] = LESSER(own, before);
        }
        for (size_t at = end; at-- > start;) {
            after = GREATER(after, tracked->envelope[at]);
            level[at] = GREATER(LESSER(level[at], after), least[block]);
        }
    }
}
