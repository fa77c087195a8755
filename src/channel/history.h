/* The latest input, kept in its own format so that a burst can be cut out after it has ended. */
#ifndef FOBRX_CHANNEL_HISTORY_H
#define FOBRX_CHANNEL_HISTORY_H

#include <fobrx/receiver.h>

typedef struct {
    fobrx_input input;
    size_t element_bytes;
    unsigned char *ring;
    size_t allocated; /* in samples */
    size_t capacity;  /* of those, the ring; a power of two */
    int64_t first;    /* the oldest sample held */
    int64_t end;
} history;

bool history_init(history *stored, fobrx_input input, size_t least_samples);
void history_free(history *stored);

/* Forgets everything; the next sample appended is `sample`. */
void history_restart(history *stored, int64_t sample);

/* Fits the ring to hold at least the latest `samples`. On failure it stays as it was. */
bool history_reserve(history *stored, size_t samples);

/* Returns how many of the samples were invalid; those are stored as zero. */
size_t history_append(history *stored, const void *elements, size_t count);

/* Gives interleaved I and Q with full scale at 1, less `dc`. Samples not held read as zero. */
void history_read(const history *stored, int64_t start, size_t count, const float dc[2], float *iq);

/* The share of samples in [start, end) at full scale, judged on `probes` of them. */
double history_clipped_share(const history *stored, int64_t start, int64_t end, size_t probes);

#endif
