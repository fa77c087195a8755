/* Codes with little or no variety, which show few of a line code's widths: every code of the short
 * makes, and all zeros, all ones and one bit different for the rest. */
#include "unit.h"

#include <string.h>

#include "file_sender.h"
#include "support/numeric.h"

enum {
    REPEATS = 3,
    MOST_SHORT_BITS = 12,
    RANDOM_CODES = 4
};

/* The presses of one make at one length. */
typedef struct {
    const make *kind;
    gen_random random;
    size_t sent, failures;
} series;

/* Even codes that no remote sends, since its serial number or its rolling part is random, and that
 * are not named. At each length, so many may fail. */
static size_t excused_failures(const char *name)
{
    static const struct {
        const char *name;
        size_t count;
    } excuses[] = {
        {"came-atomo", 2},      /* with no header, all zeros and all ones are the same pulses */
        {"dsc", 31},            /* sparse RZ has no set length, and is PPM too */
        {"honeywell-5800", 17}, /* all zeros behind a sync word, whatever the CRC was set to */
        {"scher-khan", 4},      /* its long symbols are too like its header */
        {"security-plus-1", 3},
        {"star-line", 1}};
    for (size_t at = 0; at < COUNT_OF(excuses); at++) {
        if (strcmp(excuses[at].name, name) == 0) {
            return excuses[at].count;
        }
    }
    return 0;
}

static void hear_press(series *presses, remote *fob)
{
    static hearing heard;
    hear_pulses(fob, REPEATS, default_config(), &heard);
    gen_runs_free(&fob->frame);
    presses->sent++;
    if (!is_heard_as_sent(presses->kind, fob, &heard) &&
        presses->failures++ == excused_failures(presses->kind->name)) {
        print_error("%s %s gave %zu records: %s %s\n", presses->kind->name, fob->reading,
                    heard.count, heard.count ? heard.records->makes : "",
                    heard.count ? heard.records->bits : "");
    }
}

static void try_bits(series *presses, const bit_string *bits)
{
    remote fob = {.random = &presses->random};
    if (send_bits_from_file(presses->kind, bits, &fob)) {
        hear_press(presses, &fob);
    }
}

static void try_every_code(series *presses, size_t bit_count)
{
    for (uint64_t code = 0; code <= low_bits(bit_count);
         code += (uint64_t)SWEEP_STEP * SWEEP_STEP) {
        bit_string bits = {.count = 0};
        bits_append(&bits, code, bit_count);
        try_bits(presses, &bits);
    }
}

static void try_even_codes(series *presses, size_t bit_count)
{
    for (int level = 0; level < 2; level++) {
        bit_string bits = {.count = bit_count};
        memset(bits.at, level, bit_count);
        try_bits(presses, &bits);
        for (size_t at = 0; at < bit_count; at += SWEEP_STEP) {
            bits.at[at] ^= 1U;
            try_bits(presses, &bits);
            bits.at[at] ^= 1U;
        }
    }
}

static size_t count_failures(const make *kind, size_t length)
{
    series presses = {.kind = kind, .random = {length}};
    const size_t bit_count = plain_bit_count(kind, length);
    if (bit_count <= MOST_SHORT_BITS) {
        try_every_code(&presses, bit_count);
    } else {
        try_even_codes(&presses, bit_count);
        for (size_t i = 0; i < RANDOM_CODES; i++) {
            remote fob = {.random = &presses.random};
            send_from_file(kind, length, &fob);
            hear_press(&presses, &fob);
        }
    }
    assert_true(presses.sent > RANDOM_CODES);
    presses.failures -= LESSER(presses.failures, excused_failures(kind->name));
    if (presses.failures > 0) {
        print_error("%s of length %zu: %zu of %zu failed\n", kind->name, length, presses.failures,
                    presses.sent);
    }
    return presses.failures;
}

static void every_make_is_heard_whatever_its_code(void **state)
{
    (void)state;
    assert_int_equal(sum_over_makes(count_failures), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_make_is_heard_whatever_its_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
