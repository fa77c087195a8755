/* The latest samples, kept until it is known whether a burst lies in them.
 * It is a queue of chunks, so it takes only as much memory as it holds. Start from {0}. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_SAVE_BACKLOG_H
#define FOBRX_OUTPUT_SUBSCRIBERS_SAVE_BACKLOG_H

#include "sources/source.h"

typedef struct {
    size_t sample_size; /* this and the next two may be set while it is empty */
    uint64_t start;
    uint64_t end;
    struct backlog_chunk *oldest;
    struct backlog_chunk *newest;
} sample_backlog;

/* False if memory ran out. */
bool backlog_append(sample_backlog *backlog, const source_block *block);

/* The oldest samples: some of those before `until`, and none only if it holds none of them. */
source_block backlog_peek(const sample_backlog *backlog, uint64_t until);

/* Forgets the samples before `until`. */
void backlog_drop(sample_backlog *backlog, uint64_t until);

#endif
