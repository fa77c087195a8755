/* The AGC inside the receiver, which has the whole burst in view. */
#ifndef FOBRX_DSP_FLATTEN_H
#define FOBRX_DSP_FLATTEN_H

#include "dsp/baseband.h"
#include "support/levels.h"

typedef struct {
    float *envelope; /* before the AGC */
    float *level;    /* what it tracked */
    float settled;   /* the level of `flat` */
    double spike_db;
    bool uneven;   /* the level changes enough to matter */
    baseband flat; /* the input itself unless `uneven` */
} flattening;

bool flatten_burst(const baseband *band, flattening *result, scratch *pool);

/* What restores the level of `flat` to that of the burst's weaker pulses. It is over 1 for a brief
 * burst, which is taken down to the noise in case more of it lies there. */
float flatten_loss(const flattening *agc, const soft_levels *levels, scratch *pool);

#endif
