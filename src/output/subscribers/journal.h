/* Keeps the neighbours from filling systemd's journal: it is told of each unnamed transmitter at
 * most once a minute. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_JOURNAL_H
#define FOBRX_OUTPUT_SUBSCRIBERS_JOURNAL_H

#include "events/transmitter.h"

enum {
    JOURNAL_MOST_TRANSMITTERS = 128 /* in one minute; further ones wait for the next */
};

/* Start from {0}. */
typedef struct {
    size_t count;
    struct {
        transmitter_id id;
        double told_s;
    } recent[JOURNAL_MOST_TRANSMITTERS];
} journal_limiter;

bool standard_output_is_journal(void);

/* Whether to tell of it now, which then counts as done. */
bool journal_admits(journal_limiter *self, const transmitter_id *id, double time_s);

#endif
