/* Finds the peaks of each tile that stand out of the noise floor, and learns that floor. */
#ifndef FOBRX_DETECT_DETECTOR_H
#define FOBRX_DETECT_DETECTOR_H

#include "detect/spectrum.h"
#include "detect/spurs.h"

enum {
    DETECT_MOST_PEAKS = 12,
    DETECT_LAG_TILES = 8, /* how long a faint burst may have been on before it shows */
    DETECT_GAIN_TILES = 512,
    DETECT_DC_TILES = 15
};

typedef struct {
    long bin; /* signed */
    float power;
    float over_noise;
} peak;

typedef struct {
    spectrum tile;
    peak peaks[DETECT_MOST_PEAKS]; /* strongest first */
    size_t peak_count;

    /* A bin's noise is its `floor` times the tile's `gain`, which all bins share. */
    float *floor;
    float gain;
    float calm_gain;       /* before the current burst, whose skirts may lift the gain */
    float *excess;         /* power over noise, less 1; 0 under a steady carrier */
    float *lasting_excess; /* its recent mean, in which faint bursts show */
    spurs carriers;
    bool blinded;      /* the last tile held a burst strong enough to disturb every bin */
    float least_noise; /* the converter's own */
    bool noiseless;    /* the last tile lay under that: silence, or samples stuck at a rail */
    uint64_t tiles_seen;
    float gains[DETECT_GAIN_TILES];
    float dc_seen[2][DETECT_DC_TILES];
    size_t dc_count;
} detector;

/* Its arrays stay taken from `pool`. */
bool detector_init(detector *detection, double sample_rate_hz, fobrx_input input, scratch *pool);

/* Looks at the tile that begins at `start`, and sets `peaks`. */
bool detector_step(detector *detection, const history *stored, int64_t start, fft_plans *plans);

/* Moves the floor towards the last tile, except in the bins that are `busy`. */
void detector_learn(detector *detection, const bool *busy);

/* The last tile's noise power over the whole band. */
double detector_band_noise(const detector *detection);

/* The input's offset, from tiles in which nothing was keyed near DC. */
void detector_dc(const detector *detection, float dc[2]);

#endif
