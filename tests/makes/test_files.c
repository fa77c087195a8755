/* Make files: what they can say, what they may not, and the set that holds them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "air.h"
#include "makes/registry.h"
#include "support/numeric.h"

#define HEAD "version: 1\nname: acme\ncoding: pwm\nunit_us: 400\n"
#define TIMING HEAD "symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]\n"
#define BYTES_2 TIMING "length: 16\n"

static int create_set(void **state)
{
    return fobrx_makes_create((fobrx_makes **)state);
}

static int destroy_set(void **state)
{
    fobrx_makes_destroy(*state);
    return 0;
}

static heard_record hear_with(fobrx_makes *makes, const char *text, const char *bits)
{
    if (fobrx_makes_add(makes, NULL, text, strlen(text)) != FOBRX_OK) {
        fail_msg("%s", fobrx_makes_error(makes));
    }
    remote fob = {.gap_us = 12400};
    gen_runs_add_pwm(&fob.frame, bits, 400, 1200);
    fobrx_config config = default_config();
    config.makes = makes;
    static hearing heard;
    hear_pulses(&fob, 4, config, &heard);
    gen_runs_free(&fob.frame);
    assert_int_equal(heard.count, 1);
    return heard.records[0];
}

static void each_step_and_form_reads_as_documented(void **state)
{
    static const char *const rows[][2] = {
        {"", "c5a1"},
        {"transform: invert", "3a5e"},
        {"transform: [reverse]", "85a3"},
        {"transform: [reflect-bytes, invert]", "5c7a"},
        {"transform: [xor-chain]", "c564"},
        {"transform: [differential]", "a771"},
        {"transform: [words]\nwords: [0x1, 0x5, 0xa, 0xc]", "d8"},
        {"unscramble: [invert]\ncode_bits: 6\nfields: {a: 0-7}", "31 a=3a"},
        {"fields:\n  a: 7-0, 12 - 15\n  b: {bits: 0-3, as: number, add: 1}", "c5a1 a=a31 b=13"},
        {"fields: {a: {bits: 0-3, xor: 4-7, as: switches, invert: Yes}}", "c5a1 a=0110"},
        {"fields: {a: [{bits: 0-3, names: {1: x}}, {bits: 4-7, names: {0b101: y}}, {bits: 0}]}",
         "c5a1 a=y"},
        {"fields: {a: 0-14/2, b: 15-3/4}", "c5a1 a=8c b=a"},
        {"fields: {a: {bits: 4-11, base: 3, as: number}, b: {bits: 0-3, base: 3}}", "c5a1 a=44"},
        {"transform: [{set: 0-7, from: 4-7 0-3}, {set: 12-15, invert: true}]", "5cae"},
        {"transform: [{set: 4-15, xor: 0-7}]", "c9f1"},
        {"transform: [{set: 4-11, minus: 8-15, base: 3}]", "ca91"},
        {"transform: [{set: 0-7, from: 4-5 8-9, table: [0x0, 0x7, 0xe]}]", "7ea1"},
        {"transform: [{set: 0, invert: on, when: {1: 0}}, {set: 3, invert: on, when: {1: 1}}]",
         "d5a1"},
        {"checks: {type: repeat, over: 0-3, at: 4-7, length: 12}", "c5a1"},
        {"fields: {a: {bits: 0-7, letters: wxyz}, b: {bits: 0, when: {1: 0}}}", "c5a1 a=zwxx"}};
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        char text[512];
        snprintf(text, sizeof text, BYTES_2 "%s", rows[row][0]);
        assert_string_equal(hear_with(*state, text, "1100010110100001").reading, rows[row][1]);
    }
}

/* The catalogues' check values, which are for the text "123456789". */
static void checks_give_the_published_values(void **state)
{
    static const struct {
        const char *rule;
        unsigned value;
    } rows[] = {
        {"crc, poly: 0x1021, init: 0xffff, at: 72-87", 0x29B1},
        {"crc, poly: 0x8005, init: 0xffff, reflect: true, at: 72-87", 0x4B37},
        {"crc, poly: 0x1021, init: 0xffff, xor_out: 0xffff, reflect: on, at: 72-87", 0x906E},
        {"crc, poly: 0x31, reflect: true, at: 80-87", 0xA1},
        {"sum, at: 80-87", 0xDD},
        {"xor, at: 80-87", 0x31},
        {"parity, at: 87", 1}};
    for (size_t row = 0; row < 2 * COUNT_OF(rows); row++) {
        const bool spoilt = row % 2;
        const unsigned value = rows[row / 2].value ^ spoilt;
        char bits[89] = "";
        for (size_t at = 0; at < 88; at++) {
            bits[at] = "01"[(at < 72 ? ('1' + at / 8) >> (7 - at % 8) : value >> (87 - at)) & 1U];
        }
        char text[512];
        snprintf(text, sizeof text, TIMING "length: 88\nchecks: {over: 0-71, type: %s}",
                 rows[row / 2].rule);
        const heard_record record = hear_with(*state, text, bits);
        assert_string_equal(record.makes, spoilt ? "" : "acme");
        assert_true(spoilt || strncmp(record.reading, "313233343536373839", 18) == 0);
    }
}

static void a_group_that_the_table_lacks_is_not_the_make(void **state)
{
    const char *text = BYTES_2 "transform: [{set: 0-1, table: [00, 01, 10]}]";
    assert_string_equal(hear_with(*state, text, "1000010110100001").makes, "acme");
    assert_string_equal(hear_with(*state, text, "1100010110100001").makes, "");
}

static void a_users_make_beats_a_built_in_one(void **state)
{
    const char *bits = "1011001110001010010100100";
    assert_string_equal(hear_with(*state, TIMING "length: 24\nstop: zero", bits).makes,
                        "acme,ev1527");
    assert_string_equal(hear_with(*state, TIMING "length: 25\nfixed: {0: 0}", bits).makes,
                        "ev1527");
}

static void a_mistake_gets_its_line_and_changes_nothing(void **state)
{
    static const char *const rows[][2] = {
        {"", "a.yaml: it holds no make"},
        {"name: x", "a.yaml:1: 'version' is missing"},
        {"version: 2\nnovelty: 1", "a.yaml:1: version 2 needs a later fobrx"},
        {"version: 1\nname: My Fan", "a.yaml:2: name takes"},
        {HEAD "symbols: [[pulse 3, gap 1], [pulse 1, gap 3]]", "a.yaml:5: list first the shortest"},
        {TIMING "length: 1025", "a.yaml:6: length takes a whole number from 1 to 1024"},
        {TIMING "length: 15\ntransform: pairs", "a.yaml:6: length takes whole pairs"},
        {BYTES_2 "colour: red", "a.yaml:7: unknown key 'colour'"},
        {BYTES_2 "pause: 2,5", "a.yaml:7: pause takes units"},
        {BYTES_2 "before: [gap 2, pulse 3]", "a.yaml:7: before takes pulses and gaps in turn"},
        {BYTES_2 "fixed: {0-3: 101}", "a.yaml:7: 3 bits do not fill 4 places"},
        {BYTES_2 "checks: {type: crc, over: 0-7, at: 8-15}", "a.yaml:7: a crc needs a poly"},
        {BYTES_2 "checks: {type: sum, over: 0-6, at: 8-15}", "a.yaml:7: over needs whole words"},
        {BYTES_2 "fields:\n  a: 8-16", "a.yaml:8: the frame has only bits 0 to 15"},
        {BYTES_2 "fields:\n  a: [0-3, 8-11]", "a.yaml:8: a takes places without brackets"},
        {BYTES_2 "fields:\n  a: {bits: 0-7, names: {010: x}}", "a.yaml:8: names takes a number"},
        {BYTES_2 "identity: serial", "a.yaml:7: identity takes a list of fields"},
        {BYTES_2 "fields: {a: 0-7}\nidentity: [a, b]", "a.yaml:8: identity takes names from"},
        {BYTES_2 "fields: {a: 0-7/2}", "a.yaml:7: the steps after / must end on the last place"},
        {BYTES_2 "fields: {a: 0-7/0}", "a.yaml:7: expected the places of bits"},
        {BYTES_2 "fields: {a: {bits: 0-6, base: 3}}", "a.yaml:7: base needs whole digits"},
        {BYTES_2 "unscramble:\n  - {from: 0-3}", "a.yaml:8: 'set' is missing"},
        {BYTES_2 "unscramble: {set: 0-3, from: 4-8}", "a.yaml:7: set and from need as many"},
        {BYTES_2 "unscramble: {set: 0-3, table: [01, 10]}", "a.yaml:7: the table's words"},
        {BYTES_2 "unscramble: {set: 0-3, xor: 4-8}", "a.yaml:7: xor and minus take no more"},
        {BYTES_2 "unscramble: {set: 0-3, minus: 4-7}", "a.yaml:7: give either xor, or minus"},
        {BYTES_2 "transform: [pairs, {set: 8}]", "a.yaml:7: the frame has only bits 0 to 7"},
        {BYTES_2 "trim_bits: [12]", "a.yaml:7: trim_bits takes true, false or a list"},
        {BYTES_2 "halves: [{0: 0}]", "a.yaml:7: halves takes two conditions"},
        {BYTES_2 "halves: [{0: 0}, {0: 1}]", "a.yaml:7: halves needs a pause"},
        {BYTES_2 "summary: \"\\e[2J\"", "a.yaml:7: summary takes one line of text"}};
    fobrx_makes *makes = *state;
    const size_t count = makes->count;
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        assert_int_equal(fobrx_makes_add(makes, "a.yaml", rows[row][0], strlen(rows[row][0])),
                         FOBRX_ERROR_ARGUMENT);
        if (strncmp(fobrx_makes_error(makes), rows[row][1], strlen(rows[row][1])) != 0) {
            fail_msg("row %zu: %s", row, fobrx_makes_error(makes));
        }
    }
    assert_non_null(fobrx_makes_name(makes, count - 1));
    assert_null(fobrx_makes_name(makes, count));
}

static void a_set_has_a_limit(void **state)
{
    fobrx_status status = FOBRX_OK;
    for (size_t number = 0; status == FOBRX_OK; number++) {
        char text[100];
        snprintf(text, sizeof text, "{version: 1, name: m%zu, coding: nrz, unit_us: 9, length: 8}",
                 number);
        status = fobrx_makes_add(*state, NULL, text, strlen(text));
    }
    assert_string_equal(fobrx_makes_error(*state), "make: more than 1000 makes");
}

#define WITH_SET(test) cmocka_unit_test_setup_teardown(test, create_set, destroy_set)

int main(void)
{
    const struct CMUnitTest tests[] = {WITH_SET(each_step_and_form_reads_as_documented),
                                       WITH_SET(checks_give_the_published_values),
                                       WITH_SET(a_group_that_the_table_lacks_is_not_the_make),
                                       WITH_SET(a_users_make_beats_a_built_in_one),
                                       WITH_SET(a_mistake_gets_its_line_and_changes_nothing),
                                       WITH_SET(a_set_has_a_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
