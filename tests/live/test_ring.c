#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "generator/generator.h"
#include "sources/radio/ring.h"
#include "sources/radio/stream_clock.h"

enum {
    CAPACITY = 1000,
    LONGEST_WRITE = 300,
    WRITES = 20000
};

#define RATE_HZ 1e6

/* Each sample is its own position in the stream, so the reader can check every one. */
static void write_positions(sample_ring *ring, size_t count)
{
    uint32_t samples[CAPACITY];
    uint64_t first = ring_position(ring);
    for (size_t i = 0; i < count; i++) {
        samples[i] = (uint32_t)(first + i);
    }
    ring_write(ring, samples, count);
}

static void expect(sample_ring *ring, source_event event, size_t count)
{
    source_block block = {0};
    assert_int_equal(ring_read(ring, CAPACITY, 0, &block), event);
    assert_int_equal(block.count, count);
}

static void overflow_is_one_gap_in_its_place(void **state)
{
    (void)state;
    sample_ring *ring = ring_create(sizeof(uint32_t), CAPACITY, RATE_HZ);
    write_positions(ring, 900);
    write_positions(ring, 200);
    write_positions(ring, 50); /* it would fit, but the ring has yet to drain */
    assert_int_equal(ring_waiting(ring), 900);
    expect(ring, SOURCE_SAMPLES, 900);
    assert_int_equal(ring_waiting(ring), 0);
    write_positions(ring, 10); /* the reader still holds its block */
    expect(ring, SOURCE_GAP, 260);
    write_positions(ring, 30);
    ring_set_ended(ring, true);
    expect(ring, SOURCE_SAMPLES, 30);
    expect(ring, SOURCE_END, 0);
    ring_set_ended(ring, false);
    expect(ring, SOURCE_TIMEOUT, 0);
    ring_destroy(ring);
}

/* Reads to the end, checking each sample. Returns the position reached. */
static uint64_t read_all(sample_ring *ring)
{
    gen_random random = {2};
    uint64_t position = 0;
    source_block block;
    source_event event;
    while ((event = ring_read(ring, 1 + gen_below(&random, CAPACITY), 1, &block)) != SOURCE_END) {
        for (size_t i = 0; event == SOURCE_SAMPLES && i < block.count; i++) {
            assert_int_equal(((const uint32_t *)block.elements)[i], (uint32_t)(position + i));
        }
        position += event == SOURCE_TIMEOUT ? 0 : block.count;
    }
    return position;
}

static void more_breaks_than_it_can_hold_lose_no_time(void **state)
{
    (void)state;
    sample_ring *ring = ring_create(sizeof(uint32_t), CAPACITY, RATE_HZ);
    for (int i = 0; i < 200; i++) {
        write_positions(ring, 2);
        ring_mark_break(ring);
    }
    ring_set_ended(ring, true);
    assert_int_equal(read_all(ring), 400);
    ring_destroy(ring);
}

static void *write_at_random(void *ring)
{
    gen_random random = {1};
    for (int i = 0; i < WRITES; i++) {
        write_positions(ring, gen_below(&random, LONGEST_WRITE));
        if (gen_below(&random, 20) == 0) {
            ring_mark_break(ring);
            sleep_s(1e-5);
        }
    }
    ring_set_ended(ring, true);
    return NULL;
}

static void two_threads_agree_on_every_position(void **state)
{
    (void)state;
    sample_ring *ring = ring_create(sizeof(uint32_t), CAPACITY, RATE_HZ);
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, write_at_random, ring), 0);
    uint64_t position = read_all(ring);
    pthread_join(writer, NULL);
    assert_int_equal(position, ring_position(ring));
    ring_destroy(ring);
}

static void the_clock_ignores_delays_and_follows_drift(void **state)
{
    (void)state;
    const double true_rate_hz = RATE_HZ * (1 - 100e-6);
    gen_random random = {3};
    stream_clock clock = stream_clock_start(RATE_HZ);
    assert_int_equal(stream_clock_missing(&clock, 0, 5), 0);
    uint64_t end = 0;
    while (end < 3600 * (uint64_t)RATE_HZ) {
        end += 20000;
        stream_clock_note(&clock, end,
                          5 + (double)end / true_rate_hz + gen_uniform(&random, 0, 0.02));
    }
    double end_s = 5 + (double)end / true_rate_hz;
    assert_float_equal(stream_clock_time_of(&clock, end) - end_s, 0, 0.002);
    assert_in_range(stream_clock_missing(&clock, end, end_s + 0.25), 248000, 252000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overflow_is_one_gap_in_its_place),
        cmocka_unit_test(more_breaks_than_it_can_hold_lose_no_time),
        cmocka_unit_test(two_threads_agree_on_every_position),
        cmocka_unit_test(the_clock_ignores_delays_and_follows_drift)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
