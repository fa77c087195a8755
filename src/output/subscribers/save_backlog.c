#include "output/subscribers/save_backlog.h"

#include <stdlib.h>
#include <string.h>

#include "support/numeric.h"

enum {
    CHUNK_BYTES = 64 * 1024 /* a multiple of every sample size, and small enough for the heap */
};

typedef struct backlog_chunk {
    struct backlog_chunk *next;
    size_t dropped_bytes;
    size_t filled_bytes;
    unsigned char bytes[CHUNK_BYTES];
} backlog_chunk;

static bool add_chunk(sample_backlog *backlog)
{
    backlog_chunk *chunk = malloc(sizeof *chunk);
    if (!chunk) {
        return false;
    }
    chunk->next = NULL;
    chunk->dropped_bytes = chunk->filled_bytes = 0;
    *(backlog->oldest ? &backlog->newest->next : &backlog->oldest) = chunk;
    backlog->newest = chunk;
    return true;
}

bool backlog_append(sample_backlog *backlog, const source_block *block)
{
    const unsigned char *bytes = block->elements;
    for (size_t left = block->count * backlog->sample_size; left > 0;) {
        bool has_room = backlog->oldest && backlog->newest->filled_bytes < CHUNK_BYTES;
        if (!has_room && !add_chunk(backlog)) {
            return false;
        }
        backlog_chunk *chunk = backlog->newest;
        size_t length = LESSER(left, CHUNK_BYTES - chunk->filled_bytes);
        memcpy(chunk->bytes + chunk->filled_bytes, bytes, length);
        chunk->filled_bytes += length;
        backlog->end += length / backlog->sample_size;
        bytes += length;
        left -= length;
    }
    return true;
}

source_block backlog_peek(const sample_backlog *backlog, uint64_t until)
{
    const backlog_chunk *chunk = backlog->oldest;
    if (!chunk || until <= backlog->start) {
        return (source_block){NULL, 0};
    }
    size_t held = (chunk->filled_bytes - chunk->dropped_bytes) / backlog->sample_size;
    return (source_block){chunk->bytes + chunk->dropped_bytes,
                          (size_t)LESSER(held, until - backlog->start)};
}

void backlog_drop(sample_backlog *backlog, uint64_t until)
{
    while (backlog->oldest && backlog->start < until) {
        size_t count = backlog_peek(backlog, until).count;
        backlog_chunk *chunk = backlog->oldest;
        chunk->dropped_bytes += count * backlog->sample_size;
        backlog->start += count;
        if (chunk->dropped_bytes == chunk->filled_bytes) {
            backlog->oldest = chunk->next;
            free(chunk);
        }
    }
}
