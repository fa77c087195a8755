/* Each member of fobrx_config. */
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "presses.h"
#include "support/numeric.h"

static hearing heard;

/* Returns the bits that were sent. */
static const char *hear_fob(const gen_fob *fob, fobrx_config config)
{
    static trial sent;
    sent = trial_of(fob, (gen_press){.repeats = 3, .offset_hz = 30e3}, 20, 1);
    hear_scene(&sent.scene, config, &heard);
    gen_scene_free(&sent.scene);
    return sent.bits;
}

static void assert_only(const char *bits)
{
    assert_int_equal(heard.count, 1);
    assert_string_equal(heard.records->bits, bits);
}

static void ignore_record(const fobrx_record *record, void *user)
{
    (void)record;
    (void)user;
}

static void settings_out_of_range_are_refused(void **state)
{
    (void)state;
    fobrx_config bad[9];
    for (size_t at = 0; at < COUNT_OF(bad); at++) {
        bad[at] = default_config();
        bad[at].sample_rate_hz = RATE_HZ;
    }
    bad[0].sample_rate_hz = NAN;
    bad[1].sample_rate_hz = FOBRX_MAX_RATE_HZ + 1;
    bad[2].struct_size = 0;
    bad[3].input = (fobrx_input)99;
    bad[4].coding = (fobrx_coding)-1;
    bad[5].symbol_us = -350;
    bad[6].min_confidence = NAN;
    bad[7].center_freq_hz = INFINITY;
    bad[8].report_interval_s = -1;
    for (size_t at = 0; at < COUNT_OF(bad); at++) {
        fobrx_receiver *receiver = NULL;
        assert_int_equal(fobrx_receiver_create(&bad[at], ignore_record, NULL, &receiver),
                         at < 2 ? FOBRX_ERROR_RATE : FOBRX_ERROR_ARGUMENT);
        assert_null(receiver);
    }
}

static void every_sample_format_gives_the_same_record(void **state)
{
    (void)state;
    fobrx_config config = default_config();
    config.center_freq_hz = 433.92e6;
    for (config.input = FOBRX_INPUT_CF32; config.input <= FOBRX_INPUT_CS16; config.input++) {
        assert_only(hear_fob(gen_fob_named("ppm"), config));
        assert_near(heard.records->measures.freq_hz, 433.95e6, 500);
        assert_near(heard.records->measures.level_dbfs, NOISE_DBFS + 20, 0.7);
    }
}

static void an_envelope_enters_at_the_agc(void **state)
{
    (void)state;
    for (size_t at = 0; at < 12; at++) {
        const gen_press press = {
            .repeats = 1 + at % 3, .spike_db = 10 * (double)(at % 3), .spike_ms = 5};
        trial sent = trial_at_rate(48e3, gen_fob_at(at % 4), press, 22, at);
        for (size_t sample = 0; sample < sent.scene.count; sample++) {
            sent.scene.iq[sample] =
                hypotf(sent.scene.iq[2 * sample], sent.scene.iq[2 * sample + 1]);
        }
        fobrx_config config = default_config();
        config.input = FOBRX_INPUT_ENVELOPE;
        config.sample_rate_hz = 48e3;
        hear_elements(sent.scene.iq, sent.scene.count, config, &heard);
        assert_only(sent.bits);
        assert_true(isnan(heard.records->measures.offset_hz));
        gen_scene_free(&sent.scene);
    }
}

static void pulses_decode_amid_noise_pulses(void **state)
{
    (void)state;
    gen_random random = {1};
    for (size_t preset = 0; preset < 4; preset++) {
        const gen_fob *fob = gen_fob_at(preset);
        char bits[GEN_MAX_FOB_BITS + 1];
        gen_fob_bits(fob, &random, bits);
        gen_runs runs = {0};
        for (int run = 0; run < 4000; run++) {
            gen_runs_add(&runs, run % 2, 60 * exp(gen_uniform(&random, 0, 4)));
            for (int repeat = 0; run == 2000 && repeat < 3; repeat++) {
                gen_runs_add(&runs, false, fob->gap_us);
                gen_runs_add_frame(&runs, fob, bits);
                gen_runs_add(&runs, false, repeat == 2 ? fob->gap_us : 0);
            }
        }
        hear_runs(&runs, default_config(), &heard);
        assert_only(bits);
        assert_int_equal(heard.records->measures.repeats, 3);
        gen_runs_free(&runs);
    }
}

static void each_frame_gives_a_record_for_every_repeat(void **state)
{
    (void)state;
    fobrx_config config = default_config();
    config.each_frame = true;
    const char *bits = hear_fob(gen_fob_named("pwm"), config);
    assert_int_equal(heard.count, 3);
    for (size_t at = 0; at < heard.count; at++) {
        assert_string_equal(heard.records[at].bits, bits);
        assert_int_equal(heard.records[at].measures.repeats, 1);
        assert_near(heard.records[at].measures.time_s, START_S + 0.0448 * (double)at, 1e-4);
    }
}

static void invert_flips_every_bit(void **state)
{
    (void)state;
    fobrx_config config = default_config();
    config.invert = true;
    const char *bits = hear_fob(gen_fob_named("ppm"), config);
    for (char *bit = heard.records->bits; *bit; bit++) {
        *bit ^= 1;
    }
    assert_only(bits);
}

static void a_coding_and_a_symbol_overrule_the_inferred_ones(void **state)
{
    (void)state;
    gen_fob fob = *gen_fob_named("manchester");
    fobrx_config config = default_config();
    fob.coding = GEN_DIFF_MANCHESTER;
    config.coding = FOBRX_CODING_DIFF_MANCHESTER;
    assert_only(hear_fob(&fob, config));
    assert_int_equal(heard.records->measures.coding, FOBRX_CODING_DIFF_MANCHESTER);

    config.coding = FOBRX_CODING_NRZ;
    config.symbol_us = 350;
    const char *bits = hear_fob(gen_fob_named("pwm"), config);
    char chips[4 * 24 + 2] = "";
    for (size_t at = 0; at < 24; at++) {
        memcpy(chips + 4 * at, bits[at] == '1' ? "11101" : "10001", sizeof "10001");
    }
    assert_only(chips);
}

static void a_modulation_overrules_the_inferred_one(void **state)
{
    (void)state;
    fobrx_config config = default_config();
    config.modulation = FOBRX_MODULATION_FSK;
    assert_only(hear_fob(gen_fob_named("fsk-manchester"), config));
    config.modulation = FOBRX_MODULATION_OOK;
    hear_fob(gen_fob_named("fsk-manchester"), config);
    assert_int_not_equal(heard.count, 0);
    assert_int_equal(heard.records->measures.modulation, FOBRX_MODULATION_OOK);
}

static void short_frames_are_withheld(void **state)
{
    (void)state;
    fobrx_config config = default_config();
    config.min_bits = 24;
    assert_only(hear_fob(gen_fob_named("pwm"), config));
    config.min_bits = 25;
    hear_fob(gen_fob_named("pwm"), config);
    assert_int_equal(heard.count, 0);
    assert_int_equal(heard.stats.withheld, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_out_of_range_are_refused),
        cmocka_unit_test(every_sample_format_gives_the_same_record),
        cmocka_unit_test(an_envelope_enters_at_the_agc),
        cmocka_unit_test(pulses_decode_amid_noise_pulses),
        cmocka_unit_test(each_frame_gives_a_record_for_every_repeat),
        cmocka_unit_test(invert_flips_every_bit),
        cmocka_unit_test(a_coding_and_a_symbol_overrule_the_inferred_ones),
        cmocka_unit_test(a_modulation_overrules_the_inferred_one),
        cmocka_unit_test(short_frames_are_withheld)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
