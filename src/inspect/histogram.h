/* Counts the widths of pulses or gaps, and gathers them into groups. */
#ifndef FOBRX_INSPECT_HISTOGRAM_H
#define FOBRX_INSPECT_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

enum {
    HISTOGRAM_BINS_PER_OCTAVE = 20, /* 3.5% each, so that runs of 7 and 8 units stay apart */
    HISTOGRAM_BINS = 20 * HISTOGRAM_BINS_PER_OCTAVE, /* from a microsecond to a second */
    MOST_WIDTH_GROUPS = 8
};

typedef struct {
    uint64_t count;
    double sum_us;
    float least_us, most_us;
} width_group;

/* Start from {0}. */
typedef struct {
    width_group bins[HISTOGRAM_BINS];
    uint64_t count;
} histogram;

void histogram_add(histogram *widths, double width_us);

/* Gives the largest groups, in order of width, and returns how many there are. */
size_t histogram_groups(const histogram *widths, width_group groups[MOST_WIDTH_GROUPS]);

#endif
