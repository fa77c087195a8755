/* What crosses from the signal processing to the line code. */
#ifndef FOBRX_SUPPORT_LEVELS_H
#define FOBRX_SUPPORT_LEVELS_H

#include <float.h>
#include <stddef.h>

/* A stretch of soft levels: cell i covers i to i + 1. */
typedef struct {
    float start;
    float end;
} span;

typedef struct {
    span *spans;
    size_t count;
} span_list;

/* The index of the first span that ends after `cell`, or their count. */
static inline size_t spans_ending_after(const span_list *list, float cell)
{
    size_t first = 0;
    for (size_t beyond = list->count; first < beyond;) {
        const size_t middle = (first + beyond) / 2;
        if (list->spans[middle].end > cell) {
            beyond = middle;
        } else {
            first = middle + 1;
        }
    }
    return first;
}

typedef struct {
    /* Log-likelihood of high (carrier on, or the upper tone) over low, in nats for each cell. */
    float *nats;
    size_t count;
    float blur_cells;    /* length of the filter behind each value */
    float clean_nats;    /* what a cell in mid-pulse is expected to give */
    double first_sample; /* the input sample at which cell 0 begins */
    double cell_samples;
    span_list pulses;    /* as sliced; they only propose */
    span_list carrier;   /* FSK: where either tone is on */
    float *carrier_nats; /* FSK: of either tone over silence; otherwise null */
} soft_levels;

/* The log-likelihood of high over low that one filter length is expected to give. */
static inline float levels_snr(const soft_levels *levels)
{
    return levels->clean_nats * levels->blur_cells;
}

static inline double levels_sample(const soft_levels *levels, double cell)
{
    return levels->first_sample + cell * levels->cell_samples;
}

static inline double levels_cell(const soft_levels *levels, double sample)
{
    return (sample - levels->first_sample) / levels->cell_samples;
}

/* About 0 for low and 1 for high. The nats are a straight line in the demodulator's output, and 0
 * at the slicing threshold. */
static inline float levels_height(const soft_levels *levels, size_t cell)
{
    return (1 + levels->nats[cell] / (levels->clean_nats + FLT_MIN)) / 2;
}

#endif
