/* The bounded queue between the thread that captures and the thread that decodes.
 * The writer never waits: what does not fit is counted, and comes out as a gap in its place. */
#ifndef FOBRX_SOURCES_RADIO_RING_H
#define FOBRX_SOURCES_RADIO_RING_H

#include "sources/source.h"

typedef struct sample_ring sample_ring;

/* Null when out of memory. */
sample_ring *ring_create(size_t sample_size, size_t capacity, double sample_rate_hz);
void ring_destroy(sample_ring *ring);

void ring_write(sample_ring *ring, const void *samples, size_t count);

/* The next samples may not join on to the last. */
void ring_mark_break(sample_ring *ring);

/* The radio lost an unknown number of samples here. The next write counts them by the clock. */
void ring_mark_loss(sample_ring *ring);

/* While ended, a reader that has taken everything gets SOURCE_END in place of waiting. */
void ring_set_ended(sample_ring *ring, bool ended);

/* Gives at most `most` samples, which stay valid until the next call, or a gap, or the end. */
source_event ring_read(sample_ring *ring, size_t most, double wait_s, source_block *block);

/* For the reader: how many samples came before the block that it holds, gaps not counted. */
uint64_t ring_block_index(const sample_ring *ring);

/* Copies samples that have been read, from such an index on. False once they are overwritten. */
bool ring_recall(sample_ring *ring, uint64_t index, size_t count, void *samples);

/* Samples that are yet to be read. Gaps take no work, and do not count. */
uint64_t ring_waiting(sample_ring *ring);

/* Samples written, dropped or lost so far. */
uint64_t ring_position(sample_ring *ring);

/* The same, with those that must by now have been taken and are still on their way. */
uint64_t ring_position_on_air(sample_ring *ring);

/* Samples that had been taken, but were still on their way, at the last write. For a radio that
 * gives long blocks in pieces, that is the rest of the block. */
uint64_t ring_in_transit(sample_ring *ring);

/* When `sample` was taken, on the monotonic clock. */
double ring_time_of(sample_ring *ring, uint64_t sample);

#endif
