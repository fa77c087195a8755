/* A long press is heard where none of its frames could be, and is reported as what it was. */
#include "unit.h"

#include <math.h>
#include <string.h>

#include "demod/rhythm.h"
#include "presses.h"

enum {
    REPEATS = 16,
    PRESSES = 6,
    COUNTER_BITS = 4
};
/* The floor must be known before so faint a press can be told from it. */
static const double LEAD_S = 0.5;
static const double SCENE_S = 1.9;
static const double SURE = 0.9;

static gen_press faint_press(double snr_db, gen_random *random)
{
    return (gen_press){.start_s = LEAD_S,
                       .repeats = REPEATS,
                       .level_dbfs = NOISE_DBFS + snr_db,
                       .offset_hz = gen_uniform(random, -50e3, 50e3),
                       .wander_hz = 1e3,
                       .random_phase = true};
}

static const hearing *hear(gen_scene *scene)
{
    static hearing heard;
    hear_scene(scene, default_config(), &heard);
    gen_scene_free(scene);
    return &heard;
}

static void expect_most_heard(const char *name, double snr_db, double clock_drift)
{
    const gen_fob *fob = gen_fob_named(name);
    size_t right = 0;
    size_t surely_wrong = 0;
    for (uint64_t seed = 0; seed < PRESSES; seed += SWEEP_STEP) {
        gen_scene scene = gen_scene_create(RATE_HZ, SCENE_S, NOISE_DBFS, seed);
        char bits[GEN_MAX_FOB_BITS + 1];
        gen_fob_bits(fob, &scene.random, bits);
        gen_press press = faint_press(snr_db, &scene.random);
        press.clock_drift = clock_drift;
        const double end_s = gen_scene_add_fob(&scene, fob, bits, press);
        const hearing *heard = hear(&scene);
        for (const heard_record *got = heard->records; got < heard->records + heard->count; got++) {
            surely_wrong += got->measures.confidence >= SURE && strcmp(got->bits, bits) != 0;
        }
        if (heard->count == 1 && strcmp(heard->records->bits, bits) == 0) {
            const fobrx_record *record = &heard->records->measures;
            const double period_s = (end_s - LEAD_S) / REPEATS;
            const double missed = REPEATS - (double)record->repeats;
            assert_in_range(record->repeats, REPEATS * 2 / 3, REPEATS);
            assert_true(record->time_s > LEAD_S - 0.01);
            assert_true(record->time_s < LEAD_S + (missed + 0.5) * period_s);
            assert_true(fabs(record->offset_hz - press.offset_hz) < 2e3);
            assert_true(fabs(record->level_dbfs - press.level_dbfs) < 3);
            right++;
        }
    }
    assert_rate_in_range(right, PRESSES - 2, PRESSES);
    assert_in_range(surely_wrong, 0, 1); /* a confidence of 0.9 allows for one in ten */
}

static void two_presses_that_fall_in_step_are_not_folded_into_one(void **state)
{
    (void)state;
    enum {
        PERIOD_CELLS = 100,
        SILENT = 7,
        CELLS = (2 * REPEATS + SILENT) * PERIOD_CELLS
    };
    static float keying[CELLS];
    gen_random random = {1};
    for (size_t at = 0; at < CELLS; at++) {
        const size_t repeat = at / PERIOD_CELLS;
        const bool on = (repeat < REPEATS || repeat >= REPEATS + SILENT) && at % PERIOD_CELLS >= 20;
        keying[at] = (float)gen_uniform(&random, -1, 1) + (!on ? 0.0F : at % 10 < 5 ? 1.0F : -1.0F);
    }
    rhythm beat = {.period = PERIOD_CELLS, .end = 2 * REPEATS + SILENT, .cells = PERIOD_CELLS};
    scratch pool = {0};
    assert_true(rhythm_trim((series){keying, CELLS}, 2, 10, &beat, &pool));
    scratch_free(&pool);
    assert_int_equal(rhythm_repeats(&beat), REPEATS);
    assert_true(rhythm_cell(&beat, beat.first, 0) < PERIOD_CELLS);
}

static void sixteen_frames_are_heard_far_under_the_noise(void **state)
{
    (void)state;
    expect_most_heard("pwm", -16, 0);
    expect_most_heard("ppm", -15, 0);
    expect_most_heard("manchester", -15, 0);
    expect_most_heard("fsk-manchester", -14, 0);
}

static void the_clock_may_drift_during_the_press(void **state)
{
    (void)state;
    expect_most_heard("pwm", -15, 0.008);
}

static void frames_that_differ_are_not_counted_as_repeats_of_a_sure_code(void **state)
{
    (void)state;
    const gen_fob *fob = gen_fob_named("pwm");
    for (uint64_t seed = 0; seed < PRESSES; seed++) {
        gen_scene scene = gen_scene_create(RATE_HZ, SCENE_S, NOISE_DBFS, seed);
        gen_press press = faint_press(-14, &scene.random);
        press.repeats = 1;
        press.wander_hz = 0;
        char bits[GEN_MAX_FOB_BITS + 1];
        gen_fob_bits(fob, &scene.random, bits);
        for (unsigned count = 0; count < REPEATS; count++) {
            for (size_t bit = 0; bit < COUNTER_BITS; bit++) {
                bits[COUNTER_BITS + bit] = (char)('0' + (count >> bit & 1U));
            }
            press.start_s = gen_scene_add_fob(&scene, fob, bits, press) + fob->gap_us * 1e-6;
        }
        const hearing *heard = hear(&scene);
        for (const heard_record *got = heard->records; got < heard->records + heard->count; got++) {
            assert_true(got->measures.confidence < SURE || got->measures.repeats < REPEATS / 2);
        }
    }
}

/* The lower tone alone reads as OOK, with every bit inverted. */
static void the_other_tone_is_sought_however_little_it_stands_out(void **state)
{
    (void)state;
    const gen_fob *fob = gen_fob_named("fsk-manchester");
    size_t heard = 0;
    for (uint64_t seed = 0; seed < 24; seed += SWEEP_STEP) {
        gen_scene scene = gen_scene_create(RATE_HZ, 1.2, NOISE_DBFS, seed);
        char bits[GEN_MAX_FOB_BITS + 1];
        gen_fob_bits(fob, &scene.random, bits);
        gen_scene_add_fob(&scene, fob, bits,
                          (gen_press){.start_s = 0.1,
                                      .repeats = REPEATS,
                                      .level_dbfs = NOISE_DBFS - 14,
                                      .offset_hz = fob->deviation_hz});
        const hearing *got = hear(&scene);
        for (size_t at = 0; at < got->count; at++) {
            assert_int_equal(got->records[at].measures.modulation, FOBRX_MODULATION_FSK);
            heard += strcmp(got->records[at].bits, bits) == 0;
        }
    }
    assert_rate_in_range(heard, 12, 24);
}

/* A long PWM frame also folds by a third of its period, into nonsense. */
static void a_doubtful_fold_leaves_good_frames_alone(void **state)
{
    (void)state;
    size_t heard = 0;
    for (uint64_t seed = 0; seed < 60; seed += SWEEP_STEP) {
        const gen_press press = {.offset_hz = 30e3, .random_phase = true};
        trial sent = trial_of(gen_fob_named("pwm-preamble"), press, -8.5, seed);
        heard += is_heard(&sent);
    }
    assert_rate_in_range(heard, 59, 60);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_presses_that_fall_in_step_are_not_folded_into_one),
        cmocka_unit_test(sixteen_frames_are_heard_far_under_the_noise),
        cmocka_unit_test(the_clock_may_drift_during_the_press),
        cmocka_unit_test(frames_that_differ_are_not_counted_as_repeats_of_a_sure_code),
        cmocka_unit_test(the_other_tone_is_sought_however_little_it_stands_out),
        cmocka_unit_test(a_doubtful_fold_leaves_good_frames_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
