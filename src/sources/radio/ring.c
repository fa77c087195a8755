#include "sources/radio/ring.h"

#include <stdlib.h>
#include <string.h>

#include "sources/radio/stream_clock.h"
#include "support/numeric.h"
#include "support/threads.h"

enum {
    MAX_GAPS = 64 /* waiting to be read; with no room for another, the last one grows */
};

typedef struct {
    uint64_t before; /* in stored samples */
    uint64_t lost;
} ring_gap;

struct sample_ring {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    unsigned char *bytes;
    size_t sample_size;
    size_t capacity;
    uint64_t stored;   /* ever */
    uint64_t released; /* ever read and done with */
    size_t lent;       /* the reader's current block */
    uint64_t position;
    uint64_t in_transit;
    ring_gap gaps[MAX_GAPS];
    size_t gap_count;
    bool dropping;
    bool loss_pending;
    bool ended;
    stream_clock clock;
};

sample_ring *ring_create(size_t sample_size, size_t capacity, double sample_rate_hz)
{
    sample_ring *ring = malloc(sizeof *ring);
    unsigned char *bytes = calloc(capacity, sample_size);
    if (!ring || !bytes) {
        free(ring);
        free(bytes);
        return NULL;
    }
    *ring = (sample_ring){.bytes = bytes,
                          .sample_size = sample_size,
                          .capacity = capacity,
                          .clock = stream_clock_start(sample_rate_hz)};
    condition_init(&ring->changed);
    pthread_mutex_init(&ring->lock, NULL);
    return ring;
}

void ring_destroy(sample_ring *ring)
{
    if (ring) {
        pthread_cond_destroy(&ring->changed);
        pthread_mutex_destroy(&ring->lock);
        free(ring->bytes);
        free(ring);
    }
}

/* There is always room, because samples are stored only while a place for a gap is free. */
static void add_gap(sample_ring *ring, uint64_t lost)
{
    if (ring->gap_count == 0 || ring->gaps[ring->gap_count - 1].before != ring->stored) {
        ring->gaps[ring->gap_count++] = (ring_gap){ring->stored, 0};
    }
    ring->gaps[ring->gap_count - 1].lost += lost;
    ring->position += lost;
}

/* Once full, it drops until half empty: one long gap spoils fewer frames than many short ones. */
static bool has_room(const sample_ring *ring, size_t count)
{
    size_t used = (size_t)(ring->stored - ring->released);
    return ring->gap_count < MAX_GAPS && count <= ring->capacity - used &&
           !(ring->dropping && used > ring->capacity / 2);
}

static void store(sample_ring *ring, const unsigned char *samples, size_t count)
{
    size_t size = ring->sample_size;
    size_t at = (size_t)(ring->stored % ring->capacity);
    size_t first = LESSER(count, ring->capacity - at);
    memcpy(ring->bytes + at * size, samples, first * size);
    memcpy(ring->bytes, samples + first * size, (count - first) * size);
    ring->stored += count;
    ring->position += count;
}

void ring_write(sample_ring *ring, const void *samples, size_t count)
{
    if (count == 0) {
        return;
    }
    double now_s = monotonic_s();
    pthread_mutex_lock(&ring->lock);
    if (ring->loss_pending) {
        add_gap(ring, stream_clock_missing(&ring->clock, ring->position + count, now_s));
        ring->loss_pending = false;
    }
    ring->dropping = !has_room(ring, count);
    if (ring->dropping) {
        add_gap(ring, count);
    } else {
        store(ring, samples, count);
    }
    stream_clock_note(&ring->clock, ring->position, now_s);
    ring->in_transit = stream_clock_missing(&ring->clock, ring->position, now_s);
    pthread_cond_signal(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
}

void ring_mark_break(sample_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    add_gap(ring, 0);
    pthread_mutex_unlock(&ring->lock);
}

void ring_mark_loss(sample_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    ring->loss_pending = true;
    pthread_mutex_unlock(&ring->lock);
}

void ring_set_ended(sample_ring *ring, bool ended)
{
    pthread_mutex_lock(&ring->lock);
    ring->ended = ended;
    pthread_cond_signal(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
}

static source_event take(sample_ring *ring, size_t most, source_block *block)
{
    if (ring->gap_count > 0 && ring->gaps[0].before == ring->released) {
        *block = (source_block){NULL, (size_t)LESSER(ring->gaps[0].lost, SIZE_MAX)};
        ring->gaps[0].lost -= block->count;
        if (ring->gaps[0].lost == 0) {
            memmove(ring->gaps, ring->gaps + 1, --ring->gap_count * sizeof ring->gaps[0]);
        }
        return SOURCE_GAP;
    }
    uint64_t end = ring->gap_count > 0 ? ring->gaps[0].before : ring->stored;
    if (end == ring->released) {
        return ring->ended ? SOURCE_END : SOURCE_TIMEOUT;
    }
    size_t at = (size_t)(ring->released % ring->capacity);
    size_t unbroken = LESSER((size_t)(end - ring->released), ring->capacity - at);
    ring->lent = LESSER(unbroken, most);
    *block = (source_block){ring->bytes + at * ring->sample_size, ring->lent};
    return SOURCE_SAMPLES;
}

source_event ring_read(sample_ring *ring, size_t most, double wait_s, source_block *block)
{
    const double until_s = monotonic_s() + wait_s;
    pthread_mutex_lock(&ring->lock);
    ring->released += ring->lent;
    ring->lent = 0;
    source_event event = take(ring, most, block);
    if (event == SOURCE_TIMEOUT) {
        condition_wait_until(&ring->changed, &ring->lock, until_s);
        event = take(ring, most, block);
    }
    pthread_mutex_unlock(&ring->lock);
    return event;
}

uint64_t ring_block_index(const sample_ring *ring)
{
    return ring->released; /* which only the reader changes */
}

bool ring_recall(sample_ring *ring, uint64_t index, size_t count, void *samples)
{
    const size_t size = ring->sample_size;
    const size_t at = (size_t)(index % ring->capacity);
    const size_t first = LESSER(count, ring->capacity - at);
    pthread_mutex_lock(&ring->lock);
    const bool is_held = ring->stored - index <= ring->capacity;
    if (is_held) {
        memcpy(samples, ring->bytes + at * size, first * size);
        memcpy((unsigned char *)samples + first * size, ring->bytes, (count - first) * size);
    }
    pthread_mutex_unlock(&ring->lock);
    return is_held;
}

uint64_t ring_waiting(sample_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    uint64_t waiting = ring->stored - ring->released - ring->lent;
    pthread_mutex_unlock(&ring->lock);
    return waiting;
}

uint64_t ring_position(sample_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    uint64_t position = ring->position;
    pthread_mutex_unlock(&ring->lock);
    return position;
}

uint64_t ring_position_on_air(sample_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    uint64_t position =
        ring->position + stream_clock_missing(&ring->clock, ring->position, monotonic_s());
    pthread_mutex_unlock(&ring->lock);
    return position;
}

uint64_t ring_in_transit(sample_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    uint64_t in_transit = ring->in_transit;
    pthread_mutex_unlock(&ring->lock);
    return in_transit;
}

double ring_time_of(sample_ring *ring, uint64_t sample)
{
    pthread_mutex_lock(&ring->lock);
    double time_s = stream_clock_time_of(&ring->clock, sample);
    pthread_mutex_unlock(&ring->lock);
    return isfinite(time_s) ? time_s : monotonic_s();
}
