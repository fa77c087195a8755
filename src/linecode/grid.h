/* The soft levels, resampled to a fixed number of steps for each unit of a code. */
#ifndef FOBRX_LINECODE_GRID_H
#define FOBRX_LINECODE_GRID_H

#include "linecode/code.h"
#include "support/levels.h"
#include "support/scratch.h"

/* However strong the signal, one unit counts for no more than this. Past that, what is in doubt is
 * the timing and not the noise, and one odd pulse must not decide anything. */
#define MOST_UNIT_NATS 20.0F

enum {
    GRID_STEPS_PER_UNIT = 8
};

typedef struct {
    size_t count;
    float *score;     /* what a step gains if taken as high; taken as low it gains the opposite */
    float *cells;     /* where each step begins in the levels; count + 1 of them */
    float full_score; /* of a step in mid-pulse */
    float surplus;    /* how many times clearer the signal is than `score` is allowed to show */
    float blur_steps;
} level_grid;

/* False if the code is too fine for levels this long, or if memory runs out. */
bool grid_resample(const soft_levels *levels, const line_code *code, level_grid *grid,
                   scratch *pool);

#endif
