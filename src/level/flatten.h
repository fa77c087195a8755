/* The AGC inside the receiver, which has the whole burst in view. */
#ifndef FOBRX_LEVEL_FLATTEN_H
#define FOBRX_LEVEL_FLATTEN_H

#include "channel/baseband.h"
#include "support/levels.h"

/* A spike is measured this far into a burst. */
#define SPIKE_WITHIN_S 0.02

typedef struct {
    float *envelope;  /* before the AGC */
    float *level;     /* what it tracked */
    float flat_level; /* a brief burst is taken down to the noise, in case more of it lies there */
    double spike_db;
    bool uneven;   /* the level changes enough to matter */
    bool faint;    /* the settled level may lie in the noise, and under `flat_level` */
    baseband flat; /* the input itself unless `uneven` */
} flattening;

bool flatten_burst(const baseband *band, flattening *result, scratch *pool);

typedef struct {
    float gain; /* over `flat_level` */
    double spike_db;
} settled_level;

/* Measures the frames that were read in `flat`, between two input samples. */
settled_level flatten_measure(const flattening *agc, const soft_levels *levels, double first_sample,
                              double last_sample, scratch *pool);

#endif
