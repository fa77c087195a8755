/* Compares a make's symbol shapes with those of a message. */
#ifndef FOBRX_MAKES_TIMING_H
#define FOBRX_MAKES_TIMING_H

#include "makes/sighting.h"

/* The unit with which the make's shapes explain the message's, or 0 if there is none. */
float fitting_unit_us(const make *kind, const sighting *seen);

typedef struct {
    line_code code;   /* in cells */
    float unit_cells; /* 0 if the pulses do not have the make's widths */
    float bias_cells;
} nominal_timing;

/* For clear pulses that were not read in the make's line code: its own, at their clock. */
nominal_timing timing_nominal(const make *kind, const span_list *pulses,
                              const float median_cells[2], float cell_us);

/* The median gap and pulse, of two pulses or more. False without memory. */
bool median_runs(const span_list *pulses, float median_cells[2], scratch *pool);

#endif
