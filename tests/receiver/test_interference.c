/* Air that is not one fob in white noise. */
#include "unit.h"

#include <string.h>

#include "presses.h"
#include "receiver/search.h"
#include "receiver/tap.h"
#include "support/numeric.h"

enum {
    MOST_PRESSES = 4,
    SEEDS = 3,
    JUNK_STEPS = 70, /* for each sample of input */
    CLEAR_STEPS = 40 /* for each sample of the band */
};

/* What a receiver made of a scene, and the work that this took. */
typedef struct {
    hearing heard;
    size_t searched_samples;
    size_t steps;
    size_t rejected_bursts;
    char bits[MOST_PRESSES][GEN_MAX_FOB_BITS + 1];
    size_t presses;
} outcome;

static void count_work(const tap_burst *burst, void *user)
{
    outcome *seen = user;
    seen->searched_samples += burst->stages->band.count;
    seen->steps += burst->stages->steps;
    seen->rejected_bursts += burst->stages->band.count == 0;
}

static void add_press(gen_scene *scene, outcome *seen, const char *preset, gen_press press)
{
    const gen_fob *fob = gen_fob_named(preset);
    press.repeats = 4;
    gen_fob_bits(fob, &scene->random, seen->bits[seen->presses]);
    gen_scene_add_fob(scene, fob, seen->bits[seen->presses++], press);
}

/* Every press, and nothing else. Frees the scene. */
static void expect_presses(gen_scene *scene, outcome *seen)
{
    fobrx_config config = default_config();
    config.sample_rate_hz = scene->rate_hz;
    config.input = FOBRX_INPUT_CF32;
    fobrx_receiver *receiver = hearing_begin(&seen->heard, config);
    receiver_tap_bursts(receiver, count_work, seen);
    assert_int_equal(fobrx_receiver_push(receiver, scene->iq, scene->count), FOBRX_OK);
    hearing_end(&seen->heard, receiver);
    gen_scene_free(scene);
    assert_int_equal(seen->heard.count, seen->presses);
    for (size_t at = 0; at < seen->presses; at++) {
        assert_string_equal(seen->heard.records[at].bits, seen->bits[at]);
    }
}

static void a_hump_of_noise_hides_not_even_the_first_press(void **state)
{
    (void)state;
    static outcome seen;
    for (uint64_t seed = 0; seed < 2 * (uint64_t)SEEDS; seed++) {
        seen = (outcome){0};
        gen_scene scene = gen_scene_create(500e3, 0.5, NOISE_DBFS, seed);
        gen_scene_add_interference(&scene, (gen_interference){.kind = GEN_NOISE_HUMP,
                                                              .seconds = 0.5,
                                                              .level_dbfs = seed % 2 ? -30 : -40,
                                                              .width_hz = 40e3});
        add_press(&scene, &seen, "pwm",
                  (gen_press){.start_s = 0.1, .level_dbfs = -33, .offset_hz = -50e3});
        expect_presses(&scene, &seen);
    }
}

/* The floor takes it in, so that a fob on top of it is heard. */
static void what_starts_later_and_stays_is_learned(void **state)
{
    (void)state;
    static outcome seen;
    const gen_interference kinds[] = {{.kind = GEN_NOISE_HUMP, .width_hz = 30e3},
                                      {.kind = GEN_NOISE_BAND, .width_hz = 60e3},
                                      {.kind = GEN_VOICE, .width_hz = 5e3},
                                      {.kind = GEN_HUM, .width_hz = 6e3}};
    for (size_t at = 0; at < SEEDS * COUNT_OF(kinds); at++) {
        seen = (outcome){0};
        gen_scene scene = gen_scene_create(RATE_HZ, 3, NOISE_DBFS, at);
        gen_interference other = kinds[at / SEEDS];
        other.start_s = 0.2;
        other.seconds = 2.8;
        other.level_dbfs = -33;
        other.offset_hz = 40e3 + 1.3e3 * (double)at;
        gen_scene_add_interference(&scene, other);
        add_press(&scene, &seen, "pwm",
                  (gen_press){.start_s = 2, .level_dbfs = -15, .offset_hz = other.offset_hz + 3e3});
        expect_presses(&scene, &seen);
        assert_in_range(seen.rejected_bursts, 1, 4);
        /* The fob, and at most a few faint flanks: all of it would be 700,000. */
        assert_in_range(seen.searched_samples, 10e3, 200e3);
    }
}

/* The AGC must not take the noise for the level to which the fob settles. */
static void a_fob_is_heard_on_noise_that_is_not_yet_learned(void **state)
{
    (void)state;
    const gen_fob *fob = gen_fob_named("pwm");
    size_t heard = 0;
    for (uint64_t seed = 0; seed < 24; seed += SWEEP_STEP) {
        static trial sent;
        sent.scene = gen_scene_create(RATE_HZ, 1.2, NOISE_DBFS, seed);
        gen_scene_add_interference(
            &sent.scene, (gen_interference){GEN_NOISE_BAND, 0.1, 1.1, NOISE_DBFS - 2, 40e3, 40e3});
        gen_fob_bits(fob, &sent.scene.random, sent.bits);
        gen_scene_add_fob(
            &sent.scene, fob, sent.bits,
            (gen_press){
                .start_s = 0.5, .repeats = 4, .level_dbfs = NOISE_DBFS + 2, .offset_hz = 35e3});
        heard += is_heard(&sent);
    }
    assert_rate_in_range(heard, 21, 24);
}

static void a_fob_is_heard_soon_after_clutter_has_gone(void **state)
{
    (void)state;
    static outcome seen;
    gen_scene scene = gen_scene_create(RATE_HZ, 2.6, NOISE_DBFS, 1);
    gen_scene_add_interference(&scene, (gen_interference){GEN_VOICE, 0, 1.3, -20, 30e3, 5e3});
    add_press(&scene, &seen, "pwm",
              (gen_press){.start_s = 2.2, .level_dbfs = NOISE_DBFS - 6, .offset_hz = 30e3});
    expect_presses(&scene, &seen);
}

static void junk_is_not_searched(void **state)
{
    (void)state;
    static outcome seen;
    const gen_interference kinds[] = {{.kind = GEN_NOISE_BAND, .seconds = 0.02, .width_hz = 80e3},
                                      {.kind = GEN_NOISE_BAND, .seconds = 0.1, .width_hz = 12e3},
                                      {.kind = GEN_CHIRPS, .seconds = 0.2, .width_hz = 125e3},
                                      {.kind = GEN_VOICE, .seconds = 0.2, .width_hz = 5e3},
                                      {.kind = GEN_FOUR_TONES, .seconds = 0.03, .width_hz = 48e3},
                                      {.kind = GEN_FOUR_TONES, .seconds = 0.1, .width_hz = 12e3}};
    for (size_t at = 0; at < SEEDS * COUNT_OF(kinds); at++) {
        seen = (outcome){0};
        gen_scene scene = gen_scene_create(500e3, 0.45, NOISE_DBFS, at);
        gen_interference other = kinds[at / SEEDS];
        other.start_s = 0.1;
        other.level_dbfs = -25;
        other.offset_hz = 100e3;
        gen_scene_add_interference(&scene, other);
        expect_presses(&scene, &seen);
        assert_true(seen.rejected_bursts > 0);
        assert_int_equal(seen.searched_samples, 0);
    }
}

/* As a voice fades, it may look like two tones. */
static void junk_that_passes_for_a_moment_is_searched_once(void **state)
{
    (void)state;
    static outcome seen;
    gen_scene scene = gen_scene_create(RATE_HZ, 3.2, NOISE_DBFS, 1);
    gen_runs runs = {0};
    gen_runs_add_pulses(&runs, 100, 400, 400);
    for (size_t turn = 0; turn < 4; turn++) {
        const double start_s = 0.1 + 0.72 * (double)turn;
        gen_scene_add_interference(&scene,
                                   (gen_interference){GEN_VOICE, start_s, 0.64, -20, 30e3, 5e3});
        gen_scene_add_press(&scene, &runs,
                            (gen_press){.start_s = start_s + 0.64,
                                        .level_dbfs = -20,
                                        .offset_hz = 30e3,
                                        .deviation_hz = 1.5e3});
    }
    gen_runs_free(&runs);
    expect_presses(&scene, &seen);
    assert_in_range(seen.searched_samples, 10e3, 120e3);
}

/* A sweep of two tiles is in each half of its band by turns, as FSK is in its tones. */
static void equal_slow_chirps_are_not_two_tones(void **state)
{
    (void)state;
    static outcome seen;
    const size_t sweep_samples = 16777;
    size_t searched = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        seen = (outcome){0};
        gen_scene scene = gen_scene_create(1.024e6, 0.3, NOISE_DBFS, seed);
        float *iq = scene.iq + 2 * (100000 + 211 * seed);
        double turns = 0;
        for (size_t at = 0; at < 9 * sweep_samples; at++) {
            turns += (140e3 + 125e3 * (double)(at % sweep_samples) / (double)sweep_samples) /
                     scene.rate_hz;
            iq[2 * at] += (float)(0.05 * cos(2 * M_PI * turns));
            iq[2 * at + 1] += (float)(0.05 * sin(2 * M_PI * turns));
        }
        expect_presses(&scene, &seen);
        searched += seen.searched_samples > 0;
    }
    assert_in_range(searched, 0, 1);
}

static void a_fob_amid_chirps_is_searched(void **state)
{
    (void)state;
    static outcome seen;
    gen_scene scene = gen_scene_create(500e3, 0.8, NOISE_DBFS, 2);
    gen_scene_add_interference(&scene, (gen_interference){GEN_CHIRPS, 0.05, 0.7, -35, 0, 125e3});
    add_press(&scene, &seen, "pwm",
              (gen_press){.start_s = 0.4, .level_dbfs = -12, .offset_hz = 20e3});
    expect_presses(&scene, &seen);
}

static void a_fob_is_heard_beside_a_hum_of_its_own_level(void **state)
{
    (void)state;
    static outcome seen;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        seen = (outcome){0};
        gen_scene scene = gen_scene_create(RATE_HZ, 1.2, NOISE_DBFS, seed);
        gen_scene_add_interference(&scene, (gen_interference){GEN_HUM, 0.1, 1, -12, 45e3, 2e3});
        add_press(&scene, &seen, "pwm",
                  (gen_press){.start_s = 0.5, .level_dbfs = -12, .offset_hz = 30e3});
        expect_presses(&scene, &seen);
    }
}

/* The FSK tones lie either side of the OOK carrier, and splatter on it at each change. */
static void fsk_that_follows_ook_on_its_carrier_is_not_read_as_ook(void **state)
{
    (void)state;
    static outcome seen;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        seen = (outcome){0};
        gen_scene scene = gen_scene_create(RATE_HZ, 0.8, -40, seed);
        gen_press press = {.start_s = 0.1, .level_dbfs = -12, .offset_hz = 30e3};
        add_press(&scene, &seen, "pwm", press);
        press.start_s = 0.3;
        press.deviation_hz = 30e3;
        add_press(&scene, &seen, "fsk-manchester", press);
        expect_presses(&scene, &seen);
    }
}

/* Clipping keys the carrier against the fob, much as if it were the fob's second tone. */
static void a_carrier_that_a_clipped_press_blocks_is_no_tone(void **state)
{
    (void)state;
    static outcome seen;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        seen = (outcome){0};
        gen_scene scene = gen_scene_create(RATE_HZ, 0.6, -30, seed);
        gen_scene_add_interference(&scene, (gen_interference){GEN_HUM, 0, 0.6, -10, -105e3, 3e3});
        add_press(&scene, &seen, "pwm",
                  (gen_press){.start_s = 0.2, .level_dbfs = 20, .offset_hz = 28e3});
        gen_scene_amplify(&scene, 1, 1);
        expect_presses(&scene, &seen);
        assert_int_equal(seen.heard.records->measures.modulation, FOBRX_MODULATION_OOK);
        assert_int_equal(seen.heard.records->measures.repeats, 4);
    }
}

/* The held tone's third harmonic lies beside the other tone, and has more power in the mean. */
static void clipped_fsk_may_hold_one_tone_first(void **state)
{
    (void)state;
    static hearing heard;
    for (uint64_t seed = 0; seed < 2 * (uint64_t)SEEDS; seed++) {
        gen_scene scene = gen_scene_create(RATE_HZ, 0.3, -25, seed);
        char bits[81] = "10101010101010101010101010101010";
        gen_bits(&scene.random, 48, bits + strlen(bits));
        gen_runs runs = {0};
        gen_runs_add(&runs, false, 19e3);
        gen_runs_add_nrz(&runs, bits, 58);
        gen_runs_add(&runs, true, 58);
        gen_scene_add_press(&scene, &runs,
                            (gen_press){.start_s = 0.15,
                                        .level_dbfs = 15,
                                        .offset_hz = -36e3 - 300 * (double)seed,
                                        .deviation_hz = 60e3});
        gen_runs_free(&runs);
        gen_scene_amplify(&scene, 1, 1);
        hear_scene(&scene, default_config(), &heard);
        gen_scene_free(&scene);
        assert_int_equal(heard.count, 1);
        assert_near(heard.records->measures.deviation_hz, 60e3, 2e3);
        assert_non_null(strstr(heard.records->bits, bits + 16));
    }
}

static void fast_fsk_is_one_emitter_for_all_its_lobes(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("fsk-nrz");
    size_t heard = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        fob.short_us = 11 + (double)seed;
        const gen_press press = {.offset_hz = 20e3, .deviation_hz = 0.6e6 / fob.short_us};
        trial sent = trial_at_rate(2.048e6, &fob, press, 20, seed);
        heard += is_heard(&sent);
    }
    assert_in_range(heard, 9, 10);
}

static void a_carrier_may_hop_away_for_one_frame(void **state)
{
    (void)state;
    static hearing heard;
    const gen_fob *fob = gen_fob_named("pwm");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        gen_scene scene = gen_scene_create(RATE_HZ, 0.6, NOISE_DBFS, seed);
        char bits[GEN_MAX_FOB_BITS + 1];
        gen_fob_bits(fob, &scene.random, bits);
        gen_press press = {.start_s = 0.1, .level_dbfs = -20};
        for (int repeat = 0; repeat < 3; repeat++) {
            press.offset_hz = repeat == 1 ? -15e3 : 45e3;
            press.start_s = gen_scene_add_fob(&scene, fob, bits, press) + fob->gap_us * 1e-6;
        }
        hear_scene(&scene, default_config(), &heard);
        gen_scene_free(&scene);
        assert_int_equal(heard.stats.bursts, 1);
        assert_int_equal(heard.count, 1);
        assert_string_equal(heard.records->bits, bits);
        assert_int_equal(heard.records->measures.repeats, 3);
    }
}

static void a_simulation_needs_no_noise(void **state)
{
    (void)state;
    const double rates_hz[] = {250e3, 1e6, 2.048e6};
    const double levels_dbfs[] = {0, -120, -3, 90, -50};
    const double offsets_hz[] = {0, 31250, -47e3, 10e3};
    for (size_t at = 0; at < 5 * (size_t)PRESETS; at++) {
        const gen_fob *fob = gen_fob_at(at % PRESETS);
        trial sent = {.press = {.start_s = at % 7 ? 0.1 : 0.002,
                                .repeats = 3,
                                .level_dbfs = levels_dbfs[at % COUNT_OF(levels_dbfs)],
                                .offset_hz = offsets_hz[at % COUNT_OF(offsets_hz)],
                                .random_phase = at % 9 < 4},
                      .scene = gen_scene_create(rates_hz[at / PRESETS % COUNT_OF(rates_hz)], 0.7,
                                                GEN_NO_NOISE, at)};
        gen_fob_bits(fob, &sent.scene.random, sent.bits);
        gen_scene_add_fob(&sent.scene, fob, sent.bits, sent.press);
        expect_heard(&sent);
    }
}

static void brief_fast_frames_with_wide_tones_are_fsk(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("fsk-nrz");
    fob.gap_us = 5e3;
    size_t heard = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        fob.short_us = 10 + (double)seed / 8;
        const gen_press press = {.repeats = 3,
                                 .offset_hz = 3e3 * (double)seed - 30e3,
                                 .deviation_hz = 0.95e6 / fob.short_us};
        trial sent = trial_at_rate(2.048e6, &fob, press, 15, seed);
        heard += is_heard(&sent);
    }
    assert_in_range(heard, 19, 20);
}

/* Pulses of any widths pass triage, and every filter and code is then worth a try. */
static void the_search_of_keyed_junk_is_bounded(void **state)
{
    (void)state;
    static outcome seen;
    for (uint64_t seed = 0; seed <= 30; seed += 3) {
        const double snr_db = (double)seed - 9;
        seen = (outcome){0};
        gen_scene scene = gen_scene_create(RATE_HZ, 0.8, NOISE_DBFS, seed);
        gen_runs runs = {0};
        for (bool high = true; gen_runs_us(&runs) < 0.5e6; high = !high) {
            gen_runs_add(&runs, high, 60 * exp(gen_uniform(&scene.random, 0, 3)));
        }
        gen_scene_add_press(
            &scene, &runs,
            (gen_press){.start_s = 0.15, .level_dbfs = NOISE_DBFS + snr_db, .offset_hz = 20e3});
        gen_runs_free(&runs);
        const size_t samples = scene.count;
        expect_presses(&scene, &seen);
        assert_in_range(seen.steps, 1, JUNK_STEPS * samples);
    }
}

static void a_clear_press_takes_few_steps(void **state)
{
    (void)state;
    static outcome seen;
    for (size_t preset = 0; preset < PRESETS; preset++) {
        seen = (outcome){0};
        gen_scene scene = gen_scene_create(RATE_HZ, 0.8, NOISE_DBFS, preset);
        add_press(&scene, &seen, gen_fob_at(preset)->name,
                  (gen_press){.start_s = 0.1, .level_dbfs = -20, .offset_hz = 20e3});
        expect_presses(&scene, &seen);
        assert_in_range(seen.steps, 1, CLEAR_STEPS * seen.searched_samples);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hump_of_noise_hides_not_even_the_first_press),
        cmocka_unit_test(what_starts_later_and_stays_is_learned),
        cmocka_unit_test(a_fob_is_heard_on_noise_that_is_not_yet_learned),
        cmocka_unit_test(a_fob_is_heard_soon_after_clutter_has_gone),
        cmocka_unit_test(junk_is_not_searched),
        cmocka_unit_test(junk_that_passes_for_a_moment_is_searched_once),
        cmocka_unit_test(equal_slow_chirps_are_not_two_tones),
        cmocka_unit_test(a_fob_amid_chirps_is_searched),
        cmocka_unit_test(a_carrier_that_a_clipped_press_blocks_is_no_tone),
        cmocka_unit_test(clipped_fsk_may_hold_one_tone_first),
        cmocka_unit_test(fast_fsk_is_one_emitter_for_all_its_lobes),
        cmocka_unit_test(a_carrier_may_hop_away_for_one_frame),
        cmocka_unit_test(a_simulation_needs_no_noise),
        cmocka_unit_test(brief_fast_frames_with_wide_tones_are_fsk),
        cmocka_unit_test(the_search_of_keyed_junk_is_bounded),
        cmocka_unit_test(a_fob_is_heard_beside_a_hum_of_its_own_level),
        cmocka_unit_test(fsk_that_follows_ook_on_its_carrier_is_not_read_as_ook),
        cmocka_unit_test(a_clear_press_takes_few_steps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
