/* Repeats that only a sync or a short pause parts. Their record must not depend on where a window
 * ends. */
#include "unit.h"

#include <string.h>

#include "presses.h"

static hearing heard;

/* Frees the runs. */
static const heard_record *hear_one_record(gen_runs *runs, uint64_t seed)
{
    gen_scene scene =
        gen_scene_create(RATE_HZ, START_S + 1e-6 * gen_runs_us(runs) + 0.05, NOISE_DBFS, seed);
    gen_scene_add_press(
        &scene, runs,
        (gen_press){.start_s = START_S, .level_dbfs = NOISE_DBFS + 15, .offset_hz = 30e3});
    gen_runs_free(runs);
    hear_scene(&scene, default_config(), &heard);
    gen_scene_free(&scene);
    assert_int_equal(heard.count, 1);
    return heard.records;
}

static void a_sync_is_no_third_symbol_however_short_the_frame(void **state)
{
    (void)state;
    static const char *const codes[] = {"01101001", "1011111000", "011100100110",
                                        "01000100101101111011"};
    for (uint64_t seed = 0; seed < 16; seed++) {
        const double unit_us = 380 + 23 * (double)seed;
        gen_runs runs = {0};
        for (int repeat = 0; repeat < 10; repeat++) {
            gen_runs_add_pulses(&runs, 1, 6 * unit_us, 4 * unit_us);
            gen_runs_add_pwm(&runs, codes[seed % 4], unit_us, 3 * unit_us);
        }
        assert_string_equal(hear_one_record(&runs, seed)->bits, codes[seed % 4]);
    }
}

/* A window that holds only the last frame reads it as NRZ, with its sync. */
static void the_last_manchester_frame_is_no_record_of_its_own(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        const double half_us = 296 + 2 * (double)seed;
        gen_runs runs = {0};
        for (int repeat = 0; repeat < 12; repeat++) {
            gen_runs_add(&runs, true, 6 * half_us);
            gen_runs_add_manchester(&runs, "00101110010100011111010010101010", half_us);
        }
        assert_int_equal(hear_one_record(&runs, seed)->measures.coding, FOBRX_CODING_MANCHESTER);
    }
}

/* Its one odd gap would do for the pause, and only the press's start shows that it is none. */
static void later_windows_keep_the_pause_of_the_first(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 14; seed++) {
        char bits[37] = "";
        memset(bits, '1', 36);
        bits[seed % 2 ? 33 : 2] = '0';
        const double unit_us = 526 + 2 * (double)seed;
        gen_runs runs = {0};
        for (int repeat = 0; repeat < 14; repeat++) {
            gen_runs_add_ppm(&runs, bits, unit_us, 2 * unit_us, 4 * unit_us);
            gen_runs_add(&runs, false, 8 * unit_us);
        }
        assert_string_equal(hear_one_record(&runs, seed)->bits, bits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_windows_keep_the_pause_of_the_first),
        cmocka_unit_test(a_sync_is_no_third_symbol_however_short_the_frame),
        cmocka_unit_test(the_last_manchester_frame_is_no_record_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
