#include "support/scratch.h"

#include <stdint.h>
#include <stdlib.h>

#include "support/aligned.h"

/* Most bursts fit, and pages that none touches cost nothing. */
static const size_t FIRST_CHUNK_BYTES = (size_t)16 << 20;

void *scratch_take(scratch *pool, size_t count, size_t element_bytes)
{
    const size_t bytes = count < SIZE_MAX / 2 / element_bytes
                             ? (count * element_bytes / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES
                             : SIZE_MAX;
    for (scratch_mark at = pool->top; at.chunk < SCRATCH_CHUNKS;
         at = (scratch_mark){at.chunk + 1, 0}) {
        const size_t chunk_bytes = FIRST_CHUNK_BYTES << at.chunk;
        if (bytes > chunk_bytes - at.used_bytes) {
            continue;
        }
        if (!pool->chunks[at.chunk]) {
            pool->chunks[at.chunk] = cache_aligned_alloc(chunk_bytes);
        }
        if (!pool->chunks[at.chunk]) {
            break;
        }
        pool->top = (scratch_mark){at.chunk, at.used_bytes + bytes};
        return pool->chunks[at.chunk] + at.used_bytes;
    }
    pool->failed = true;
    return NULL;
}

void scratch_free(scratch *pool)
{
    for (size_t chunk = 0; chunk < SCRATCH_CHUNKS; chunk++) {
        free(pool->chunks[chunk]);
    }
    *pool = (scratch){0};
}
