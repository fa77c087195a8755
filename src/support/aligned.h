/* Memory that starts on a cache line, for the buffers that every sample is copied through. */
#ifndef FOBRX_SUPPORT_ALIGNED_H
#define FOBRX_SUPPORT_ALIGNED_H

#include <stdlib.h>

/* On AMD processors memcpy is ten times slower when its target lies a few bytes past its source
 * within a page (4K aliasing). Two buffers on cache lines cannot lie so. Release with free. */
static inline void *cache_aligned_alloc(size_t bytes)
{
    const size_t line_bytes = 64;
    return aligned_alloc(line_bytes, (bytes + line_bytes - 1) / line_bytes * line_bytes);
}

#endif
