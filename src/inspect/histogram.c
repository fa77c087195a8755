#include "inspect/histogram.h"

#include <stdbool.h>
#include <stdlib.h>

#include "support/numeric.h"

enum {
    GROUP_REACH_BINS = 7,  /* 27% either side of the peak: more is no longer one width */
    EMPTY_BINS_BETWEEN = 2 /* a single empty bin may be the sample clock's doing */
};

static void join(width_group *group, width_group more)
{
    if (more.count > 0) {
        group->least_us = group->count ? fminf(group->least_us, more.least_us) : more.least_us;
        group->most_us = fmaxf(group->most_us, more.most_us);
        group->count += more.count;
        group->sum_us += more.sum_us;
    }
}

void histogram_add(histogram *widths, double width_us)
{
    const double place = log2(fmax(width_us, 1)) * HISTOGRAM_BINS_PER_OCTAVE;
    join(&widths->bins[(size_t)fmin(place, HISTOGRAM_BINS - 1)],
         (width_group){1, width_us, (float)width_us, (float)width_us});
    widths->count++;
}

static width_group take_group(histogram *left, long peak)
{
    width_group group = left->bins[peak];
    left->bins[peak].count = 0;
    for (long side = -1; side <= 1; side += 2) {
        for (long bin = peak + side, empty = 0;
             bin >= 0 && bin < HISTOGRAM_BINS && labs(bin - peak) <= GROUP_REACH_BINS &&
             empty < EMPTY_BINS_BETWEEN;
             bin += side) {
            empty = left->bins[bin].count ? 0 : empty + 1;
            join(&group, left->bins[bin]);
            left->bins[bin].count = 0;
        }
    }
    return group;
}

static int by_width(const void *one, const void *other)
{
    const float first = ((const width_group *)one)->least_us;
    const float second = ((const width_group *)other)->least_us;
    return (first > second) - (first < second);
}

size_t histogram_groups(const histogram *widths, width_group groups[MOST_WIDTH_GROUPS])
{
    histogram left = *widths;
    size_t count = 0;
    while (count < MOST_WIDTH_GROUPS) {
        long peak = 0;
        for (long bin = 1; bin < HISTOGRAM_BINS; bin++) {
            peak = left.bins[bin].count > left.bins[peak].count ? bin : peak;
        }
        if (left.bins[peak].count == 0) {
            break;
        }
        groups[count++] = take_group(&left, peak);
    }
    qsort(groups, count, sizeof *groups, by_width);
    return count;
}
