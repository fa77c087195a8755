/* A record holds everything that its frame carried: frames that differ in one symbol never give the
 * same bits, and the same frame always does. */
#include "unit.h"

#include <string.h>

#include "presses.h"
#include "remotes.h"

enum {
    PULSE_REMOTES = 40, /* of each family */
    AIR_REMOTES = 2
};

static const heard_record *hear_press(const remote *sender, const char *digits, bool on_air,
                                      gen_random *random, hearing *heard)
{
    gen_runs runs = {0};
    remote_send(sender, digits, random, &runs);
    if (on_air) {
        const double seconds = START_S + gen_runs_us(&runs) * 1e-6 + 0.05;
        gen_scene scene = gen_scene_create(RATE_HZ, seconds, NOISE_DBFS, gen_next(random));
        gen_scene_add_press(&scene, &runs,
                            (gen_press){.start_s = START_S,
                                        .level_dbfs = NOISE_DBFS + 12,
                                        .offset_hz = 30e3,
                                        .random_phase = true});
        hear_scene(&scene, default_config(), heard);
        gen_scene_free(&scene);
    } else {
        gen_runs_add(&runs, false, 200e3);
        hear_runs(&runs, default_config(), heard);
    }
    gen_runs_free(&runs);
    const heard_record *got = heard->records;
    const char *read = *got->symbols ? got->symbols : got->bits;
    if (heard->count != 1 || got->measures.repeats + 1 < sender->repeats ||
        got->measures.repeats > sender->repeats ||
        (sender->coding != FOBRX_CODING_AUTO &&
         (got->measures.coding != sender->coding || !strstr(read, digits)))) {
        fail_msg("family %d sent %s x%u: %zu records, the first %s %s x%u", sender->family, digits,
                 sender->repeats, heard->count, fobrx_coding_name(got->measures.coding), read,
                 got->measures.repeats);
    }
    return got;
}

static void check_families(size_t remotes, size_t step, bool on_air)
{
    static hearing heard[3];
    for (size_t at = 0; at < FAMILIES * remotes; at += step) {
        gen_random random = {at};
        const remote sender = remote_draw((remote_family)(at % FAMILIES), &random);
        char digits[MOST_DIGITS + 1];
        remote_draw_digits(&sender, &random, digits);
        const heard_record *first = hear_press(&sender, digits, on_air, &random, &heard[0]);
        const heard_record *again = hear_press(&sender, digits, on_air, &random, &heard[1]);
        /* The ends are where symbols get lost. */
        const size_t places[] = {0, sender.digit_count - 1, gen_below(&random, sender.digit_count)};
        char *changed = &digits[places[gen_below(&random, 3)]];
        *changed = (char)(*changed == '0' ? '1' : *changed - 1);
        const heard_record *other = hear_press(&sender, digits, on_air, &random, &heard[2]);
        assert_string_equal(first->bits, again->bits);
        assert_string_not_equal(first->bits, other->bits);
    }
}

static void timings_of_any_grammar_give_whole_and_steady_bits(void **state)
{
    (void)state;
    check_families(PULSE_REMOTES, SWEEP_STEP, false);
}

static void so_do_their_signals(void **state)
{
    (void)state;
    check_families(AIR_REMOTES, 1, true);
}

static void pulses_that_keep_to_no_clock_give_nothing(void **state)
{
    (void)state;
    static hearing heard;
    gen_random random = {5};
    gen_runs runs = {0};
    for (int burst = 0; burst < 300; burst++) {
        for (size_t run = 2 * (20 + gen_below(&random, 60)); run-- > 0;) {
            gen_runs_add(&runs, run % 2, gen_uniform(&random, 150, 2500));
        }
        gen_runs_add(&runs, false, 300e3);
    }
    hear_runs(&runs, default_config(), &heard);
    gen_runs_free(&runs);
    assert_int_equal(heard.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timings_of_any_grammar_give_whole_and_steady_bits),
        cmocka_unit_test(so_do_their_signals),
        cmocka_unit_test(pulses_that_keep_to_no_clock_give_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
