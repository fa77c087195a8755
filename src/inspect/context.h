/* The pulses around a frame. */
#ifndef FOBRX_INSPECT_CONTEXT_H
#define FOBRX_INSPECT_CONTEXT_H

#include "support/levels.h"

enum {
    CONTEXT_RUNS = 32
};

/* The sliced runs either side of a frame's pulses, nearest first: gap, pulse, gap, pulse... A gap
 * that no pulse ends is infinite, and zeros follow it. */
typedef struct {
    float before_us[CONTEXT_RUNS];
    float after_us[CONTEXT_RUNS];
} frame_context;

/* `start` and `end` are the cells of the frame's outermost edges, give or take `slack`. */
frame_context context_around(const span_list *pulses, float start, float end, float slack,
                             float cell_us);

#endif
