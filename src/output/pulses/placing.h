/* Finds where the frames of a faint transmission lie, those that the receiver missed included. */
#ifndef FOBRX_OUTPUT_PULSES_PLACING_H
#define FOBRX_OUTPUT_PULSES_PLACING_H

#include "output/pulses/evidence.h"

enum {
    MOST_PLACED_FRAMES = 512
};

typedef struct {
    const frame_shape *shape;
    interval when;
} placed_frame;

typedef struct {
    size_t count;
    placed_frame frames[MOST_PLACED_FRAMES]; /* in order of time, and apart */
} frame_layout;

/* Of the repeats that the receiver found, only those whose middle lies in `extent`. */
void place_frames(const transmission *whole, const level_grid *grid, interval extent,
                  frame_layout *layout);

#endif
