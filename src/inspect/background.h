/* A recording's noise floor and DC offset, taken from the tiles that hold no burst. */
#ifndef FOBRX_INSPECT_BACKGROUND_H
#define FOBRX_INSPECT_BACKGROUND_H

#include "receiver/tap.h"

enum {
    BACKGROUND_LEAST_DBFS = -200,
    BACKGROUND_STEPS_PER_DB = 10,
    BACKGROUND_STEPS = 400 * BACKGROUND_STEPS_PER_DB /* a float file may have any scale */
};

typedef struct {
    uint64_t tiles;
    uint64_t noise_counts[BACKGROUND_STEPS];
    double dc_sum[2];
} tile_tally;

/* Start from {0}. */
typedef struct {
    tile_tally quiet;
    tile_tally busy; /* for a recording that is all burst */
} background;

void background_add(background *seen, const tap_tile *tile);

/* The median over the whole band. NaN with no tiles, and for digital silence. */
double background_noise_dbfs(const background *seen);

/* The mean of I (0) or Q (1), with full scale at 1. NaN with no tiles. */
double background_dc(const background *seen, size_t part);

#endif
