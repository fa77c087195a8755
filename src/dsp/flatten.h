/* The AGC inside the receiver, which has the whole burst in view. */
#ifndef FOBRX_DSP_FLATTEN_H
#define FOBRX_DSP_FLATTEN_H

#include "dsp/baseband.h"

typedef struct {
    float *envelope; /* before the AGC */
    float *level;    /* what it tracked */
    double spike_db;
    bool uneven;   /* the level changes enough to matter */
    baseband flat; /* at the settled level throughout; the input itself unless `uneven` */
} flattening;

bool flatten_burst(const baseband *band, flattening *result, scratch *pool);

#endif
