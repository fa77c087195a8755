/* One period over and over: a code whose bits are all alike, two carriers that beat, or a hum. */
#include "unit.h"

#include <string.h>

#include "presses.h"

static void hear_ev1527(const char *bits, double unit_us, gen_press press, uint64_t seed,
                        hearing *heard)
{
    gen_fob fob = *gen_fob_named("pwm");
    fob.short_us = fob.trailer_us = unit_us;
    fob.long_us = 3 * unit_us;
    fob.gap_us = 31 * unit_us;
    const double seconds = START_S + 128e-6 * unit_us * press.repeats + 0.1;
    gen_scene scene = gen_scene_create(RATE_HZ, seconds, NOISE_DBFS, seed);
    press.start_s = START_S;
    press.offset_hz = 30e3;
    press.random_phase = true;
    gen_scene_add_fob(&scene, &fob, bits, press);
    hear_scene(&scene, default_config(), heard);
    gen_scene_free(&scene);
}

static void a_code_of_zeros_is_not_rz_however_often_it_repeats(void **state)
{
    (void)state;
    static hearing heard;
    const char *bits = "000000000000000000000000";
    for (unsigned repeats = 2; repeats <= 32; repeats *= 2) {
        hear_ev1527(bits, 350, (gen_press){.repeats = repeats, .level_dbfs = NOISE_DBFS + 15},
                    repeats, &heard);
        assert_true(heard.count > 0);
        for (size_t at = 0; at < heard.count; at++) {
            assert_string_equal(heard.records[at].bits, bits);
            assert_string_equal(heard.records[at].makes, "ev1527");
        }
    }
}

static void a_faint_code_of_zeros_is_not_inverted(void **state)
{
    (void)state;
    static hearing heard;
    const char *bits = "000000000000000000000000";
    size_t right = 0;
    for (uint64_t seed = 0; seed < 60; seed += SWEEP_STEP) {
        hear_ev1527(bits, 200 + 5 * (double)seed,
                    (gen_press){.repeats = 10, .level_dbfs = NOISE_DBFS - (double)(seed % 6)}, seed,
                    &heard);
        right += heard.count == 1 && strcmp(heard.records->bits, bits) == 0;
    }
    assert_rate_in_range(right, 54, 60);
}

static void a_faint_stop_pulse_does_not_invert_zeros_of_no_make(void **state)
{
    (void)state;
    static hearing heard;
    const char *bits = "00000000000000000000000000000000";
    gen_fob fob = *gen_fob_named("pwm");
    fob.short_us = 520;
    fob.long_us = 1250;
    size_t right = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        gen_scene scene = gen_scene_create(RATE_HZ, START_S + 0.4, NOISE_DBFS, seed);
        gen_scene_add_fob(
            &scene, &fob, bits,
            (gen_press){
                .start_s = START_S, .repeats = 4, .level_dbfs = NOISE_DBFS - 2, .offset_hz = 30e3});
        hear_scene(&scene, default_config(), &heard);
        gen_scene_free(&scene);
        right += heard.count == 1 && strcmp(heard.records->bits, bits) == 0;
    }
    assert_in_range(right, 39, 40);
}

static void add_keying_to_no_clock(gen_scene *scene, double offset_hz, double level_dbfs)
{
    gen_runs runs = {0};
    for (size_t run = 0; run < 120; run++) {
        gen_runs_add(&runs, run % 2 == 0, gen_uniform(&scene->random, 150, 2500));
    }
    gen_scene_add_press(scene, &runs,
                        (gen_press){.start_s = START_S,
                                    .level_dbfs = level_dbfs,
                                    .offset_hz = offset_hz,
                                    .random_phase = true});
    gen_runs_free(&runs);
}

static void two_carriers_that_beat_are_no_code(void **state)
{
    (void)state;
    static hearing heard;
    size_t records = 0;
    for (uint64_t seed = 0; seed < 60; seed += SWEEP_STEP) {
        gen_scene scene = gen_scene_create(RATE_HZ, 0.45, NOISE_DBFS, seed);
        add_keying_to_no_clock(&scene, 20e3, NOISE_DBFS + 20);
        add_keying_to_no_clock(&scene, 24e3 + 250 * (double)seed,
                               NOISE_DBFS + 20 - (double)(seed % 3));
        hear_scene(&scene, default_config(), &heard);
        gen_scene_free(&scene);
        records += heard.count;
    }
    assert_in_range(records, 0, 3); /* one scene in forty has scraps that repeat by chance */
}

static void a_short_pattern_in_fsk_is_a_code_only_if_it_is_sent_again(void **state)
{
    (void)state;
    static hearing heard;
    const char *bits = "10011001100110011001100110011001";
    for (unsigned repeats = 1; repeats <= 2; repeats++) {
        gen_scene scene = gen_scene_create(RATE_HZ, 0.5, NOISE_DBFS, repeats);
        gen_runs runs = {0};
        gen_runs_add_manchester(&runs, bits, 1250);
        gen_scene_add_press(&scene, &runs,
                            (gen_press){.start_s = START_S,
                                        .repeats = repeats,
                                        .gap_us = 20e3,
                                        .level_dbfs = NOISE_DBFS + 10,
                                        .offset_hz = 30e3,
                                        .deviation_hz = 3e3});
        gen_runs_free(&runs);
        hear_scene(&scene, default_config(), &heard);
        gen_scene_free(&scene);
        assert_int_equal(heard.count, repeats - 1);
    }
    assert_string_equal(heard.records->bits, bits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_code_of_zeros_is_not_rz_however_often_it_repeats),
        cmocka_unit_test(a_faint_code_of_zeros_is_not_inverted),
        cmocka_unit_test(a_faint_stop_pulse_does_not_invert_zeros_of_no_make),
        cmocka_unit_test(two_carriers_that_beat_are_no_code),
        cmocka_unit_test(a_short_pattern_in_fsk_is_a_code_only_if_it_is_sent_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
