/* Recovers the clock of a code whose edges fall on a grid: its unit and its on/off bias. */
#ifndef FOBRX_LINECODE_CLOCK_H
#define FOBRX_LINECODE_CLOCK_H

#include "linecode/clusters.h"

typedef struct {
    float unit;
    float bias;        /* how much longer a pulse is than its units; a gap is as much shorter */
    size_t on_grid;    /* pairs whose two widths both fit */
    size_t within_two; /* of those, the ones that Manchester could have sent */
} chip_clock;

/* `known_unit` is 0 unless the user gave it. The result's unit is 0 if there is no clock. */
chip_clock clock_recover(const pair_set *pairs, float known_unit);

/* The unit near `unit` whose grid the edges keep to best. Noise moves each width a lot, and leaves
 * the grid where it is. 0 if they keep to none. */
float clock_sharpen(const span_list *pulses, float unit);

#endif
