/* Presses that start louder than they go on. */
#include "unit.h"

#include "presses.h"
#include "support/numeric.h"

static void a_spike_costs_no_bit_of_the_first_frame(void **state)
{
    (void)state;
    gen_random random = {2};
    for (size_t at = 0; at < 12 * (size_t)PRESETS; at++) {
        gen_press press = {.repeats = 1, .spike = (gen_spike)(at / PRESETS % 3)};
        press.spike_db = 10 + 10 * (double)(at / PRESETS % 4);
        press.spike_ms = gen_uniform(&random, 1, 12);
        press.offset_hz = gen_uniform(&random, -50e3, 50e3);
        trial sent = trial_of(gen_fob_at(at % PRESETS), press, 20, gen_next(&random));
        expect_heard(&sent);
    }
}

static void a_weak_carrier_after_a_spike_is_not_taken_for_loud_noise(void **state)
{
    (void)state;
    for (size_t at = 0; at < 20; at++) {
        const gen_press press = {.repeats = 1,
                                 .spike = (gen_spike)(at % 2),
                                 .spike_db = 30,
                                 .spike_ms = 4,
                                 .offset_hz = 20e3};
        trial sent = trial_of(gen_fob_named("fsk-manchester"), press, 6 + 0.2 * (double)at, at);
        expect_heard(&sent);
    }
}

static void a_fob_under_the_noise_is_heard_whole_after_its_spike(void **state)
{
    (void)state;
    gen_random random = {4};
    int measured = 0;
    for (size_t at = 0; at < 40; at++) {
        const gen_press press = {.repeats = 2,
                                 .spike = (gen_spike)(at / 5 % 2),
                                 .spike_db = 20,
                                 .spike_ms = gen_uniform(&random, 4, 12),
                                 .offset_hz = gen_uniform(&random, -50e3, 50e3)};
        trial sent = trial_of(gen_fob_at(at % 5), press, -2, at);
        const fobrx_record got = expect_heard(&sent);
        assert_near(got.level_dbfs, NOISE_DBFS - 2, 3);
        measured += fabs(got.spike_db - press.spike_db) <= 5;
    }
    assert_in_range(measured, 38, 40);
}

static void fast_keying_after_a_spike_is_not_taken_for_loud_noise(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("manchester");
    fob.short_us = 100;
    for (size_t at = 0; at < 30; at++) {
        const gen_press press = {
            .spike = GEN_SPIKE_DECAY, .spike_db = 10, .spike_ms = 10, .offset_hz = 5e3};
        trial sent = trial_of(&fob, press, 8 + 0.2 * (double)at, at);
        expect_heard(&sent);
    }
}

static void a_step_just_before_the_end_costs_no_bit(void **state)
{
    (void)state;
    for (size_t at = 0; at < 6; at++) {
        trial sent = trial_of(gen_fob_named("fsk-nrz"), (gen_press){.repeats = 1}, 20, at);
        gen_scene_free(&sent.scene);
        const gen_press press = {.repeats = 1,
                                 .spike = GEN_SPIKE_STEP,
                                 .spike_db = 20,
                                 .spike_ms = (sent.end_s - START_S) * 1e3 - 0.6 - 0.1 * (double)at,
                                 .offset_hz = 20e3};
        sent = trial_of(gen_fob_named("fsk-nrz"), press, 20, at);
        expect_heard(&sent);
    }
}

static void a_mild_sag_costs_no_bit_at_the_end(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("fsk-nrz");
    fob.short_us = 104;
    for (size_t at = 0; at < 120; at++) {
        const gen_press press = {.repeats = 1,
                                 .spike = GEN_SPIKE_DECAY,
                                 .spike_db = 10,
                                 .spike_ms = 2 + 0.03 * (double)at,
                                 .offset_hz = 10e3};
        trial sent = trial_of(&fob, press, 20, at);
        expect_heard(&sent);
    }
}

static void a_spiked_frame_reports_its_settled_level(void **state)
{
    (void)state;
    for (size_t at = 0; at < 9; at++) {
        const gen_press press = {.repeats = 1 + 3 * (at / 3 == 2),
                                 .spike = (gen_spike)(at % 3),
                                 .spike_db = at < 3 ? 20 : 30,
                                 .spike_ms = 3,
                                 .offset_hz = 30e3};
        trial sent = trial_of(gen_fob_named("pwm"), press, 20, at);
        const fobrx_record got = expect_heard(&sent);
        assert_near(got.level_dbfs, NOISE_DBFS + 20, 2);
        assert_near(got.spike_db, press.spike_db, 4);
    }
}

static void a_frame_is_whole_where_the_gain_takes_it_under_the_earlier_noise(void **state)
{
    (void)state;
    for (size_t at = 0; at < 10 * (size_t)PRESETS; at++) {
        const gen_press press = {.repeats = 1,
                                 .spike = GEN_SPIKE_TUNER,
                                 .spike_db = 40,
                                 .spike_ms = 1 + 0.1 * (double)at,
                                 .offset_hz = 25e3};
        trial sent = trial_of(gen_fob_at(at % PRESETS), press, -15, at);
        const double fall_db =
            40 - 20 * log10(1 + 99 * exp(-(sent.end_s - START_S) * 1e3 / press.spike_ms));
        assert_near(expect_heard(&sent).spike_db, fall_db, 6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spike_costs_no_bit_of_the_first_frame),
        cmocka_unit_test(a_weak_carrier_after_a_spike_is_not_taken_for_loud_noise),
        cmocka_unit_test(a_fob_under_the_noise_is_heard_whole_after_its_spike),
        cmocka_unit_test(fast_keying_after_a_spike_is_not_taken_for_loud_noise),
        cmocka_unit_test(a_step_just_before_the_end_costs_no_bit),
        cmocka_unit_test(a_mild_sag_costs_no_bit_at_the_end),
        cmocka_unit_test(a_spiked_frame_reports_its_settled_level),
        cmocka_unit_test(a_frame_is_whole_where_the_gain_takes_it_under_the_earlier_noise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
