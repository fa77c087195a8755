/* Every make, from random fields through the air and back. */
#include "unit.h"

#include <string.h>

#include "air.h"
#include "file_sender.h"

static const double CLOCK_ERROR = 0.15;
static const double STRONG_SNR_DB = 28;
static const double WEAK_SNR_DB = 13;

enum {
    REPEATS = 4,
    TRIALS = 4,
    FEWEST_LONE_RUNS = 40 /* the blind decoder wants a repeat of a frame much shorter than this */
};

static bool is_rolling(const sender *kind)
{
    const sender *each = rolling_senders;
    while (each->protocol && each != kind) {
        each++;
    }
    return each == kind;
}

static void assert_read_back(const sender *kind, const remote *fob, const hearing *heard)
{
    if (heard->count != 1 || !is_won_by(heard->records, kind->protocol)) {
        fail_msg("%s %s gave %zu records, the first of them \"%s\"", kind->protocol, fob->reading,
                 heard->count, heard->count ? heard->records->makes : "");
    }
    assert_string_equal(heard->records->reading, fob->reading);
    assert_int_equal(heard->records->check, kind->has_check ? FOBRX_CHECK_OK : FOBRX_CHECK_NONE);
    assert_int_equal(heard->records->rolling, is_rolling(kind));
    if (*fob->bits) {
        assert_string_equal(heard->records->bits, fob->bits);
    }
}

static gen_press detuned_press(gen_random *random, size_t trial)
{
    return (gen_press){.repeats = REPEATS,
                       .offset_hz = gen_uniform(random, -50e3, 50e3),
                       .clock_error = trial % 2 ? CLOCK_ERROR : -CLOCK_ERROR,
                       .edge_us = 8};
}

static bool is_heard_with_the_clock_off(const make *kind, size_t length, size_t trial)
{
    gen_random random = {trial};
    remote fob = {.random = &random};
    send_from_file(kind, length, &fob);
    const double clock = 1 + (trial % 2 ? CLOCK_ERROR : -CLOCK_ERROR);
    fob.gap_us *= clock;
    for (size_t i = 0; i < fob.frame.count; i++) {
        fob.frame.items[i].us *= clock;
    }
    hearing heard;
    hear_pulses(&fob, REPEATS, default_config(), &heard);
    gen_runs_free(&fob.frame);
    const bool right = is_heard_as_sent(kind, &fob, &heard);
    if (!right) {
        print_error("%s %s gave %zu records: %s %s\n", kind->name, fob.reading, heard.count,
                    heard.count ? heard.records->makes : "",
                    heard.count ? heard.records->bits : "");
    }
    return right;
}

static size_t count_failures(const make *kind, size_t length)
{
    size_t failures = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        failures += !is_heard_with_the_clock_off(kind, length, trial);
    }
    return failures;
}

static void every_make_from_its_own_file_at_each_of_its_lengths(void **state)
{
    (void)state;
    assert_int_equal(sum_over_makes(count_failures), 0);
}

static void through_pulses_and_through_iq_with_the_clock_off(void **state)
{
    (void)state;
    for (size_t i = 0; sender_at(i); i++) {
        for (size_t trial = 0; trial < TRIALS; trial++) {
            gen_random random = {trial};
            remote fob = {.random = &random};
            hearing heard;
            sender_at(i)->send(&fob);
            hear_pulses(&fob, REPEATS, default_config(), &heard);
            assert_read_back(sender_at(i), &fob, &heard);
            hear_iq(&fob, detuned_press(&random, trial), STRONG_SNR_DB, &heard);
            assert_read_back(sender_at(i), &fob, &heard);
            gen_runs_free(&fob.frame);
        }
    }
}

/* One frame shows no pause, so its make need not come first. */
static void a_lone_frame_is_named(void **state)
{
    (void)state;
    for (size_t i = 0; sender_at(i); i++) {
        gen_random random = {1};
        remote fob = {.random = &random};
        hearing heard;
        sender_at(i)->send(&fob);
        hear_pulses(&fob, 1, default_config(), &heard);
        if (fob.frame.count >= FEWEST_LONE_RUNS &&
            (heard.count != 1 || !strstr(heard.records->makes, sender_at(i)->protocol))) {
            fail_msg("%s was not named", sender_at(i)->protocol);
        }
        gen_runs_free(&fob.frame);
    }
}

static void a_wrong_checksum_withdraws_the_claim_unless_the_file_keeps_it(void **state)
{
    (void)state;
    for (size_t i = 0; sender_at(i); i++) {
        if (sender_at(i)->has_check) {
            gen_random random = {i};
            remote fob = {.random = &random, .spoil_check = true};
            hearing heard;
            sender_at(i)->send(&fob);
            hear_pulses(&fob, REPEATS, default_config(), &heard);
            assert_int_equal(heard.count, 1);
            const bool kept = strcmp(sender_at(i)->protocol, "hcs362") == 0;
            assert_int_equal(is_won_by(heard.records, sender_at(i)->protocol), kept);
            assert_true(!kept || heard.records->check == FOBRX_CHECK_FAILED);
            gen_runs_free(&fob.frame);
        }
    }
}

/* At this SNR noise cuts up nearly every header and pause. */
static void weak_presses_with_the_right_bits_are_named(void **state)
{
    (void)state;
    size_t sent = 0;
    size_t decoded = 0;
    size_t named = 0;
    for (size_t i = 0; sender_at(i); i++) {
        for (size_t trial = 0; trial < TRIALS; trial += SWEEP_STEP) {
            gen_random random = {trial};
            remote fob = {.random = &random};
            hearing heard;
            sender_at(i)->send(&fob);
            hear_iq(&fob, detuned_press(&random, trial), WEAK_SNR_DB, &heard);
            const heard_record *record = heard.records;
            sent++;
            if (heard.count == 1 && *fob.bits && strstr(record->bits, fob.bits)) {
                decoded++;
                named += is_won_by(record, sender_at(i)->protocol) &&
                         strcmp(record->reading, fob.reading) == 0;
            }
            gen_runs_free(&fob.frame);
        }
    }
    assert_rate_in_range(decoded, sent * 3 / 4, sent);
    assert_rate_in_range(named, decoded * 97 / 100, decoded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_make_from_its_own_file_at_each_of_its_lengths),
        cmocka_unit_test(through_pulses_and_through_iq_with_the_clock_off),
        cmocka_unit_test(a_lone_frame_is_named),
        cmocka_unit_test(a_wrong_checksum_withdraws_the_claim_unless_the_file_keeps_it),
        cmocka_unit_test(weak_presses_with_the_right_bits_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
