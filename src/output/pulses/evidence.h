/* The soft levels of a whole transmission on one grid, and what they say for a pulse or a frame. */
#ifndef FOBRX_OUTPUT_PULSES_EVIDENCE_H
#define FOBRX_OUTPUT_PULSES_EVIDENCE_H

#include "output/pulses/transmission.h"

/* Where the receiver did not look, and outside the grid, the levels say nothing. */
typedef struct {
    interval when;
    double cell_s;
    size_t count;
    double *running_nats; /* the sum over the cells before each; `count` + 1 of them */
} level_grid;

/* Covers `when` and a margin. False if memory ran out. Free `running_nats`. */
bool grid_gather(level_grid *grid, const transmission *whole, interval when, double cell_s);

/* The log-likelihood of carrier over silence, throughout `when`. */
double grid_nats(const level_grid *grid, interval when);

/* The same for the pulses of a frame that is stretched to fill `when`: a matched filter. */
double grid_frame_nats(const level_grid *grid, const frame_shape *shape, interval when);

/* One pulse of such a frame. */
interval shape_pulse_in(const frame_shape *shape, size_t index, interval when);

#endif
