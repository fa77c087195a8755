/* Finds unkeyed carriers in the spectra. The receiver notches such a tone out within some 40 ms, so
 * as to hear a fob beside it, and its bursts show only the carrier's skirts and its end. */
#ifndef FOBRX_STATION_CARRIERS_H
#define FOBRX_STATION_CARRIERS_H

#include "station/fates.h"
#include "station/pipeline.h"

enum {
    MOST_CARRIERS = 8
};

typedef struct {
    float power;    /* when it last changed by much */
    unsigned tiles; /* for which it has kept to that, well over the noise */
} steady_bin;

typedef struct {
    size_t bin;
    float power;
    heard_burst burst;
} unkeyed_carrier;

/* Start from {0}. */
typedef struct {
    size_t bin_count;
    steady_bin *bins;
    float noise_power; /* in one bin */
    uint64_t tiles;
    uint64_t last_id;
    size_t count;
    unkeyed_carrier on_air[MOST_CARRIERS];
} carrier_watch;

/* Gives each carrier to `fates`, for as long as it lasts. False if memory ran out. */
bool carriers_take_tile(carrier_watch *self, const tap_tile *tile, const pipeline *run,
                        burst_fates *fates);

/* At a gap and at the end: forgets the carriers and frees the memory. It may be used again. */
void carriers_reset(carrier_watch *self);

#endif
