/* Finds the commonest pairs of a pulse and its neighbouring gap. */
#ifndef FOBRX_LINECODE_CLUSTERS_H
#define FOBRX_LINECODE_CLUSTERS_H

#include <stdbool.h>

#include "support/levels.h"

enum {
    MOST_PAIRS = 384,
    MOST_CLUSTERS = 4
};

typedef struct {
    float pulse, gap;
    size_t members;
} cluster;

typedef struct {
    float pulses[MOST_PAIRS], gaps[MOST_PAIRS]; /* an even sample of the burst's pairs */
    size_t count;
    size_t in_preamble;
    float jitter;                    /* how far noise and the filter may move a width */
    cluster clusters[MOST_CLUSTERS]; /* the largest first */
    size_t cluster_count;
} pair_set;

/* Pairs each pulse with the gap after it, or with the one before it if `gap_first`. */
void clusters_find(const span_list *pulses, bool gap_first, float jitter, pair_set *pairs);

/* How many pairs lie near this pulse and gap. */
size_t clusters_near(const pair_set *pairs, float pulse, float gap);

#endif
