/* The generator's damage, checked against arithmetic. */
#include "unit.h"

#include <complex.h>
#include <string.h>

#include "damage.h"

static double complex sample(const gen_scene *scene, size_t n)
{
    return scene->iq[2 * n] + I * scene->iq[2 * n + 1];
}

/* The amplitude at one frequency: a single bin of the DFT. */
static double amplitude_at(const gen_scene *scene, double offset_hz)
{
    double complex sum = 0;
    for (size_t n = 0; n < scene->count; n++) {
        sum += sample(scene, n) * cexp(-2 * M_PI * I * offset_hz * (double)n / scene->rate_hz);
    }
    return cabs(sum) / (double)scene->count;
}

static void slips_move_the_later_samples(void **state)
{
    (void)state;
    float iq[] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5};
    gen_scene scene = {.iq = iq, .count = 6, .rate_hz = 1};
    gen_scene_lose_samples(&scene, 1, 2);
    assert_memory_equal(iq, ((float[]){0, 0, 3, 3, 4, 4, 5, 5}), 8 * sizeof(float));
    gen_scene_repeat_samples(&scene, 1, 2);
    assert_memory_equal(iq, ((float[]){0, 0, 3, 3, 4, 4, 3, 3, 4, 4, 5, 5}), sizeof iq);
}

/* Rayleigh's power is exponential, so it is 10 dB under its mean for 1 - exp(-0.1) of the time. By
 * Rice's formula it falls through that level sqrt(0.2 pi) exp(-0.1) times in a Doppler period. */
static void fading_has_rayleigh_statistics(void **state)
{
    (void)state;
    const double doppler_hz = 20;
    const unsigned seconds = 100;
    double power = 0;
    double faded_share = 0;
    double fades = 0;
    for (unsigned seed = 0; seed < seconds; seed++) {
        gen_scene scene = gen_scene_create(2000, 1, GEN_NO_NOISE, seed);
        gen_scene_add_dc(&scene, 1, 0);
        gen_scene_fade(&scene, doppler_hz);
        bool was_faded = true;
        for (size_t n = 0; n < scene.count; n++) {
            const double now = pow(cabs(sample(&scene, n)), 2);
            power += now / (double)scene.count;
            faded_share += (now < 0.1) / (double)scene.count;
            fades += now < 0.1 && !was_faded;
            was_faded = now < 0.1;
        }
        gen_scene_free(&scene);
    }
    assert_near(power / seconds, 1, 0.1);
    assert_near(faded_share / seconds, 1 - exp(-0.1), 0.015);
    assert_near(fades / seconds / doppler_hz, sqrt(0.2 * M_PI) * exp(-0.1), 0.08);
}

static void imbalance_mirrors_a_carrier(void **state)
{
    (void)state;
    gen_scene scene = gen_scene_create(1000, 1, GEN_NO_NOISE, 1);
    gen_scene_add_carrier(&scene, 100, 0);
    gen_scene_unbalance(&scene, 1.1, 0.05);
    assert_near(amplitude_at(&scene, -100), cabs(1 - 1.1 * cexp(0.05 * I)) / 2, 1e-4);
    gen_scene_free(&scene);
}

static gen_scene damaged(gen_damage damage, double *end_s)
{
    gen_runs frame = {0};
    gen_runs_add(&frame, true, 50e3);
    gen_scene scene = gen_scene_create(100e3, 0.3 + GEN_DAMAGE_TAIL_S, GEN_NO_NOISE, 1);
    const gen_press press = {.start_s = 0.1, .repeats = 4, .level_dbfs = -20, .offset_hz = 12345};
    *end_s = gen_scene_add_damaged_press(&scene, &frame, press, damage).end_s;
    gen_runs_free(&frame);
    return scene;
}

static void every_kind_changes_the_press_and_keeps_within_its_tail(void **state)
{
    (void)state;
    double end_s;
    gen_scene whole = damaged(GEN_UNDAMAGED, &end_s);
    assert_near(end_s, 0.3, 1e-9);
    assert_near(amplitude_at(&whole, 12345), 0.1 * 0.2 / (0.3 + GEN_DAMAGE_TAIL_S), 1e-4);
    const size_t bytes = whole.count * gen_sample_size(GEN_CF32);
    for (int kind = GEN_UNDAMAGED + 1; kind < GEN_DAMAGE_KINDS; kind++) {
        gen_scene scene = damaged((gen_damage)kind, &end_s);
        gen_scene again = damaged((gen_damage)kind, &end_s);
        assert_non_null(gen_damage_names[kind]);
        assert_memory_not_equal(scene.iq, whole.iq, bytes);
        assert_memory_equal(scene.iq, again.iq, bytes);
        for (size_t n = scene.count - 5000; n < scene.count; n++) {
            assert_near(cabs(sample(&scene, n)), 0, 0);
        }
        gen_scene_free(&scene);
        gen_scene_free(&again);
    }
    gen_scene_free(&whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_move_the_later_samples),
        cmocka_unit_test(fading_has_rayleigh_statistics),
        cmocka_unit_test(imbalance_mirrors_a_carrier),
        cmocka_unit_test(every_kind_changes_the_press_and_keeps_within_its_tail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
