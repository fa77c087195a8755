/* The fine spectrogram of a short recording. */
#include "unit.h"

#include "generator/generator.h"
#include "inspect/close_up.h"
#include "support/numeric.h"

static const fobrx_config CONFIG = {.sample_rate_hz = 250e3};
static const time_range EVERYTHING = {0, INFINITY};
static spectrogram grid;

static void each_fsk_symbol_shows_at_its_time_tone_and_level(void **state)
{
    (void)state;
    gen_scene scene = gen_scene_create(CONFIG.sample_rate_hz, 0.2, -60, 1);
    gen_runs runs = {0};
    gen_runs_add_pulses(&runs, 20, 1500, 1500);
    gen_scene_add_press(
        &scene, &runs,
        (gen_press){.start_s = 0.05, .level_dbfs = -20, .offset_hz = 30e3, .deviation_hz = 10e3});
    close_up kept = {0};
    for (size_t at = 0; at < scene.count; at += 1000) {
        close_up_add(&kept, scene.iq + 2 * at, 1000,
                     &(segment){&CONFIG, (double)at / CONFIG.sample_rate_hz},
                     (time_range){0.03, 1});
    }
    close_up_finish(&kept, &grid);
    for (size_t symbol = 0; symbol < 40; symbol++) {
        const double time_s = 0.05 + ((double)symbol + 0.5) * 1500e-6;
        const float *cells = grid.power[(size_t)((time_s - grid.start_s) / grid.column_s)];
        const float *low = cells + (size_t)((20e3 - grid.low_hz) / grid.row_hz);
        const float *high = cells + (size_t)((40e3 - grid.low_hz) / grid.row_hz);
        assert_near(power_db(symbol % 2 ? *low : *high), -20, 1.5);
        assert_true(power_db(symbol % 2 ? *high : *low) < -50);
    }
    gen_runs_free(&runs);
    gen_scene_free(&scene);
}

static void a_long_or_broken_recording_keeps_its_tiles(void **state)
{
    (void)state;
    gen_scene scene = gen_scene_create(CONFIG.sample_rate_hz, 1, -60, 1);
    for (size_t broken = 0; broken < 2; broken++) {
        close_up kept = {0};
        grid.columns = 7;
        for (size_t second = 0; second < (broken ? 2 : 5); second++) {
            close_up_add(&kept, scene.iq, scene.count,
                         &(segment){&CONFIG, (double)(second * (1 + broken))}, EVERYTHING);
        }
        close_up_finish(&kept, &grid);
        assert_int_equal(grid.columns, 7);
    }
    gen_scene_free(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fsk_symbol_shows_at_its_time_tone_and_level),
        cmocka_unit_test(a_long_or_broken_recording_keeps_its_tiles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
