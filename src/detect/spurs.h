/* Steady carriers: the dongle's own spurs, and transmitters that are on but not keyed. They are
 * told from bursts by how little their power flutters within a tile. */
#ifndef FOBRX_DETECT_SPURS_H
#define FOBRX_DETECT_SPURS_H

#include "support/scratch.h"

typedef struct {
    size_t bins;
    float *level;  /* each bin's recent excess over the noise */
    float *unrest; /* its recent flutter, over the most that a steady carrier would show */
} spurs;

/* Its arrays stay taken from `pool`. */
bool spurs_init(spurs *carriers, size_t bins, scratch *pool);

/* Learns from one tile, and takes the known carriers out of its `excess`. While `disturbed` by a
 * strong burst, known carriers stay as they are. */
void spurs_hide(spurs *carriers, const float *flutter, bool disturbed, float *excess);

/* The excess over the noise of a known carrier in this bin, or 0. */
float spurs_level_at(const spurs *carriers, long bin);

/* Whether a carrier has its peak in this bin. */
bool spurs_peak_at(const spurs *carriers, long bin);

#endif
