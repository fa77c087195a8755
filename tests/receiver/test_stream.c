/* The receiver as a stream: chunks, edges, gaps, bad samples and held buttons. */
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "presses.h"
#include "support/numeric.h"

static const double PWM_FRAME_S = 0.0448; /* with its gap */
static hearing heard;

static trial pwm_trial(unsigned repeats)
{
    return trial_of(gen_fob_named("pwm"), (gen_press){.repeats = repeats, .offset_hz = 30e3}, 15,
                    1);
}

static fobrx_receiver *begin(fobrx_config config)
{
    config.sample_rate_hz = RATE_HZ;
    return hearing_begin(&heard, config);
}

static size_t sample_at(double time_s)
{
    return (size_t)lround(time_s * RATE_HZ);
}

static void push(fobrx_receiver *receiver, const gen_scene *scene, size_t from, size_t to)
{
    assert_int_equal(fobrx_receiver_push(receiver, scene->iq + 2 * from, to - from), FOBRX_OK);
}

static void any_chunking_gives_the_same_records(void **state)
{
    (void)state;
    static hearing whole;
    trial sent = pwm_trial(30);
    char bits[GEN_MAX_FOB_BITS + 1];
    gen_fob_bits(gen_fob_named("fsk-manchester"), &sent.scene.random, bits);
    gen_scene_add_fob(
        &sent.scene, gen_fob_named("fsk-manchester"), bits,
        (gen_press){.start_s = 0.5, .repeats = 3, .level_dbfs = -35, .offset_hz = -70e3});
    hear_scene(&sent.scene, default_config(), &whole);
    assert_int_equal(whole.count, 2);
    const size_t largest[] = {1, 7, 2048, 100000};
    for (size_t at = 0; at < COUNT_OF(largest); at++) {
        fobrx_receiver *receiver = begin(default_config());
        for (size_t done = 0, next = 0; done < sent.scene.count; done = next) {
            next = done + gen_below(&sent.scene.random, largest[at] + 1);
            next = LESSER(next, sent.scene.count);
            push(receiver, &sent.scene, done, next);
        }
        hearing_end(&heard, receiver);
        assert_int_equal(heard.count, whole.count);
        for (size_t record = 0; record < whole.count; record++) {
            const fobrx_record *got = &heard.records[record].measures;
            const fobrx_record *wanted = &whole.records[record].measures;
            assert_string_equal(heard.records[record].bits, whole.records[record].bits);
            assert_int_equal(got->start_sample, wanted->start_sample);
            assert_int_equal(got->repeats, wanted->repeats);
            assert_near(got->offset_hz, wanted->offset_hz, 0);
            assert_near(got->snr_db, wanted->snr_db, 0);
            assert_near(got->confidence, wanted->confidence, 0);
        }
    }
    gen_scene_free(&sent.scene);
}

static void a_recording_may_be_one_frame_from_its_first_sample(void **state)
{
    (void)state;
    for (size_t preset = 0; gen_fob_at(preset); preset++) {
        trial sent =
            trial_of(gen_fob_at(preset), (gen_press){.repeats = 1, .offset_hz = 30e3}, 20, 1);
        fobrx_receiver *receiver = begin(default_config());
        push(receiver, &sent.scene, sample_at(START_S), sample_at(sent.end_s + 0.005));
        hearing_end(&heard, receiver);
        assert_int_equal(heard.count, 1);
        assert_string_equal(heard.records->bits, sent.bits);
        gen_scene_free(&sent.scene);
    }
}

static void frames_cut_by_the_recording_are_no_codes(void **state)
{
    (void)state;
    for (size_t at = 0; at < 30; at++) {
        trial sent = trial_of(gen_fob_at(at % PRESETS), (gen_press){.offset_hz = 30e3}, 20, at);
        const double frame_s = (sent.end_s - START_S) / 5;
        const double from_s = START_S + frame_s * gen_uniform(&sent.scene.random, 0.1, 0.7);
        const double to_s = sent.end_s - frame_s * gen_uniform(&sent.scene.random, 0.1, 0.7);
        fobrx_receiver *receiver = begin(default_config());
        push(receiver, &sent.scene, sample_at(from_s), sample_at(to_s));
        hearing_end(&heard, receiver);
        assert_int_equal(heard.count, 1);
        assert_string_equal(heard.records->bits, sent.bits);
        gen_scene_free(&sent.scene);
    }
}

static void a_gap_keeps_time_and_splices_no_frame(void **state)
{
    (void)state;
    trial sent = pwm_trial(3);
    /* Eight whole bits go, so that the two ends would fit together. */
    const size_t from = sample_at(START_S + PWM_FRAME_S + 8 * 1.4e-3);
    const size_t to = from + sample_at(8 * 1.4e-3);
    fobrx_receiver *receiver = begin(default_config());
    push(receiver, &sent.scene, 0, from);
    assert_int_equal(fobrx_receiver_gap(receiver, to - from), FOBRX_OK);
    push(receiver, &sent.scene, to, sent.scene.count);
    hearing_end(&heard, receiver);
    assert_int_equal(heard.count, 2);
    for (size_t at = 0; at < 2; at++) {
        assert_string_equal(heard.records[at].bits, sent.bits);
        assert_near(heard.records[at].measures.time_s, START_S + 2 * (double)at * PWM_FRAME_S,
                    1e-4);
    }
    assert_int_equal(heard.stats.samples, sent.scene.count);
    gen_scene_free(&sent.scene);
}

static void time_stays_exact_after_years(void **state)
{
    (void)state;
    const uint64_t skipped = (uint64_t)1 << 46U;
    trial sent = pwm_trial(2);
    fobrx_receiver *receiver = begin(default_config());
    assert_int_equal(fobrx_receiver_gap(receiver, skipped), FOBRX_OK);
    assert_int_equal(fobrx_receiver_gap(receiver, UINT64_MAX), FOBRX_ERROR_ARGUMENT);
    push(receiver, &sent.scene, 0, sent.scene.count);
    hearing_end(&heard, receiver);
    assert_int_equal(heard.count, 1);
    assert_string_equal(heard.records->bits, sent.bits);
    assert_near((double)(heard.records->measures.start_sample - skipped), START_S * RATE_HZ, 10);
    gen_scene_free(&sent.scene);
}

static void invalid_samples_are_counted_and_cost_no_frame(void **state)
{
    (void)state;
    const float invalid[] = {NAN, INFINITY, -INFINITY, 1e38F};
    trial sent = pwm_trial(4);
    for (size_t at = 0; at < 100; at++) {
        sent.scene.iq[2001 * at] = invalid[at % COUNT_OF(invalid)];
    }
    hear_scene(&sent.scene, default_config(), &heard);
    assert_int_equal(heard.stats.invalid_samples, 100);
    expect_heard(&sent);
}

static void a_press_is_reported_without_a_flush(void **state)
{
    (void)state;
    trial sent = pwm_trial(4);
    gen_scene quiet = gen_scene_create(RATE_HZ, 0.25, NOISE_DBFS, 2);
    fobrx_receiver *receiver = begin(default_config());
    push(receiver, &sent.scene, 0, sample_at(sent.end_s));
    push(receiver, &quiet, 0, quiet.count);
    assert_int_equal(heard.count, 1);
    hearing_end(&heard, receiver);
    assert_int_equal(heard.count, 1);
    gen_scene_free(&quiet);
    gen_scene_free(&sent.scene);
}

static void a_held_button_comes_in_parts_that_count_each_frame_once(void **state)
{
    (void)state;
    for (size_t preset = 0; gen_fob_at(preset); preset++) {
        trial sent =
            trial_of(gen_fob_at(preset), (gen_press){.repeats = 90, .offset_hz = 30e3}, 15, 1);
        fobrx_config config = default_config();
        config.report_interval_s = 1;
        hear_scene(&sent.scene, config, &heard);
        unsigned repeats = 0;
        for (size_t at = 0; at < heard.count; at++) {
            assert_string_equal(heard.records[at].bits, sent.bits);
            assert_int_equal(heard.records[at].measures.continued, at > 0);
            assert_true(heard.records[at].measures.duration_s < 1.5);
            repeats += heard.records[at].measures.repeats;
        }
        assert_int_equal(repeats, 90);
        gen_scene_free(&sent.scene);
    }
}

static void empty_air_gives_nothing(void **state)
{
    (void)state;
    gen_scene scene = gen_scene_create(RATE_HZ, 1, GEN_NO_NOISE, 1);
    hear_scene(&scene, default_config(), &heard);
    assert_int_equal(heard.stats.bursts, 0);
    gen_scene_free(&scene);
    scene = gen_scene_create(RATE_HZ, 10, NOISE_DBFS, 1);
    gen_scene_add_dc(&scene, 0.1, 0.05);
    gen_scene_add_carrier(&scene, 33e3, -20);
    gen_scene_add_clicks(&scene, 500, 0);
    hear_scene(&scene, default_config(), &heard);
    assert_int_equal(heard.count, 0);
    gen_scene_free(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chunking_gives_the_same_records),
        cmocka_unit_test(a_recording_may_be_one_frame_from_its_first_sample),
        cmocka_unit_test(frames_cut_by_the_recording_are_no_codes),
        cmocka_unit_test(a_gap_keeps_time_and_splices_no_frame),
        cmocka_unit_test(time_stays_exact_after_years),
        cmocka_unit_test(invalid_samples_are_counted_and_cost_no_frame),
        cmocka_unit_test(a_press_is_reported_without_a_flush),
        cmocka_unit_test(a_held_button_comes_in_parts_that_count_each_frame_once),
        cmocka_unit_test(empty_air_gives_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
