/* What a receiver leaves out when its program says that it is behind. */
#include "unit.h"

#include "presses.h"
#include "receiver/tap.h"

static const double CURRENT = 0.3;
static const double BEHIND = 0.5;
static const double FAR_BEHIND = 0.9;

typedef struct {
    hearing heard;
    tap_load load;
    size_t examined_windows;
} outcome;

static void count_window(const tap_burst *burst, void *user)
{
    (void)burst;
    ((outcome *)user)->examined_windows++;
}

/* The receiver is current until `from_s`. */
static const outcome *hear_late(const gen_scene *scene, double from_s, double lag_share)
{
    static outcome seen;
    seen = (outcome){0};
    fobrx_config config = default_config();
    config.sample_rate_hz = scene->rate_hz;
    config.input = FOBRX_INPUT_CF32;
    fobrx_receiver *receiver = hearing_begin(&seen.heard, config);
    receiver_tap_bursts(receiver, count_window, &seen);
    receiver_tap_load(receiver, &seen.load);
    const size_t early = (size_t)(from_s * scene->rate_hz);
    assert_int_equal(fobrx_receiver_push(receiver, scene->iq, early), FOBRX_OK);
    seen.load.lag_share = lag_share;
    assert_int_equal(fobrx_receiver_push(receiver, scene->iq + 2 * early, scene->count - early),
                     FOBRX_OK);
    hearing_end(&seen.heard, receiver);
    return &seen;
}

static void add_press(gen_scene *scene, double start_s, unsigned repeats, double over_noise_db)
{
    const gen_fob *fob = gen_fob_named("pwm");
    char bits[GEN_MAX_FOB_BITS + 1];
    gen_fob_bits(fob, &scene->random, bits);
    gen_scene_add_fob(scene, fob, bits,
                      (gen_press){.start_s = start_s,
                                  .repeats = repeats,
                                  .level_dbfs = NOISE_DBFS + over_noise_db,
                                  .offset_hz = 30e3});
}

static void the_faintest_go_first(void **state)
{
    (void)state;
    gen_scene scene = gen_scene_create(RATE_HZ, 2, NOISE_DBFS, 1);
    add_press(&scene, 0.2, 4, 20);
    add_press(&scene, 0.8, 4, 2);
    add_press(&scene, 1.4, 4, -8);
    const double lag_shares[] = {CURRENT, BEHIND, FAR_BEHIND};
    for (size_t shed = 0; shed < 3; shed++) {
        const outcome *seen = hear_late(&scene, 0, lag_shares[shed]);
        assert_int_equal(seen->heard.count, 3 - shed);
        assert_near(seen->heard.records[2 - shed].measures.time_s, 1.4 - 0.6 * (double)shed, 0.01);
        assert_in_range(seen->load.shed_bursts, shed, 5 * shed);
    }
    gen_scene_free(&scene);
}

static void a_held_button_is_heard_out(void **state)
{
    (void)state;
    gen_scene scene = gen_scene_create(RATE_HZ, 3, NOISE_DBFS, 2);
    add_press(&scene, 0.2, 50, 2);
    assert_int_equal(hear_late(&scene, 0, FAR_BEHIND)->heard.count, 0);
    const outcome *seen = hear_late(&scene, 1.2, FAR_BEHIND);
    assert_int_equal(seen->heard.count, 1);
    assert_int_equal(seen->heard.records->measures.repeats, 50);
    gen_scene_free(&scene);
}

static void what_has_given_nothing_is_not_examined_again(void **state)
{
    (void)state;
    gen_scene scene = gen_scene_create(RATE_HZ, 3, NOISE_DBFS, 3);
    gen_runs runs = {0};
    while (gen_runs_us(&runs) < 2.3e6) {
        gen_runs_add_pulses(&runs, 1, gen_uniform(&scene.random, 300, 4000),
                            gen_uniform(&scene.random, 300, 4000));
    }
    gen_scene_add_press(
        &scene, &runs,
        (gen_press){.start_s = 0.2, .level_dbfs = NOISE_DBFS + 15, .offset_hz = 30e3});
    gen_runs_free(&runs);
    assert_int_equal(hear_late(&scene, 0, CURRENT)->examined_windows, 3);
    const outcome *seen = hear_late(&scene, 0, BEHIND);
    assert_int_equal(seen->examined_windows, 1);
    assert_true(seen->load.shed_bursts >= 2);
    gen_scene_free(&scene);
}

static void an_endless_frame_is_given_up(void **state)
{
    (void)state;
    enum {
        BITS = 2000
    };
    gen_scene scene = gen_scene_create(RATE_HZ, 4, NOISE_DBFS, 4);
    char bits[BITS + 1];
    gen_bits(&scene.random, BITS, bits);
    gen_runs runs = {0};
    gen_runs_add_manchester(&runs, bits, 850);
    gen_scene_add_press(
        &scene, &runs,
        (gen_press){.start_s = 0.2, .level_dbfs = NOISE_DBFS + 15, .offset_hz = 30e3});
    gen_runs_free(&runs);
    assert_int_equal(hear_late(&scene, 0, CURRENT)->heard.count, 1);
    const outcome *seen = hear_late(&scene, 0, BEHIND);
    assert_int_equal(seen->heard.count, 0);
    assert_true(seen->load.shed_bursts >= 2);
    gen_scene_free(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_faintest_go_first), cmocka_unit_test(a_held_button_is_heard_out),
        cmocka_unit_test(what_has_given_nothing_is_not_examined_again),
        cmocka_unit_test(an_endless_frame_is_given_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
