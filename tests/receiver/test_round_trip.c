/* Random bits, timings, offsets and levels go in, and the same come out with nothing tuned. */
#include "unit.h"

#include <string.h>

#include "presses.h"
#include "support/numeric.h"

static const fobrx_coding CODING_OF[] = {[GEN_PWM] = FOBRX_CODING_PWM,
                                         [GEN_PPM] = FOBRX_CODING_PPM,
                                         [GEN_MANCHESTER] = FOBRX_CODING_MANCHESTER,
                                         [GEN_NRZ] = FOBRX_CODING_NRZ};

static double unit_us(const gen_fob *fob)
{
    return fob->coding == GEN_PPM ? fob->pulse_us : fob->short_us;
}

static void random_presses_give_their_bits_and_measures(void **state)
{
    (void)state;
    gen_random random = {1};
    for (size_t at = 0; at < 20 * (size_t)PRESETS; at++) {
        const gen_fob *fob = gen_fob_at(at % PRESETS);
        const bool fsk = fob->deviation_hz > 0;
        gen_press press = {.repeats = 1 + (unsigned)gen_below(&random, 5), .random_phase = true};
        press.offset_hz = gen_uniform(&random, -80e3, 80e3);
        press.clock_error = gen_uniform(&random, -0.4, 0.6);
        const double symbol_us = unit_us(fob) * (1 + press.clock_error);
        press.jitter_us = symbol_us * gen_uniform(&random, 0, 0.02);
        const double snr_db = gen_uniform(&random, 3, 38);
        trial sent = trial_of(fob, press, snr_db, gen_next(&random));
        gen_scene_amplify(&sent.scene, pow(10, gen_uniform(&random, -3, 5)), INFINITY);
        const fobrx_record got = expect_heard(&sent);
        assert_int_equal(got.modulation, fsk ? FOBRX_MODULATION_FSK : FOBRX_MODULATION_OOK);
        assert_int_equal(got.coding, CODING_OF[fob->coding]);
        assert_near(got.symbol_us, symbol_us, 0.05 * symbol_us);
        assert_near(got.offset_hz, press.offset_hz, 1500);
        assert_near(fsk ? got.deviation_hz : 0, fob->deviation_hz, 1500);
        /* Past 40 dB the signal's own skirts count as noise. */
        assert_near(fmin(got.snr_db, 40), fmin(snr_db + power_db(RATE_HZ * symbol_us * 1e-6), 40),
                    4);
        assert_near(got.time_s, START_S, fob->preamble_pulses ? 0.025 : 0.001);
        assert_true(got.confidence > 0.9);
    }
}

static void every_rate_gives_the_same_press(void **state)
{
    (void)state;
    const double rates_hz[] = {48e3, 250e3, 1e6, 2.4e6, 20e6};
    for (size_t at = 0; at < COUNT_OF(rates_hz); at++) {
        const gen_press press = {.repeats = 1, .offset_hz = 0.31 * rates_hz[at]};
        trial sent = trial_at_rate(rates_hz[at], gen_fob_named("pwm"), press, 15, at);
        const fobrx_record got = expect_heard(&sent);
        assert_near(got.time_s, START_S, 1e-4);
        assert_near(got.offset_hz, press.offset_hz, 1000);
        assert_near(got.level_dbfs, NOISE_DBFS + 15, 1.5);
    }
}

static void symbols_run_from_40_us_to_3_ms(void **state)
{
    (void)state;
    const gen_fob *fob = gen_fob_named("pwm");
    trial fast = trial_at_rate(1e6, fob, (gen_press){.clock_error = 40.0 / 350 - 1}, 20, 1);
    assert_near(expect_heard(&fast).symbol_us, 40, 2);
    trial slow = trial_of(fob, (gen_press){.clock_error = 3000.0 / 350 - 1}, 10, 2);
    assert_near(expect_heard(&slow).symbol_us, 3000, 30);
}

static void frames_run_from_8_to_2048_bits(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("pwm");
    fob.bit_count = 8;
    trial sent = trial_of(&fob, (gen_press){.offset_hz = 20e3}, 15, 1);
    expect_heard(&sent);
    for (size_t preset = 0; preset < PRESETS; preset++) {
        fob = *gen_fob_at(preset);
        fob.bit_count = 2048;
        sent = trial_of(&fob, (gen_press){.repeats = 1, .offset_hz = 20e3}, 15, preset);
        expect_heard(&sent);
    }
}

static void nrz_of_long_runs_is_heard(void **state)
{
    (void)state;
    static const char BITS[] = "1010101010101010"
                               "1111110111111111110101111111101111110111111011111111110111111";
    static hearing heard;
    for (size_t fsk = 0; fsk < 2; fsk++) {
        gen_fob fob = *gen_fob_named("fsk-nrz");
        fob.deviation_hz *= (double)fsk;
        gen_scene scene = gen_scene_create(RATE_HZ, 0.5, NOISE_DBFS, fsk);
        gen_scene_add_fob(&scene, &fob, BITS,
                          (gen_press){.start_s = START_S,
                                      .repeats = fsk ? 1 : 4,
                                      .offset_hz = 30e3,
                                      .level_dbfs = NOISE_DBFS + 20,
                                      .spike_db = fsk ? 20 : 0,
                                      .spike_ms = 5});
        hear_scene(&scene, default_config(), &heard);
        gen_scene_free(&scene);
        assert_int_equal(heard.count, 1);
        assert_string_equal(heard.records[0].bits, BITS);
    }
}

static void presses_under_the_noise_are_heard(void **state)
{
    (void)state;
    for (size_t preset = 0; preset < PRESETS; preset++) {
        const gen_fob *fob = gen_fob_at(preset);
        int heard = 0;
        for (int seed = 0; seed < 10; seed += SWEEP_STEP) {
            const gen_press press = {.offset_hz = 7e3 * (seed - 5), .random_phase = true};
            trial sent = trial_of(fob, press, fob->coding == GEN_NRZ ? -3 : -8, (uint64_t)seed);
            heard += is_heard(&sent);
        }
        assert_rate_in_range(heard, 9, 10);
    }
}

static void confident_records_are_right_down_to_the_noise(void **state)
{
    (void)state;
    static hearing heard;
    int confident = 0;
    int wrong = 0;
    for (size_t at = 0; at < 80 * (size_t)PRESETS; at += SWEEP_STEP) {
        const gen_press press = {.repeats = 1 + at % 5 % 4, .offset_hz = 30e3};
        trial sent = trial_of(gen_fob_at(at % PRESETS), press, -13 + (double)(at % 240) / 24, at);
        fobrx_config config = default_config();
        config.min_confidence = 0.9;
        hear_scene(&sent.scene, config, &heard);
        gen_scene_free(&sent.scene);
        for (size_t record = 0; record < heard.count; record++, confident++) {
            wrong += strcmp(heard.records[record].bits, sent.bits) != 0;
        }
    }
    assert_rate_in_range(confident, 250, 480);
    assert_in_range(wrong, 0, 5);
}

static void noise_under_a_stepping_gain_gives_not_even_a_guess(void **state)
{
    (void)state;
    static hearing heard;
    gen_random random = {7};
    gen_scene scene = gen_scene_create(RATE_HZ, 40, NOISE_DBFS, 7);
    const size_t values_per_step = (size_t)(0.3 * 2 * RATE_HZ);
    float gain = 1;
    for (size_t at = 0; at < 2 * scene.count; at++) {
        gain = at % values_per_step == 0 ? (float)pow(10, gen_uniform(&random, -0.5, 0.5)) : gain;
        scene.iq[at] *= gain;
    }
    fobrx_config config = default_config();
    config.min_confidence = 0.01;
    hear_scene(&scene, config, &heard);
    gen_scene_free(&scene);
    assert_int_equal(heard.count, 0);
}

/* The shortest filter scores best there, since the null can fit nothing, and has the least sure
 * bits. */
static void faint_nrz_is_read_through_a_filter_that_suits_it(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("fsk-nrz");
    fob.short_us = 104;
    size_t heard = 0;
    for (uint64_t seed = 0; seed < 40; seed += SWEEP_STEP) {
        trial sent = trial_of(&fob, (gen_press){.repeats = 2, .offset_hz = -13e3}, -1, seed);
        heard += is_heard(&sent);
    }
    assert_rate_in_range(heard, 39, 40);
}

/* The stretch on which codes are first tried is about one frame long, and cuts two. */
static void long_faint_pwm_frames_without_a_pause_are_not_nrz(void **state)
{
    (void)state;
    static hearing heard;
    size_t right = 0;
    for (uint64_t seed = 0; seed < 30; seed += SWEEP_STEP) {
        gen_scene scene = gen_scene_create(RATE_HZ, 1.1, NOISE_DBFS, seed);
        char bits[GEN_MAX_FOB_BITS + 1];
        gen_bits(&scene.random, 69, bits);
        gen_runs runs = {0};
        gen_runs_add_pulses(&runs, 12, 416, 416);
        gen_runs_add(&runs, false, 832);
        gen_runs_add_pwm(&runs, bits, 416, 832);
        gen_scene_add_press(&scene, &runs,
                            (gen_press){.start_s = START_S,
                                        .repeats = 7,
                                        .level_dbfs = NOISE_DBFS - (double)(seed % 3),
                                        .offset_hz = -50e3});
        gen_runs_free(&runs);
        hear_scene(&scene, default_config(), &heard);
        gen_scene_free(&scene);
        right += heard.count > 0 && heard.records->measures.coding == FOBRX_CODING_PWM;
    }
    assert_rate_in_range(right, 29, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_presses_give_their_bits_and_measures),
        cmocka_unit_test(every_rate_gives_the_same_press),
        cmocka_unit_test(symbols_run_from_40_us_to_3_ms),
        cmocka_unit_test(frames_run_from_8_to_2048_bits),
        cmocka_unit_test(nrz_of_long_runs_is_heard),
        cmocka_unit_test(presses_under_the_noise_are_heard),
        cmocka_unit_test(confident_records_are_right_down_to_the_noise),
        cmocka_unit_test(noise_under_a_stepping_gain_gives_not_even_a_guess),
        cmocka_unit_test(faint_nrz_is_read_through_a_filter_that_suits_it),
        cmocka_unit_test(long_faint_pwm_frames_without_a_pause_are_not_nrz)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
