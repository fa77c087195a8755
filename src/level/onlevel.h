/* The heart of the AGC: the level that the carrier has, or would have if it were on, at each
 * sample.
 *
 * It is the morphological closing of the envelope. That bridges gaps without smearing a decay or a
 * step, which a feedback loop cannot do. The noise is tracked as well, since a tuner's own gain
 * moves both. */
#ifndef FOBRX_LEVEL_ONLEVEL_H
#define FOBRX_LEVEL_ONLEVEL_H

#include "support/scratch.h"

/* Gaps up to this long are bridged. */
#define ONLEVEL_BRIDGE_S 0.03
/* Opening the noise estimate makes it read this much too low. */
#define ONLEVEL_NOISE_SHORTFALL 1.2F

enum {
    ONLEVEL_BLOCK = 16,
    ONLEVEL_NOISE_REACH_BLOCKS = 3
};

typedef struct {
    const float *envelope;
    size_t count;
    size_t blocks;
    float *level; /* for each block of ONLEVEL_BLOCK samples */
    float *noise; /* the mean envelope that the noise alone would have there */
} onlevel;

/* Keeps `envelope`, and takes the two arrays from `pool`. */
bool onlevel_track(const float *envelope, size_t count, double rate_hz, onlevel *tracked,
                   scratch *pool);

/* The level of each sample. It follows steps within a block, and is at least the block's `least`.
 */
void onlevel_expand(const onlevel *tracked, const float *least, float *level);

#endif
