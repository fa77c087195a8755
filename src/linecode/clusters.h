/* Finds the commonest widths among sliced pulses: of pulses, of gaps, and of pairs of the two. */
#ifndef FOBRX_LINECODE_CLUSTERS_H
#define FOBRX_LINECODE_CLUSTERS_H

#include <stdbool.h>

#include "linecode/code.h"
#include "support/levels.h"

enum {
    MOST_PAIRS = 384,
    MOST_CLUSTERS = 4,
    MOST_CLASSES = MOST_SYMBOLS + 2
};

typedef struct {
    float pulse, gap;
    size_t members;
} cluster;

typedef struct {
    float widths[2][MOST_PAIRS]; /* by level: an even sample of the burst's pairs */
    size_t count;
    float jitter;                    /* how far noise and the filter may move a width */
    cluster clusters[MOST_CLUSTERS]; /* the largest first */
    size_t cluster_count;
} pair_set;

/* Pairs each pulse with the gap after it, and in `reversed` with the one before. A preamble counts
 * only for its first few pairs. */
void clusters_find(const span_list *pulses, float jitter, pair_set *pairs, pair_set *reversed);

/* The widths of one level, the largest class first, each with the median of the other level beside
 * it. Closer widths are told apart than in a pair. Returns their number. */
size_t clusters_of_level(const pair_set *pairs, size_t level, cluster classes[MOST_CLASSES]);

/* How many of the pulses are not just more of a preamble. */
size_t clusters_count_varied(const span_list *pulses);

/* Whether most periods are the one before over again. */
bool clusters_are_mostly_even(const span_list *pulses);

#endif
