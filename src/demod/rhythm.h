/* Finds when a faint signal repeats itself, without reading it. All times are in cells. */
#ifndef FOBRX_DEMOD_RHYTHM_H
#define FOBRX_DEMOD_RHYTHM_H

#include "support/fft.h"
#include "support/scratch.h"

enum {
    FEWEST_REPEATS = 4
};

/* Repeat r starts at `origin + period * r + bend * r * r`. */
typedef struct {
    double origin, period, bend;
    long first, end; /* the repeats that count */
    size_t cells;    /* of one repeat, once it is folded */
} rhythm;

static inline double rhythm_cell(const rhythm *beat, long repeat, double folded_cell)
{
    const double turns = (double)repeat + folded_cell / (double)beat->cells;
    return beat->origin + (beat->period + beat->bend * turns) * turns;
}

static inline size_t rhythm_repeats(const rhythm *beat)
{
    return (size_t)(beat->end - beat->first);
}

typedef struct {
    float *values;
    size_t count;
} series;

/* `keying` has no mean, and is blurred over `blur_cells`. False if nothing in it repeats. */
bool rhythm_find(series keying, size_t blur_cells, size_t shortest_cells, fft_plans *plans,
                 rhythm *beat, scratch *pool);

/* Adds repeats `first` up to `end` to `sum`, which has `beat->cells`. */
void rhythm_add(const rhythm *beat, series from, long first, long end, float *sum);

/* Makes the repeats start at `folded_cell`, and keeps the run of them that is really there. */
bool rhythm_trim(series keying, size_t blur_cells, double folded_cell, rhythm *beat, scratch *pool);

#endif
