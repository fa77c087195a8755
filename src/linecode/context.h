/* The pulses around a frame, and the choice among those of a message's repeats. */
#ifndef FOBRX_LINECODE_CONTEXT_H
#define FOBRX_LINECODE_CONTEXT_H

#include <stdbool.h>

#include "support/levels.h"

enum {
    CONTEXT_RUNS = 32,
    COMPARED_RUNS = 2 /* up to the far edge of a header or a sync */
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

/* For one side of the frames. Zero-initialise. */
typedef struct {
    float latest_us[COMPARED_RUNS];
    bool settled;
} context_vote;

/* The first runs that two successive repeats agree on are chosen for good, since any one header may
 * be damaged. Until then, `next_us` is chosen if it is `preferred`. */
void context_offer(context_vote *vote, const float next_us[CONTEXT_RUNS], bool preferred,
                   float chosen_us[CONTEXT_RUNS]);

#endif
