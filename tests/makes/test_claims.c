/* When a make is claimed, and when not. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "air.h"
#include "makes/naming.h"
#include "makes/registry.h"
#include "support/numeric.h"

#define BITS_12 "011010011101"
#define BITS_24 "101100111000101001010010"
#define BITS_40 BITS_24 "1100010100010001"
#define BITS_52 BITS_40 BITS_12

enum {
    REPEATS = 4
};

typedef struct {
    const char *head;
    const char *bits;
    double short_us, long_us; /* a long_us of 0 means gap first, 1:2 */
    const char *tail;
    double gap_us;
    const char *makes;
} sent_press;

static heard_record hear_claim(const sent_press *sent, fobrx_config config, size_t records)
{
    remote fob = {.gap_us = sent->gap_us};
    add_runs(&fob, sent->head);
    if (sent->long_us > 0) {
        gen_runs_add_pwm(&fob.frame, sent->bits, sent->short_us, sent->long_us);
    } else {
        add_gap_first(&fob, sent->bits, sent->short_us);
    }
    add_runs(&fob, sent->tail);
    hearing heard = {0};
    hear_pulses(&fob, REPEATS, config, &heard);
    gen_runs_free(&fob.frame);
    assert_int_equal(heard.count, records);
    return heard.records[0];
}

static void assert_claims(const sent_press *claims, size_t count)
{
    for (const sent_press *sent = claims; sent < claims + count; sent++) {
        const heard_record record = hear_claim(sent, default_config(), 1);
        if (strcmp(record.makes, sent->makes) != 0 || !strstr(record.bits, sent->bits)) {
            fail_msg("row %td: \"%s\" with %s", sent - claims, record.makes, record.bits);
        }
    }
}

static void timing_framing_and_length_must_all_fit(void **state)
{
    (void)state;
    static const sent_press claims[] = {
        {"", BITS_24, 350, 1050, "350", 10850, "ev1527"},
        {"", BITS_24, 350, 700, "350", 10850, ""},    /* the ratio */
        {"", BITS_24, 1200, 3600, "1200", 37200, ""}, /* the clock */
        {"", BITS_24, 350, 1050, "350", 4200, ""},    /* the pause */
        {"", BITS_24, 350, 1050, "350", 25000, "ev1527"},
        {"", BITS_24, 350, 1050, "350", 30000, ""},        /* the pause */
        {"", BITS_24, 350, 1050, "", 10850, ""},           /* no sync */
        {"", BITS_24 "0110", 350, 1050, "350", 10850, ""}, /* the length */
        {"4800 -1500", BITS_40, 360, 720, "", 7500, "dooya"},
        {"2400 -1500", BITS_40, 360, 720, "", 7500, ""}, /* the header's pulse */
        {"4800 -3000", BITS_40, 360, 720, "", 7500, ""}, /* the header's gap */
        {"", BITS_40, 360, 720, "", 7500, ""},           /* no header */
        {"12000 -500", "11111111" BITS_24 "010010011011", 500, 1000, "", 0, "hormann-hsm"},
        {"12000 -500", "11110111" BITS_24 "010010011011", 500, 1000, "", 0, ""}, /* a fixed bit */
        {"", "1011111010101010101110101", 300, 900, "900", 7500, "smc5326"},
        {"", "1001111010101010101110101", 300, 900, "900", 7500, ""}, /* no pin sends 01 */
    };
    assert_claims(claims, COUNT_OF(claims));
}

static void makes_that_cannot_be_told_apart_are_all_given(void **state)
{
    (void)state;
    static const sent_press claims[] = {{"320", BITS_12, 320, 0, "", 11520, "holtek-ht12,came"},
                                        {"320", BITS_12, 320, 0, "", 15040, "came"},
                                        {"200", BITS_12, 200, 0, "", 7200, "holtek-ht12"},
                                        {"700", BITS_12, 700, 0, "", 25200, "nice-flo,holtek-ht12"},
                                        {"350", BITS_24, 350, 0, "", 16500, "came"},
                                        {"700", BITS_24, 350, 0, "", 16500, "gate-tx"}};
    assert_claims(claims, COUNT_OF(claims));
}

static void only_cames_own_lengths_leave_out_the_start_pulse(void **state)
{
    (void)state;
    static const sent_press own = {"320", BITS_24, 320, 0, "", 15040, "came"};
    static const sent_press airforce = {"320", BITS_12 "011001", 320, 0, "", 15040, "came"};
    heard_record record = hear_claim(&own, default_config(), 1);
    assert_string_equal(record.bits, BITS_24);
    record = hear_claim(&airforce, default_config(), 1);
    assert_string_equal(record.reading, "258a6");
    assert_string_equal(record.bits, "0" BITS_12 "011001");
}

static void a_dropout_in_a_header_is_passed_over(void **state)
{
    (void)state;
    static const sent_press dropout = {"2000 -20 2780 -1500", BITS_40, 360, 720, "", 7500, "dooya"};
    assert_claims(&dropout, 1);
}

static void a_closing_sync_that_passes_for_a_one_is_no_bit(void **state)
{
    (void)state;
    static const sent_press sent = {"1500 -1500", BITS_52, 500, 1000, "1100", 19000, NULL};
    const heard_record record = hear_claim(&sent, default_config(), 1);
    assert_string_equal(record.makes, "nice-flor-s");
    assert_string_equal(record.bits, BITS_52);
}

static void settings_apply_to_the_corrected_bits(void **state)
{
    (void)state;
    static const sent_press came = {"320", BITS_12, 320, 0, "", 15040, NULL};
    fobrx_config config = FOBRX_CONFIG_INIT;
    config.min_bits = 12;
    config.invert = true;
    const heard_record record = hear_claim(&came, config, 1);
    assert_string_equal(record.bits, "100101100010");
    assert_string_equal(record.reading, "962 dip=1001011000 button=2");
    config.min_bits = 13;
    hear_claim(&came, config, 0);
}

static float random_width_us(gen_random *random, float unit_us)
{
    return gen_below(random, 30) ? unit_us * (float)gen_below(random, 40) : INFINITY;
}

/* A make's coding, clock and about its length, with any bits and anything around them. */
static void make_random_message(const make *kind, uint16_t index, gen_random *random, message *sent,
                                uint8_t *symbols)
{
    const float unit_us = (float)gen_uniform(random, kind->unit_us.least, kind->unit_us.most);
    const symbol_shape *shapes = kind->shapes;
    const line_code code = {
        .coding = kind->coding,
        .symbol_count = 2,
        .gap_first = shapes[1].lead > 0,
        .widths = {{shapes[0].lead + shapes[0].trail, shapes[1].lead + shapes[1].trail},
                   {shapes[0].pulse, shapes[1].pulse}}};
    sent->code = code_scaled(code, unit_us);
    sent->count = kind->lengths[0] + gen_below(random, 3);
    sent->measures.snr_db = gen_uniform(random, 5, 40);
    sent->frames = sent->repeat_count = 1 + gen_below(random, 2);
    sent->repeats[1].start_sample = random_width_us(random, unit_us);
    sent->claims = (claim_set){{{index, (framing_fit)gen_below(random, 3), unit_us}}, 1};
    for (size_t at = 0; at < sent->count; at++) {
        symbols[at] = (uint8_t)gen_below(random, 2);
        sent->odds[at] = odds_even(2, -9, -9);
        sent->odds[at].nats[symbols[at]] = 0;
    }
}

static void any_message_gives_a_well_formed_naming(void **state)
{
    (void)state;
    gen_random random = {7};
    static symbol_odds odds[MOST_MAKE_BITS + 2];
    static message sent = {.odds = odds};
    size_t readings = 0;
    fobrx_makes *makes;
    assert_int_equal(fobrx_makes_create(&makes), FOBRX_OK);
    for (size_t trial = 0; trial < 20000; trial++) {
        uint8_t symbols[COUNT_OF(odds)];
        naming named;
        const uint16_t index = (uint16_t)(trial % makes->count);
        make_random_message(makes->sorted[index], index, &random, &sent, symbols);
        name_message(makes, &sent, symbols, 1e6, &named);
        assert_in_range(named.first_bit + named.bit_count, sent.count - 1, sent.count);
        assert_in_range(named.first_bit, 0, named.count > 0);
        for (size_t i = 0; i < named.count; i++, readings++) {
            const char *code = named.readings[i]->code;
            assert_in_range(strlen(code), 2, 23);
            assert_int_equal(strspn(code, "0123456789abcdef"), strlen(code));
        }
    }
    fobrx_makes_destroy(makes);
    assert_true(readings > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timing_framing_and_length_must_all_fit),
        cmocka_unit_test(makes_that_cannot_be_told_apart_are_all_given),
        cmocka_unit_test(only_cames_own_lengths_leave_out_the_start_pulse),
        cmocka_unit_test(a_dropout_in_a_header_is_passed_over),
        cmocka_unit_test(a_closing_sync_that_passes_for_a_one_is_no_bit),
        cmocka_unit_test(settings_apply_to_the_corrected_bits),
        cmocka_unit_test(any_message_gives_a_well_formed_naming)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
