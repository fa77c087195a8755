/* Memory that starts on a cache line, for the buffers that every sample is copied through. */
#ifndef FOBRX_SUPPORT_ALIGNED_H
#define FOBRX_SUPPORT_ALIGNED_H

#include <stdlib.h>

enum {
    CACHE_LINE_BYTES = 64
};

/* On AMD processors memcpy is ten times slower when its target lies a few bytes past its source
 * within a page (4K aliasing). Two buffers on cache lines cannot lie so. Release with free. */
static inline void *cache_aligned_alloc(size_t bytes)
{
    return aligned_alloc(CACHE_LINE_BYTES,
                         (bytes + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES);
}

#endif
