/* Presses as a hand, a car or a dongle delivers them. Each is first decoded undamaged, so that a
 * failure can only come from the damage. Real messages that look like damage must survive too. */
#include "unit.h"

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generator/damage.h"
#include "presses.h"
#include "verdict.h"

static hearing heard;

/* The low `count` bits of `value`, high bit first. */
static void spell(uint64_t value, size_t count, char *bits)
{
    for (size_t at = 0; at < count; at++) {
        bits[at] = (char)('0' + (value >> (count - 1 - at) & 1));
    }
    bits[count] = '\0';
}

/* A press of one of the generator's presets, and the band that it is sent in. */
typedef struct {
    const gen_fob *fob;
    char bits[GEN_MAX_FOB_BITS + 1];
    gen_press press;
    double rate_hz;
    uint64_t seed;
} sender;

/* Random bits, 20 dB over the noise of the whole band. */
static sender sender_of(const char *preset, unsigned repeats, uint64_t seed)
{
    sender from = {.fob = gen_fob_named(preset), .rate_hz = RATE_HZ, .seed = seed};
    gen_fob_bits(from.fob, &(gen_random){~seed}, from.bits);
    from.press = (gen_press){.start_s = START_S,
                             .repeats = repeats,
                             .gap_us = from.fob->gap_us,
                             .level_dbfs = NOISE_DBFS + 20,
                             .offset_hz = 30e3,
                             .deviation_hz = from.fob->deviation_hz,
                             .edge_us = 5};
    return from;
}

static gen_scene send_press(const sender *from, gen_damage damage, gen_sent *sent)
{
    gen_runs frame = {0};
    gen_runs_add_frame(&frame, from->fob, from->bits);
    const double tail_s = damage == GEN_NEIGHBOUR ? GEN_DAMAGE_TAIL_S : 0.05;
    const double seconds = START_S + gen_press_seconds(&frame, from->press) + tail_s;
    gen_scene scene = gen_scene_create(from->rate_hz, seconds, NOISE_DBFS, from->seed);
    *sent = gen_scene_add_damaged_press(&scene, &frame, from->press, damage);
    gen_runs_free(&frame);
    return scene;
}

/* Decodes the scene and frees it. */
static void hear(gen_scene *scene)
{
    hear_scene(scene, default_config(), &heard);
    gen_scene_free(scene);
}

static void expect_one_sure_record(gen_scene *scene, const char *bits, const char *situation)
{
    hear(scene);
    if (heard.count != 1 || judge_records(&heard, bits, "").sure_right != 1) {
        print_records(&heard);
        fail_msg("%s: not one sure record of %s", situation, bits);
    }
}

static void expect_undamaged_heard(const sender *from)
{
    gen_sent sent;
    gen_scene scene = send_press(from, GEN_UNDAMAGED, &sent);
    expect_one_sure_record(&scene, from->bits, "undamaged");
}

/* Counts of presses. */
typedef struct {
    unsigned sent, heard, sure_wrong, with_extra_records;
} tally;

/* Presses differ only in bits and noise, so one in four is enough to decode undamaged too. */
static void count_press(tally *presses, const sender *from, gen_damage damage)
{
    if (presses->sent++ % 4 == 0) {
        expect_undamaged_heard(from);
    }
    gen_sent sent;
    gen_scene scene = send_press(from, damage, &sent);
    hear(&scene);
    const verdict found = judge_records(&heard, from->bits, sent.neighbour_bits);
    presses->heard += found.right > 0;
    presses->sure_wrong += found.sure_wrong > 0;
    presses->with_extra_records += found.right + found.wrong > 1;
    if (!found.right || found.sure_wrong || (damage == GEN_CLIPPING && heard.count > 1)) {
        print_error("  sent %s: %s, seed %u\n", from->bits, from->fob->name, (unsigned)from->seed);
        print_records(&heard);
    }
}

static void expect_heard_and_never_sure_wrong(tally presses, double heard_share)
{
    if (presses.sure_wrong > 0 || presses.heard < heard_share * presses.sent) {
        fail_msg("of %u presses, %u were heard and %u gave a sure wrong record", presses.sent,
                 presses.heard, presses.sure_wrong);
    }
}

static const gen_fob *ev1527(void)
{
    return gen_fob_named("pwm");
}

/* The last long pulse is cut to the width of a short one, so that the frame spells 155514. Only
 * the missing stop pulse gives it away. */
static void letting_go_within_the_last_pulse_gives_no_second_code(void **state)
{
    (void)state;
    sender from = sender_of("pwm", 10, 1);
    spell(0x155515, 24, from.bits);
    expect_undamaged_heard(&from);
    gen_scene scene = gen_scene_create(RATE_HZ, 0.7, GEN_NO_NOISE, from.seed);
    const double end_s = gen_scene_add_fob(&scene, from.fob, from.bits, from.press);
    const double cut_us = ev1527()->long_us + ev1527()->trailer_us;
    gen_scene_scale(&scene, end_s - 1e-6 * cut_us, INFINITY, 0);
    gen_scene_add_noise(&scene, NOISE_DBFS);
    expect_one_sure_record(&scene, from.bits, "let go");
}

/* With one of its last zeros lost, the stop pulse takes the last bit's place: b843b2. */
static void a_lost_symbol_gives_no_second_code(void **state)
{
    (void)state;
    sender from = sender_of("pwm", 11, 2);
    spell(0xb843b1, 24, from.bits);
    expect_undamaged_heard(&from);
    gen_sent sent;
    gen_scene scene = send_press(&from, GEN_UNDAMAGED, &sent);
    const double bit_s = 1e-6 * (ev1527()->short_us + ev1527()->long_us);
    const double period_s = 24 * bit_s + 1e-6 * (ev1527()->trailer_us + ev1527()->gap_us);
    gen_scene_lose_samples(&scene, START_S + 5 * period_s + 21.5 * bit_s, bit_s);
    expect_one_sure_record(&scene, from.bits, "a symbol lost");
}

/* Losing one half-bit puts the rest of that frame out of phase. Every run is still one or two
 * half-bits long, which PIWM allows and Manchester does not. */
static void lost_samples_do_not_change_the_line_code_of_a_press(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        const sender from = sender_of("manchester", 4, seed);
        expect_undamaged_heard(&from);
        gen_sent sent;
        gen_scene scene = send_press(&from, GEN_UNDAMAGED, &sent);
        const double half_s = 1e-6 * from.fob->short_us;
        const double period_s = 2 * half_s * (double)from.fob->bit_count + 1e-6 * from.fob->gap_us;
        /* The first half of the first bit past the preamble that differs from the one before. */
        const size_t bit = (size_t)(strstr(from.bits + 16, "10") - from.bits) + 1;
        gen_scene_lose_samples(
            &scene, START_S + (double)(seed % 4) * period_s + 2 * half_s * (double)bit, half_s);
        expect_one_sure_record(&scene, from.bits, "a half-bit lost");
        assert_int_equal(heard.records->measures.coding, FOBRX_CODING_MANCHESTER);
    }
}

/* NRZ spells the frames that overlap, and wins that window. */
static void a_collision_does_not_change_the_line_code_of_what_follows(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        gen_scene scene = gen_scene_create(RATE_HZ, 1.3, NOISE_DBFS - 14, seed);
        char bits[114];
        for (int fob = 0; fob < 2; fob++) {
            gen_bits(&scene.random, 113, bits);
            memset(bits, '1', 31);
            gen_runs frame = {0};
            gen_runs_add_manchester(&frame, bits, fob ? 264 : 250);
            gen_scene_add_press(
                &scene, &frame,
                (gen_press){.start_s = START_S + fob * gen_uniform(&scene.random, 0.28, 0.34),
                            .repeats = 7,
                            .gap_us = 20e3,
                            .level_dbfs = NOISE_DBFS + 20 - 6 * fob,
                            .offset_hz = 40e3 + 300 * fob,
                            .deviation_hz = 30e3});
            gen_runs_free(&frame);
        }
        hear(&scene);
        assert_in_range(heard.count, 2, MOST_HEARD);
        assert_string_equal(heard.records[heard.count - 1].bits, bits);
    }
}

static void keeloq_is_heard_from_a_moving_car(void **state)
{
    (void)state;
    tally presses = {0};
    for (uint64_t seed = 0; seed < 25; seed++) {
        sender from = sender_of("pwm-preamble", 6, seed);
        /* 36 dB in the 2.5 kHz of a symbol. */
        from.press.level_dbfs = NOISE_DBFS + 16;
        count_press(&presses, &from, GEN_DRIVING);
    }
    expect_heard_and_never_sure_wrong(presses, 0.9);
}

static void a_hunting_tuner_gives_no_wrong_code(void **state)
{
    (void)state;
    tally presses = {0};
    for (uint64_t seed = 0; seed < 24; seed++) {
        /* Not in turn, so that each preset is also among those decoded undamaged. */
        const sender from = sender_of(gen_fob_at(seed / 4)->name, 5, seed);
        count_press(&presses, &from, GEN_GAIN_STEPS);
    }
    expect_heard_and_never_sure_wrong(presses, 0.9);
}

/* Within each pulse of a scene that has no noise yet, the carrier rises at a steady rate. */
static void sweep_pulses(gen_scene *scene, double hz_per_s)
{
    double on_s = 0;
    for (float *iq = scene->iq; iq < scene->iq + 2 * scene->count; iq += 2) {
        on_s = hypotf(iq[0], iq[1]) > 1e-5F ? on_s + 1 / scene->rate_hz : 0;
        const double complex turned = (iq[0] + I * iq[1]) * cexp(I * M_PI * hz_per_s * on_s * on_s);
        iq[0] = (float)creal(turned);
        iq[1] = (float)cimag(turned);
    }
}

/* A filter of a third of a symbol sees only a slice of each long pulse. */
static void a_chirping_carrier_is_read_through_gain_steps(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        const sender from = sender_of("pwm", 6, seed);
        gen_scene scene = gen_scene_create(RATE_HZ, 0.5, GEN_NO_NOISE, seed);
        gen_scene_add_fob(&scene, from.fob, from.bits, from.press);
        sweep_pulses(&scene, 25e6);
        for (int step = 0; step < 40; step++) {
            const double from_s = START_S + 7e-3 * step;
            gen_scene_scale(&scene, from_s, from_s + 7e-3, 1 << gen_below(&scene.random, 3));
        }
        gen_scene_add_noise(&scene, NOISE_DBFS);
        expect_one_sure_record(&scene, from.bits, "chirp");
    }
}

/* Two and a third frames, with no pause between them, are too few to be cut by their period. */
static void repeats_that_cannot_be_cut_are_no_sure_frame(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        sender from = sender_of("manchester", 1, seed);
        gen_random random = {seed};
        for (size_t at = 0; at < 112; at++) {
            from.bits[at] = at < 48 ? (char)('0' + gen_below(&random, 2)) : from.bits[at - 48];
        }
        from.bits[112] = '\0';
        gen_sent sent;
        gen_scene scene = send_press(&from, GEN_UNDAMAGED, &sent);
        hear(&scene);
        assert_int_equal(heard.count, 1);
        assert_true(heard.records->measures.confidence < 0.9);
    }
}

/* After its long run of zeros, this frame happens to be PPM too. */
static void whole_nrz_repeats_are_not_damaged_frames_of_a_stricter_code(void **state)
{
    (void)state;
    const char *bits = "1010101010101010100010100111100001011111100000000000000000000000"
                       "0010100100001010000100101111";
    const sender from = sender_of("pwm", 3, 1);
    gen_runs frame = {0};
    for (const char *bit = bits; *bit; bit++) {
        gen_runs_add(&frame, *bit == '1', 114);
    }
    gen_scene scene = gen_scene_create(RATE_HZ, 0.4, NOISE_DBFS, 1);
    gen_scene_add_press(&scene, &frame, from.press);
    gen_runs_free(&frame);
    expect_one_sure_record(&scene, bits, "clean");
}

/* A code of four widths would spell the shortened gap, and the pauses too. */
static void one_odd_gap_makes_no_code_of_more_widths(void **state)
{
    (void)state;
    const char *bits = "01010000000000011000011001110001";
    for (size_t odd = 0; odd < 32; odd += 3) {
        gen_runs runs = {0};
        for (size_t at = 0; at < (size_t)3 * 33; at++) {
            const double gap_us = at % 33 == 32 ? 9155 : bits[at % 33] == '1' ? 3920 : 1965;
            gen_runs_add(&runs, true, 474);
            gen_runs_add(&runs, false, gap_us - (at == odd ? 1024 : 0));
        }
        gen_runs_add(&runs, true, 474);
        gen_scene scene = gen_scene_create(RATE_HZ, 0.6, NOISE_DBFS, odd);
        gen_scene_add_press(&scene, &runs, sender_of("ppm", 1, odd).press);
        gen_runs_free(&runs);
        expect_one_sure_record(&scene, bits, "an odd gap");
    }
}

/* At this rate the neighbour is 420 kHz away. */
static void a_louder_slower_neighbour_does_not_hide_a_fob(void **state)
{
    (void)state;
    tally presses = {0};
    for (uint64_t seed = 0; seed < 6; seed++) {
        sender from = sender_of("pwm", 4, seed);
        from.rate_hz = 1.024e6;
        from.press.level_dbfs = NOISE_DBFS + 15;
        count_press(&presses, &from, GEN_NEIGHBOUR);
    }
    expect_heard_and_never_sure_wrong(presses, 1);
}

static void a_code_that_lies_within_another_fobs_code_is_no_copy(void **state)
{
    (void)state;
    sender first = sender_of("pwm", 8, 3);
    spell(0x5b2d93, 24, first.bits);
    gen_fob short_fob = *ev1527();
    short_fob.trailer_us = 0;
    sender second = sender_of("pwm", 5, 4);
    second.fob = &short_fob;
    second.press.offset_hz = -60e3;
    spell(0xb2d, 12, second.bits);
    expect_undamaged_heard(&first);
    expect_undamaged_heard(&second);

    gen_scene scene = gen_scene_create(RATE_HZ, 0.9, NOISE_DBFS, 5);
    second.press.start_s = gen_scene_add_fob(&scene, first.fob, first.bits, first.press) + 0.03;
    gen_scene_add_fob(&scene, second.fob, second.bits, second.press);
    hear(&scene);
    assert_int_equal(heard.count, 2);
    assert_string_equal(heard.records[0].bits, first.bits);
    assert_string_equal(heard.records[1].bits, second.bits);
    assert_near(heard.records[1].measures.offset_hz, second.press.offset_hz, 2e3);
}

static void a_clipped_press_is_one_record(void **state)
{
    (void)state;
    tally presses = {0};
    for (uint64_t seed = 0; seed < 24; seed++) {
        sender from = sender_of(gen_fob_at(seed / 4)->name, 4, seed);
        from.press.offset_hz = gen_uniform(&(gen_random){seed}, -80e3, 80e3);
        /* A SAW oscillator's pulses, whose harmonics sweep across the band. */
        from.press.chirp_hz = from.press.deviation_hz == 0 ? 10e3 : 0;
        from.press.random_phase = true;
        count_press(&presses, &from, GEN_CLIPPING);
    }
    expect_heard_and_never_sure_wrong(presses, 1);
    assert_int_equal(presses.with_extra_records, 0);
}

/* The motion sensor sends one frame, and closes it with a wide pulse and four more symbols:
 *
 *     a long pulse, 12 zeros and a 1, serial:24 (low bit first) state:16 parity:2, a wide pulse */
static void a_lone_interlogix_frame_with_good_checks_is_sure(void **state)
{
    (void)state;
    const uint32_t serial = 0x4b61d2;
    char data[43];
    for (size_t at = 0; at < 24; at++) {
        data[at] = (char)('0' + (serial >> at & 1));
    }
    spell(0x81d4, 16, data + 24);
    /* Odd parity, over the even bits and over the odd ones. */
    unsigned parity = 3;
    for (size_t at = 0; at < 40; at++) {
        parity ^= (unsigned)(data[at] - '0') << (1 - at % 2);
    }
    spell(parity, 2, data + 40);
    char bits[64];
    snprintf(bits, sizeof bits, "000000000001%s", data);

    const double unit_us = 122;
    gen_runs frame = {0};
    gen_runs_add_pulses(&frame, 1, 9 * unit_us, unit_us);
    gen_runs_add_ppm(&frame, bits, unit_us, unit_us, 2 * unit_us);
    gen_runs_add(&frame, true, 2 * unit_us);
    gen_runs_add_ppm(&frame, "1010", unit_us, unit_us, 2 * unit_us);
    gen_scene scene = gen_scene_create(RATE_HZ, START_S + 0.06, NOISE_DBFS, 6);
    /* 50 dB in the 8.2 kHz of a symbol. */
    const gen_press press = {.start_s = START_S, .level_dbfs = NOISE_DBFS + 35, .offset_hz = 50e3};
    gen_scene_add_press(&scene, &frame, press);
    gen_runs_free(&frame);
    hear(&scene);
    assert_int_equal(heard.count, 1);
    assert_string_equal(heard.records->bits, bits);
    assert_string_equal(heard.records->makes, "interlogix");
    assert_non_null(strstr(heard.records->reading, "serial=4b61d2 device=motion"));
    assert_int_equal(heard.records->check, FOBRX_CHECK_OK);
    assert_near(heard.records->measures.confidence, 1, 1 - SURE_CONFIDENCE);
}

/* Whole EV1527 frames at a steady period: each code is a record, with all its repeats. */
static void expect_each_code(const uint32_t *codes, const unsigned *repeats, size_t count)
{
    char bits[25];
    gen_runs runs = {0};
    for (size_t at = 0; at < count; at++) {
        spell(codes[at], 24, bits);
        for (unsigned repeat = 0; repeat < repeats[at]; repeat++) {
            gen_runs_add_frame(&runs, ev1527(), bits);
            gen_runs_add(&runs, false, ev1527()->gap_us);
        }
    }
    const double seconds = START_S + 1e-6 * gen_runs_us(&runs) + 0.05;
    gen_scene scene = gen_scene_create(RATE_HZ, seconds, NOISE_DBFS, codes[0]);
    gen_scene_add_press(
        &scene, &runs,
        (gen_press){.start_s = START_S, .level_dbfs = NOISE_DBFS + 20, .offset_hz = 30e3});
    gen_runs_free(&runs);
    hear(&scene);
    assert_int_equal(heard.count, count);
    for (size_t at = 0; at < count; at++) {
        spell(codes[at], 24, bits);
        assert_string_equal(heard.records[at].bits, bits);
        assert_int_equal(heard.records[at].measures.repeats, repeats[at]);
    }
}

static void every_value_of_a_counter_is_printed(void **state)
{
    (void)state;
    const uint32_t codes[] = {0xb843b0, 0xb843b1, 0xb843b2, 0xb843b3, 0xb843b4, 0xb843b5};
    expect_each_code(codes, (const unsigned[]){1, 1, 1, 1, 1, 1}, 6);
    expect_each_code(codes, (const unsigned[]){3, 3, 3, 3}, 4);
}

static void a_closing_code_is_printed(void **state)
{
    (void)state;
    const unsigned repeats[] = {9, 1};
    expect_each_code((const uint32_t[]){0x155515, 0x9c63a0}, repeats, 2);
    /* The bits that letting go can fake, but in a whole frame. */
    expect_each_code((const uint32_t[]){0x155515, 0x155514}, repeats, 2);
}

enum {
    LONG_FRAME_BITS = 100000
};

/* The bits of all records, end to end. A hearing keeps too few of them. */
typedef struct {
    char bits[LONG_FRAME_BITS + 1];
    size_t bit_count, records;
} joined_records;

static void join_record(const fobrx_record *record, void *user)
{
    joined_records *joined = user;
    for (size_t at = 0; at < record->bit_count; at++, joined->bit_count++) {
        if (joined->bit_count < LONG_FRAME_BITS) {
            joined->bits[joined->bit_count] = (char)('0' + record->bits[at]);
        }
    }
    joined->records++;
}

static void expect_every_piece(size_t bit_count)
{
    static char bits[LONG_FRAME_BITS + 1];
    static joined_records joined;
    memset(&joined, 0, sizeof joined);
    gen_bits(&(gen_random){7}, bit_count, bits);
    bits[0] = bits[bit_count - 1] = '1';
    gen_runs runs = {0};
    gen_runs_add_manchester(&runs, bits, 50);
    const double seconds = START_S + 1e-6 * gen_runs_us(&runs) + 0.05;
    gen_scene scene = gen_scene_create(RATE_HZ, seconds, NOISE_DBFS, 7);
    gen_scene_add_press(
        &scene, &runs,
        (gen_press){.start_s = START_S, .level_dbfs = NOISE_DBFS + 25, .offset_hz = 30e3});
    gen_runs_free(&runs);

    fobrx_config config = default_config();
    config.sample_rate_hz = RATE_HZ;
    fobrx_receiver *receiver = NULL;
    assert_int_equal(fobrx_receiver_create(&config, join_record, &joined, &receiver), FOBRX_OK);
    assert_int_equal(fobrx_receiver_push(receiver, scene.iq, scene.count), FOBRX_OK);
    assert_int_equal(fobrx_receiver_flush(receiver), FOBRX_OK);
    fobrx_receiver_destroy(receiver);
    gen_scene_free(&scene);
    if (joined.bit_count != bit_count || strcmp(joined.bits, bits) != 0) {
        fail_msg("a frame of %zu bits was not rebuilt from %zu records of %zu bits in all",
                 bit_count, joined.records, joined.bit_count);
    }
}

static void every_piece_of_a_very_long_frame_is_printed(void **state)
{
    (void)state;
    expect_every_piece(FOBRX_MAX_FRAME_BITS + 800);
    expect_every_piece(LONG_FRAME_BITS);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collision_does_not_change_the_line_code_of_what_follows),
        cmocka_unit_test(letting_go_within_the_last_pulse_gives_no_second_code),
        cmocka_unit_test(a_lost_symbol_gives_no_second_code),
        cmocka_unit_test(lost_samples_do_not_change_the_line_code_of_a_press),
        cmocka_unit_test(keeloq_is_heard_from_a_moving_car),
        cmocka_unit_test(a_hunting_tuner_gives_no_wrong_code),
        cmocka_unit_test(a_louder_slower_neighbour_does_not_hide_a_fob),
        cmocka_unit_test(a_code_that_lies_within_another_fobs_code_is_no_copy),
        cmocka_unit_test(a_clipped_press_is_one_record),
        cmocka_unit_test(a_lone_interlogix_frame_with_good_checks_is_sure),
        cmocka_unit_test(every_value_of_a_counter_is_printed),
        cmocka_unit_test(a_closing_code_is_printed),
        cmocka_unit_test(a_chirping_carrier_is_read_through_gain_steps),
        cmocka_unit_test(repeats_that_cannot_be_cut_are_no_sure_frame),
        cmocka_unit_test(whole_nrz_repeats_are_not_damaged_frames_of_a_stricter_code),
        cmocka_unit_test(one_odd_gap_makes_no_code_of_more_widths),
        cmocka_unit_test(every_piece_of_a_very_long_frame_is_printed)};
    /* A pattern such as '*clipped*' runs only the cases that it matches. */
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
