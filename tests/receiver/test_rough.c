/* What cheap fobs and cheap dongles do. Each must still give one record with the right bits. */
#include "unit.h"

#include <string.h>

#include "presses.h"

enum {
    OOK_PRESETS = 4,
    SEEDS = 3
};

/* Sends the press with each of the presets from `first` up to `end`, and lets `spoil` at it. */
static void expect_presets(size_t first, size_t end, gen_press press, double snr_db,
                           void (*spoil)(gen_scene *scene))
{
    for (size_t at = 0; at < SEEDS * (end - first); at++) {
        trial sent = trial_of(gen_fob_at(first + at / SEEDS), press, snr_db, at);
        if (spoil) {
            spoil(&sent.scene);
        }
        expect_heard(&sent);
    }
}

static void clip(gen_scene *scene)
{
    gen_scene_amplify(scene, 10, 1);
}

static void unbalance(gen_scene *scene)
{
    for (size_t at = 0; at < scene->count; at++) {
        scene->iq[2 * at + 1] = 0.8F * scene->iq[2 * at + 1] + 0.1F * scene->iq[2 * at];
    }
}

static void add_spurs(gen_scene *scene)
{
    gen_scene_add_dc(scene, 0.19, 0);
    gen_scene_add_carrier(scene, 44e3, NOISE_DBFS + 15);
    gen_scene_add_carrier(scene, -101e3, NOISE_DBFS - 10);
}

static void add_weak_spur(gen_scene *scene)
{
    gen_scene_add_carrier(scene, 25.4e3, NOISE_DBFS - 10);
}

static void add_clicks(gen_scene *scene)
{
    gen_scene_add_clicks(scene, 30, 0);
}

static void start_railed(gen_scene *scene)
{
    for (size_t at = 0; at < (size_t)(2 * 0.06 * RATE_HZ); at++) {
        scene->iq[at] = -1;
    }
}

static void copies_and_splatter_are_no_records(void **state)
{
    (void)state;
    expect_presets(0, PRESETS, (gen_press){.offset_hz = 41e3}, 35, clip);
    expect_presets(0, PRESETS, (gen_press){.offset_hz = 62e3}, 35, unbalance);
    expect_presets(0, PRESETS, (gen_press){.offset_hz = -17e3, .random_phase = true}, 65, NULL);
}

static void a_harmonic_beside_a_tone_is_not_its_partner(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        const gen_press press = {.offset_hz = 3e3 + 50 * (double)seed, .deviation_hz = 20e3};
        trial sent = trial_of(gen_fob_named("fsk-nrz"), press, 35, seed);
        clip(&sent.scene);
        expect_heard(&sent);
    }
}

static void spurs_clicks_and_rails_hide_nothing(void **state)
{
    (void)state;
    const gen_press press = {.offset_hz = 25e3};
    expect_presets(0, OOK_PRESETS, press, 10, add_spurs);
    expect_presets(0, PRESETS, press, 10, add_weak_spur);
    expect_presets(0, PRESETS, press, 15, add_clicks);
    expect_presets(0, PRESETS, press, 15, start_railed);
}

static void clicks_neither_mislead_nor_deafen(void **state)
{
    (void)state;
    expect_presets(OOK_PRESETS, PRESETS, (gen_press){.offset_hz = -12e3, .clock_error = -0.4}, 8,
                   add_clicks);
    expect_presets(0, OOK_PRESETS, (gen_press){.offset_hz = 25e3}, -4, add_clicks);
}

static void a_carrier_may_chirp_wander_or_sit_on_the_edge(void **state)
{
    (void)state;
    expect_presets(0, OOK_PRESETS, (gen_press){.chirp_hz = 10e3, .random_phase = true}, 20, NULL);
    expect_presets(0, PRESETS, (gen_press){.offset_hz = -30e3, .wander_hz = 20e3}, 15, NULL);
    expect_presets(0, OOK_PRESETS, (gen_press){.offset_hz = 122e3}, 15, NULL);
    const gen_press leaping = {.offset_hz = -150e3, .wander_hz = 300e3};
    trial sent = trial_at_rate(1e6, gen_fob_named("ppm"), leaping, 25, 1);
    expect_heard(&sent);
}

static void a_clock_may_drift_and_be_biased(void **state)
{
    (void)state;
    expect_presets(0, PRESETS, (gen_press){.repeats = 1, .clock_drift = 0.08}, 15, NULL);
    expect_presets(0, OOK_PRESETS, (gen_press){.bias_us = 120, .edge_us = 15}, 20, NULL);
    expect_presets(0, OOK_PRESETS, (gen_press){.bias_us = -120, .edge_us = 15}, 20, NULL);
}

static void fsk_may_be_narrow_wide_gaussian_or_fast(void **state)
{
    (void)state;
    expect_presets(OOK_PRESETS, PRESETS, (gen_press){.offset_hz = 20e3, .deviation_hz = 3e3}, 15,
                   NULL);
    expect_presets(OOK_PRESETS, PRESETS, (gen_press){.offset_hz = 20e3, .deviation_hz = 50e3}, 15,
                   NULL);
    expect_presets(OOK_PRESETS, PRESETS, (gen_press){.offset_hz = 20e3, .gaussian_bt = 0.5}, 15,
                   NULL);
    expect_presets(OOK_PRESETS, PRESETS, (gen_press){.offset_hz = 20e3, .clock_error = -0.75}, 20,
                   NULL);
}

static void fsk_nrz_keeps_the_zeros_at_its_start(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("fsk-nrz");
    fob.first_bits = "0001010101010101";
    trial sent = trial_of(&fob, (gen_press){.offset_hz = 20e3}, 15, 1);
    expect_heard(&sent);
}

static void a_carrier_that_leaks_through_the_gaps_is_not_lifted(void **state)
{
    (void)state;
    for (size_t preset = 0; preset < OOK_PRESETS; preset++) {
        trial sent = trial_of(gen_fob_at(preset), (gen_press){.offset_hz = 30e3}, 38, preset);
        gen_runs leak = {0};
        gen_runs_add(&leak, true, 1e6 * (sent.end_s - START_S + 0.08));
        gen_scene_add_press(&sent.scene, &leak,
                            (gen_press){.start_s = START_S - 0.04,
                                        .level_dbfs = NOISE_DBFS + 12,
                                        .offset_hz = 30e3});
        gen_runs_free(&leak);
        expect_heard(&sent);
    }
}

static void clean_neighbours_that_differ_in_one_bit_are_two_records(void **state)
{
    (void)state;
    static hearing heard;
    const char *bits[] = {"101100111000101001010010", "101100111000101001010110"};
    const char *presets[] = {"pwm", "ppm"};
    for (size_t at = 0; at < 2; at++) {
        const gen_fob *fob = gen_fob_named(presets[at]);
        gen_scene scene = gen_scene_create(RATE_HZ, 0.7, NOISE_DBFS, 1);
        gen_press press = {.start_s = 0.1, .repeats = 4, .level_dbfs = -25, .offset_hz = 30e3};
        press.start_s = gen_scene_add_fob(&scene, fob, bits[0], press) + fob->gap_us * 1e-6;
        press.repeats = 1;
        gen_scene_add_fob(&scene, fob, bits[1], press);
        hear_scene(&scene, default_config(), &heard);
        gen_scene_free(&scene);
        assert_int_equal(heard.count, 2);
        assert_string_equal(heard.records[0].bits, bits[0]);
        assert_string_equal(heard.records[1].bits, bits[1]);
    }
}

static void weak_fsk_keeps_its_first_and_last_bits(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        trial sent = trial_of(gen_fob_named("fsk-nrz"), (gen_press){.offset_hz = 20e3}, -2, seed);
        assert_true(is_heard(&sent));
    }
}

static void equal_bytes_within_manchester_are_no_preamble(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("manchester");
    fob.first_bits = "101100100000000000000101111111111111110100";
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        trial sent = trial_of(&fob, (gen_press){.offset_hz = 20e3}, 15, seed);
        expect_heard(&sent);
    }
}

static void a_preamble_may_outlast_its_data(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("pwm-preamble");
    for (uint64_t seed = 0; seed < 9; seed++) {
        fob.bit_count = 16 + 8 * (seed % 3);
        fob.preamble_pulses = 16 + 8 * (seed / 3);
        trial sent = trial_of(&fob, (gen_press){.offset_hz = 20e3}, 15, seed);
        expect_heard(&sent);
    }
}

static void expect_manchester_holding(trial *sent, const char *bits)
{
    static hearing heard;
    hear_scene(&sent->scene, default_config(), &heard);
    gen_scene_free(&sent->scene);
    assert_int_equal(heard.count, 1);
    assert_int_equal(heard.records->measures.coding, FOBRX_CODING_MANCHESTER);
    assert_non_null(strstr(heard.records->bits, bits));
}

static void a_long_manchester_preamble_is_no_data_of_half_the_unit(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("manchester");
    fob.first_bits = "11111111111111111111111111111111";
    fob.bit_count = 56;
    for (uint64_t seed = 0; seed < 20; seed++) {
        trial sent = trial_of(&fob, (gen_press){.repeats = 5, .offset_hz = 20e3}, 2, seed);
        expect_manchester_holding(&sent, sent.bits + strlen(fob.first_bits));
    }
}

static void a_long_weak_preamble_is_no_pwm_and_adds_no_doubt(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("fsk-manchester");
    fob.preamble_pulses = 300;
    fob.preamble_us = fob.short_us;
    for (uint64_t seed = 0; seed < 12; seed++) {
        const double snr_db = seed % 2 ? -2 : -5;
        trial sent = trial_of(&fob, (gen_press){.repeats = 1, .offset_hz = 20e3}, snr_db, seed);
        expect_manchester_holding(&sent, sent.bits);
    }
}

static void a_lopsided_sideband_is_no_second_tone(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("manchester");
    fob.short_us = 105;
    fob.bit_count = 128;
    fob.first_bits = "111010001110100011101000111010001110100011101000"
                     "111010001110100011101000111010001110100011101000";
    for (uint64_t seed = 0; seed < 40; seed++) {
        const gen_press press = {.repeats = 1, .offset_hz = -15e3, .chirp_hz = -20e3};
        trial sent = trial_of(&fob, press, 4, seed);
        if (!is_heard(&sent)) {
            fail_msg("seed %d", (int)seed);
        }
    }
}

static void a_repeat_with_a_dropout_is_no_code(void **state)
{
    (void)state;
    for (size_t at = 0; at < 5 * (size_t)PRESETS; at++) {
        trial sent = trial_of(gen_fob_at(at % PRESETS), (gen_press){.offset_hz = 30e3}, 20, at);
        const double from_s = gen_uniform(&sent.scene.random, START_S, sent.end_s - 0.004);
        memset(sent.scene.iq + 2 * (size_t)(from_s * RATE_HZ), 0,
               (size_t)(0.004 * RATE_HZ) * 2 * sizeof(float));
        if (!is_heard(&sent)) {
            fail_msg("case %zu, with a dropout at %.4f s", at, from_s);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_and_splatter_are_no_records),
        cmocka_unit_test(a_harmonic_beside_a_tone_is_not_its_partner),
        cmocka_unit_test(spurs_clicks_and_rails_hide_nothing),
        cmocka_unit_test(clicks_neither_mislead_nor_deafen),
        cmocka_unit_test(a_carrier_may_chirp_wander_or_sit_on_the_edge),
        cmocka_unit_test(a_clock_may_drift_and_be_biased),
        cmocka_unit_test(fsk_may_be_narrow_wide_gaussian_or_fast),
        cmocka_unit_test(fsk_nrz_keeps_the_zeros_at_its_start),
        cmocka_unit_test(a_carrier_that_leaks_through_the_gaps_is_not_lifted),
        cmocka_unit_test(clean_neighbours_that_differ_in_one_bit_are_two_records),
        cmocka_unit_test(weak_fsk_keeps_its_first_and_last_bits),
        cmocka_unit_test(equal_bytes_within_manchester_are_no_preamble),
        cmocka_unit_test(a_preamble_may_outlast_its_data),
        cmocka_unit_test(a_long_manchester_preamble_is_no_data_of_half_the_unit),
        cmocka_unit_test(a_long_weak_preamble_is_no_pwm_and_adds_no_doubt),
        cmocka_unit_test(a_lopsided_sideband_is_no_second_tone),
        cmocka_unit_test(a_repeat_with_a_dropout_is_no_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
