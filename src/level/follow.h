/* The decision-directed AGC, for a strong burst whose level moves too fast for a closing to track:
 * fading in a moving car, or a tuner's gain steps. A threshold just over the floor decides where
 * the carrier is on, and each stretch of carrier then gives its own gain. */
#ifndef FOBRX_LEVEL_FOLLOW_H
#define FOBRX_LEVEL_FOLLOW_H

#include "channel/baseband.h"
#include "support/levels.h"

typedef struct {
    const baseband *filtered; /* gives the envelope's length, rate and noise */
    const float *envelope;
    float filters;    /* whose noise the envelope gathers */
    float blur_cells; /* the filter's length */
} filtered_envelope;

/* Fills the gains that bring all carrier to one level, and returns that level; 0 if there is no
 * carrier. `heard` is 1 where a carrier would have shown, and falls to 0 as it sinks into the
 * noise: there, a low envelope is an erasure and not silence. */
float follow_find(filtered_envelope input, float *gains, float *heard, scratch *pool);

/* Whether the carrier lingers between on and off, where one threshold cannot be trusted. */
bool follow_is_needed(const soft_levels *levels, float snr);

#endif
