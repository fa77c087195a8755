/* The checksum finder: it finds any CRC, and next to nothing in random bits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "generator/generator.h"
#include "learn/checksum.h"

enum {
    DATA_BITS = 32,
    ROWS = 16,
    TRIALS = 300
};

static char cells[ROWS][DATA_BITS + 16 + 1];

static bool find(size_t count, size_t width, checksum *found)
{
    const char *rows[ROWS];
    for (size_t row = 0; row < count; row++) {
        rows[row] = cells[row];
    }
    return checksum_find(&(bit_table){rows, count, width}, found);
}

/* Long division on the text, so as to share nothing with the finder. */
static void append_crc(char *row, size_t width, uint64_t poly, uint64_t mask)
{
    uint64_t rest = 0;
    for (size_t at = 0; at < DATA_BITS + width; at++) {
        rest = rest << 1 | (at < DATA_BITS && row[at] == '1');
        rest ^= rest >> width ? poly | (uint64_t)1 << width : 0;
    }
    for (size_t at = 0; at < width; at++) {
        row[DATA_BITS + at] = "01"[(rest ^ mask) >> (width - 1 - at) & 1U];
    }
}

static void any_crc_is_found(void **state)
{
    (void)state;
    gen_random random = {1};
    for (size_t width = 3; width <= 16; width++) {
        const uint64_t poly = (gen_next(&random) & low_bits(width)) | 3;
        const uint64_t mask = gen_next(&random);
        for (size_t row = 0; row < ROWS; row++) {
            gen_bits(&random, DATA_BITS, cells[row]);
            append_crc(cells[row], width, poly, mask);
        }
        checksum found;
        assert_true(find(ROWS, DATA_BITS + width, &found));
        assert_int_equal(found.type, CHECK_CRC);
        assert_int_equal(found.at_count, width);
        assert_int_equal(found.poly, poly);
    }
}

static void random_bits_seldom_pass_for_a_check(void **state)
{
    (void)state;
    gen_random random = {2};
    size_t claims = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const size_t count = 2 + trial % 10;
        for (size_t row = 0; row < count; row++) {
            gen_bits(&(gen_random){trial}, DATA_BITS, cells[row]);
            gen_bits(&random, 16, cells[row] + DATA_BITS - trial % 3 * 4);
        }
        checksum found;
        claims += find(count, DATA_BITS + 16 - trial % 3 * 4, &found);
    }
    print_message("%zu false checks in %d\n", claims, TRIALS);
    assert_in_range(claims, 0, TRIALS / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_crc_is_found),
                                       cmocka_unit_test(random_bits_seldom_pass_for_a_check)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
