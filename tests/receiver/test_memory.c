/* Each of a receiver's allocations fails in turn. The linker sends them through here. */
#include "unit.h"

#include <fobrx/burst.h>
#include <stdlib.h>

#include "presses.h"

enum {
    PRESSES = 3
};

static long allocations_until_failure = -1;

static bool must_fail(void)
{
    return allocations_until_failure-- == 0;
}

#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return must_fail() ? NULL : __real_##name arguments;                                       \
    }

WRAP(malloc, (size_t bytes), (bytes))
WRAP(calloc, (size_t count, size_t bytes), (count, bytes))
WRAP(realloc, (void *memory, size_t bytes), (memory, bytes))
WRAP(aligned_alloc, (size_t alignment, size_t bytes), (alignment, bytes))

static void count_record(const fobrx_record *record, void *user)
{
    *(size_t *)user += record->bit_count == gen_fob_named("pwm")->bit_count;
}

static void count_burst(const fobrx_burst *burst, void *user)
{
    *(size_t *)user += burst->frame_count > 0;
}

/* All the presses go in with one push. */
static void fail_each_allocation(fobrx_config config, const void *elements, size_t count)
{
    /* Shared, or each of the thousands of allocations that read the makes would fail in turn. */
    config.makes = shared_makes();
    size_t failed_pushes = 0;
    for (long failing = 0;; failing++) {
        size_t heard = 0;
        size_t clocked = 0;
        fobrx_receiver *receiver = NULL;
        allocations_until_failure = failing;
        const fobrx_status created =
            fobrx_receiver_create(&config, count_record, &heard, &receiver);
        if (created != FOBRX_OK) {
            assert_int_equal(created, FOBRX_ERROR_MEMORY);
            assert_null(receiver);
            continue;
        }
        if (fobrx_receiver_on_burst(receiver, count_burst, &clocked) == FOBRX_ERROR_MEMORY) {
            fobrx_receiver_destroy(receiver);
            continue;
        }
        const fobrx_status pushed = fobrx_receiver_push(receiver, elements, count);
        const bool failed = allocations_until_failure < 0;
        allocations_until_failure = -1;
        assert_int_equal(fobrx_receiver_flush(receiver), FOBRX_OK);
        fobrx_receiver_destroy(receiver);
        assert_int_equal(pushed, failed ? FOBRX_ERROR_MEMORY : FOBRX_OK);
        assert_in_range(heard, PRESSES - failed, PRESSES);
        assert_in_range(clocked, PRESSES - failed, PRESSES);
        if (!failed) {
            break;
        }
        failed_pushes++;
    }
    assert_true(failed_pushes > 0);
}

static void a_failed_allocation_loses_one_burst_of_samples_at_most(void **state)
{
    (void)state;
    const gen_fob *fob = gen_fob_named("pwm");
    gen_scene scene = gen_scene_create(RATE_HZ, 0.7 * PRESSES + 0.3, NOISE_DBFS, 1);
    for (int press = 0; press < PRESSES; press++) {
        char bits[GEN_MAX_FOB_BITS + 1];
        gen_fob_bits(fob, &scene.random, bits);
        gen_scene_add_fob(&scene, fob, bits,
                          (gen_press){.start_s = START_S + 0.7 * press,
                                      .repeats = 4,
                                      .level_dbfs = NOISE_DBFS + 15,
                                      .offset_hz = 30e3});
    }
    fobrx_config config = default_config();
    config.sample_rate_hz = RATE_HZ;
    fail_each_allocation(config, scene.iq, scene.count);
    gen_scene_free(&scene);
}

static void a_failed_allocation_loses_one_burst_of_pulses_at_most(void **state)
{
    (void)state;
    gen_runs runs = {0};
    for (int press = 0; press < PRESSES; press++) {
        gen_runs_add_frame(&runs, gen_fob_named("pwm"), "101100111000101001010011");
        gen_runs_add(&runs, false, 500e3);
    }
    int32_t *pulses = encode_pulses(&runs);
    fobrx_config config = default_config();
    config.input = FOBRX_INPUT_PULSES;
    config.sample_rate_hz = 1e6;
    fail_each_allocation(config, pulses, runs.count);
    free(pulses);
    gen_runs_free(&runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_loses_one_burst_of_samples_at_most),
        cmocka_unit_test(a_failed_allocation_loses_one_burst_of_pulses_at_most)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
