/* The streaming AGC of the public API. */
#include "unit.h"

#include <fobrx/agc.h>
#include <stdlib.h>

#include "generator/generator.h"
#include "support/numeric.h"
#include "support/vector.h"

static const double START_S = 0.2;
static const double HALF_PERIOD_S = 400e-6;
enum {
    PULSES = 100
};

static gen_scene spiked_scene(double rate_hz, gen_spike kind)
{
    gen_scene scene = gen_scene_create(rate_hz, 0.45, -75, 1);
    gen_runs runs = {0};
    gen_runs_add_pulses(&runs, PULSES, HALF_PERIOD_S * 1e6, HALF_PERIOD_S * 1e6);
    gen_scene_add_press(&scene, &runs,
                        (gen_press){.start_s = START_S,
                                    .level_dbfs = -45,
                                    .offset_hz = rate_hz / 10,
                                    .spike = kind,
                                    .spike_db = 40,
                                    .spike_ms = 7.8});
    gen_runs_free(&runs);
    return scene;
}

static fobrx_agc *new_agc(double rate_hz)
{
    fobrx_agc *agc = NULL;
    assert_int_equal(fobrx_agc_create(rate_hz, &agc), FOBRX_OK);
    return agc;
}

static double mean_db(const float *iq, double rate_hz, double from_s, double to_s)
{
    const float *first = iq + 2 * (size_t)(from_s * rate_hz);
    const size_t count = (size_t)((to_s - from_s) * rate_hz);
    return power_db(vector_dot(first, first, 2 * count) / (double)count);
}

static void pulses_come_out_level_and_gaps_stay_low(void **state)
{
    (void)state;
    const double rates_hz[] = {48e3, 250e3, 2.4e6};
    for (size_t at = 0; at < 3 * COUNT_OF(rates_hz); at++) {
        const double rate_hz = rates_hz[at / 3];
        gen_scene scene = spiked_scene(rate_hz, (gen_spike)(at % 3));
        fobrx_agc *agc = new_agc(rate_hz);
        assert_int_equal(fobrx_agc_execute(agc, scene.iq, scene.iq, scene.count), FOBRX_OK);
        const float *out = scene.iq + 2 * fobrx_agc_delay_samples(agc);
        for (size_t edge = 0; edge < 2 * (size_t)PULSES; edge++) {
            const double from_s = START_S + (double)edge * HALF_PERIOD_S;
            const double db = mean_db(out, rate_hz, from_s + 1e-4, from_s + 3e-4);
            if (edge % 2 ? db > -20 : fabs(db) > 2) {
                fail_msg("case %zu: run %zu is at %.1f dB", at, edge, db);
            }
        }
        assert_true(mean_db(out, rate_hz, 0.05, START_S - 0.001) < -20);
        assert_true(mean_db(out, rate_hz, 0.29, 0.39) < -20);
        fobrx_agc_destroy(agc);
        gen_scene_free(&scene);
    }
}

static void each_output_is_its_delayed_input_times_a_gain(void **state)
{
    (void)state;
    gen_scene scene = spiked_scene(1e6, GEN_SPIKE_DECAY);
    fobrx_agc *agc = new_agc(1e6);
    float *out = gen_reallocate(NULL, 2 * scene.count, sizeof *out);
    assert_int_equal(fobrx_agc_execute(agc, scene.iq, out, scene.count), FOBRX_OK);
    const size_t delay = fobrx_agc_delay_samples(agc);
    assert_near(vector_dot(out, out, 2 * delay), 0, 0);
    for (size_t at = 0; at + delay < scene.count; at++) {
        const float *late = out + 2 * (at + delay);
        assert_near(atan2f(late[1], late[0]), atan2f(scene.iq[2 * at + 1], scene.iq[2 * at]), 1e-4);
    }
    free(out);
    fobrx_agc_destroy(agc);
    gen_scene_free(&scene);
}

static void chunks_resets_and_invalid_samples_change_nothing(void **state)
{
    (void)state;
    gen_scene scene = spiked_scene(250e3, GEN_SPIKE_STEP);
    fobrx_agc *agc = new_agc(250e3);
    float *whole = gen_reallocate(NULL, 2 * scene.count, sizeof *whole);
    scene.iq[1000] = scene.iq[1001] = scene.iq[110000] = scene.iq[110001] = 0;
    assert_int_equal(fobrx_agc_execute(agc, scene.iq, whole, scene.count), FOBRX_OK);
    fobrx_agc_reset(agc);
    scene.iq[1000] = NAN;
    scene.iq[110001] = -INFINITY;
    for (size_t done = 0, piece = 0; done < scene.count; done += piece) {
        piece = gen_below(&scene.random, 3000);
        piece = LESSER(piece, scene.count - done);
        float *chunk = scene.iq + 2 * done;
        assert_int_equal(fobrx_agc_execute(agc, chunk, chunk, piece), FOBRX_OK);
    }
    assert_memory_equal(scene.iq, whole, 2 * scene.count * sizeof *whole);
    free(whole);
    fobrx_agc_destroy(agc);
    gen_scene_free(&scene);
}

static void a_flush_gives_the_tail_and_starts_afresh(void **state)
{
    (void)state;
    gen_scene scene = spiked_scene(250e3, GEN_SPIKE_DECAY);
    fobrx_agc *agc = new_agc(250e3);
    const size_t delay = fobrx_agc_delay_samples(agc);
    const size_t count = 5000; /* less than the delay */
    const float *crop = scene.iq + 2 * (size_t)(START_S * 250e3);
    float *outs[2];
    for (size_t round = 0; round < 2; round++) {
        outs[round] = gen_reallocate(NULL, 2 * (count + delay), sizeof(float));
        assert_int_equal(fobrx_agc_execute(agc, crop, outs[round], count), FOBRX_OK);
        assert_int_equal(fobrx_agc_flush(agc, outs[round] + 2 * count), FOBRX_OK);
    }
    for (size_t pulse = 0; pulse < 25; pulse++) {
        const double from_s = 2 * (double)pulse * HALF_PERIOD_S;
        assert_near(mean_db(outs[0] + 2 * delay, 250e3, from_s + 1e-4, from_s + 3e-4), 0, 2);
    }
    assert_memory_equal(outs[0], outs[1], 2 * (count + delay) * sizeof(float));
    assert_int_equal(fobrx_agc_flush(agc, NULL), FOBRX_ERROR_ARGUMENT);
    free(outs[0]);
    free(outs[1]);
    fobrx_agc_destroy(agc);
    gen_scene_free(&scene);
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    fobrx_agc *agc = NULL;
    assert_int_equal(fobrx_agc_create(NAN, &agc), FOBRX_ERROR_RATE);
    assert_int_equal(fobrx_agc_create(FOBRX_MAX_RATE_HZ * 2, &agc), FOBRX_ERROR_RATE);
    assert_int_equal(fobrx_agc_create(1e6, NULL), FOBRX_ERROR_ARGUMENT);
    agc = new_agc(FOBRX_MIN_RATE_HZ);
    assert_int_equal(fobrx_agc_execute(agc, NULL, NULL, 1), FOBRX_ERROR_ARGUMENT);
    assert_int_equal(fobrx_agc_execute(agc, NULL, NULL, 0), FOBRX_OK);
    fobrx_agc_destroy(agc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pulses_come_out_level_and_gaps_stay_low),
        cmocka_unit_test(each_output_is_its_delayed_input_times_a_gain),
        cmocka_unit_test(chunks_resets_and_invalid_samples_change_nothing),
        cmocka_unit_test(a_flush_gives_the_tail_and_starts_afresh),
        cmocka_unit_test(bad_arguments_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
