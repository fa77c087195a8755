/* The generator is the yardstick of the other tests, so it is checked against arithmetic. */
#include "generator.h"

#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static double complex sample(const gen_scene *scene, size_t n)
{
    return scene->iq[2 * n] + I * scene->iq[2 * n + 1];
}

static double mean_dbfs(const gen_scene *scene, size_t first, size_t end)
{
    double energy = 0;
    for (size_t n = first; n < end; n++) {
        energy += pow(cabs(sample(scene, n)), 2);
    }
    return 10 * log10(energy / (double)(end - first));
}

static double frequency_hz(const gen_scene *scene, size_t n)
{
    return carg(sample(scene, n + 1) * conj(sample(scene, n))) * scene->rate_hz / (2 * M_PI);
}

/* One sample is one microsecond. */
static gen_scene rendered(const char *text, double noise_dbfs, gen_press press)
{
    gen_runs runs = {0};
    assert_true(gen_runs_add_text(&runs, text));
    gen_scene scene = gen_scene_create(1e6, 0.1, noise_dbfs, 1);
    gen_scene_add_press(&scene, &runs, press);
    gen_runs_free(&runs);
    return scene;
}

static void expect_runs(gen_runs *runs, const char *text)
{
    gen_runs expected = {0};
    assert_true(gen_runs_add_text(&expected, text));
    assert_int_equal(runs->count, expected.count);
    for (size_t i = 0; i < expected.count; i++) {
        assert_int_equal(runs->items[i].high, expected.items[i].high);
        assert_float_equal(runs->items[i].us, expected.items[i].us, 0);
    }
    gen_runs_free(&expected);
    gen_runs_free(runs);
}

static void the_sequence_is_splitmix64(void **state)
{
    (void)state;
    gen_random random = {0};
    assert_true(gen_next(&random) == UINT64_C(0xe220a8397b1dcdaf));
}

static void codings_have_the_documented_polarity(void **state)
{
    (void)state;
    gen_runs runs = {0};
    gen_runs_add_pwm(&runs, "10", 1, 3);
    expect_runs(&runs, "3 -1 1 -3");
    gen_runs_add_ppm(&runs, "10", 1, 2, 4);
    expect_runs(&runs, "1 -4 1 -2 1");
    gen_runs_add_manchester(&runs, "100", 1);
    expect_runs(&runs, "1 -2 1 -1 1");
    gen_runs_add_diff_manchester(&runs, "010", 1);
    expect_runs(&runs, "1 -2 1 -1 1");
    gen_runs_add_nrz(&runs, "1101", 1);
    expect_runs(&runs, "2 -1 1");
}

static void clock_error_and_bias_move_the_edges(void **state)
{
    (void)state;
    gen_press press = {.repeats = 2, .gap_us = 1000, .clock_error = 0.1, .bias_us = 50};
    gen_scene scene = rendered("1000", GEN_NO_NOISE, press);
    assert_float_equal(cabs(sample(&scene, 1148)), 1, 1e-6);
    assert_float_equal(cabs(sample(&scene, 1152)), 0, 0);
    assert_float_equal(cabs(sample(&scene, 2198)), 0, 0);
    assert_float_equal(cabs(sample(&scene, 2202)), 1, 1e-6);
    gen_scene_free(&scene);
}

static void gfsk_passes_smoothly_between_its_tones(void **state)
{
    (void)state;
    gen_press press = {.offset_hz = 50e3, .deviation_hz = 20e3, .gaussian_bt = 0.5};
    gen_scene scene = rendered("100 -400 400", GEN_NO_NOISE, press);
    assert_float_equal(frequency_hz(&scene, 300), 30e3, 10);
    assert_float_equal(frequency_hz(&scene, 500), 50e3, 10);
    assert_float_equal(frequency_hz(&scene, 700), 70e3, 10);
    gen_scene_free(&scene);
}

static void a_tuner_spike_moves_the_noise_too(void **state)
{
    (void)state;
    gen_press press = {.start_s = 0.02,
                       .level_dbfs = -30,
                       .spike = GEN_SPIKE_TUNER,
                       .spike_db = 30,
                       .spike_ms = 2};
    gen_scene scene = rendered("30000 -20000 20000", -40, press);
    assert_float_equal(mean_dbfs(&scene, 0, 20000), -40, 0.2);
    assert_float_equal(mean_dbfs(&scene, 20001, 20010), 0, 0.2);
    assert_float_equal(mean_dbfs(&scene, 51000, 69000), -70, 0.2);
    assert_float_equal(mean_dbfs(&scene, 71000, 89000), -30, 0.2);
    gen_scene_free(&scene);
}

static void integer_formats_clip(void **state)
{
    (void)state;
    gen_scene scene = gen_scene_create(1, 1, GEN_NO_NOISE, 1);
    gen_scene_add_dc(&scene, 2, -0.5);
    uint8_t *cu8 = gen_scene_encode(&scene, GEN_CU8);
    int16_t *cs16 = gen_scene_encode(&scene, GEN_CS16);
    assert_memory_equal(cu8, ((uint8_t[]){255, 64}), 2);
    assert_memory_equal(cs16, ((int16_t[]){32767, -16384}), 4);
    free(cu8);
    free(cs16);
    gen_scene_free(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sequence_is_splitmix64),
        cmocka_unit_test(codings_have_the_documented_polarity),
        cmocka_unit_test(clock_error_and_bias_move_the_edges),
        cmocka_unit_test(gfsk_passes_smoothly_between_its_tones),
        cmocka_unit_test(a_tuner_spike_moves_the_noise_too),
        cmocka_unit_test(integer_formats_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
