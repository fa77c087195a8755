/* Marking the fields of lined-up messages, and sorting messages by transmitter. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "generator/generator.h"
#include "inspect/values.h"
#include "learn/fields.h"
#include "learn/presses.h"
#include "support/numeric.h"

enum {
    MOST_ROWS = 16,
    WIDTH = 72,
    TRIALS = 300
};

typedef struct {
    char rows[MOST_ROWS][WIDTH + 1];
    size_t count;
    char marks[WIDTH + 1];
    unsigned char ways[WIDTH];
} sheet;

/* Copies of one random message. */
static sheet sheet_of(gen_random *random, size_t count)
{
    sheet made = {.count = count};
    gen_bits(random, WIDTH, made.rows[0]);
    for (size_t row = 1; row < count; row++) {
        memcpy(made.rows[row], made.rows[0], WIDTH);
    }
    return made;
}

static void put_number(char *bits, size_t count, size_t value, bool low_bit_first)
{
    for (size_t weight = 0; weight < count; weight++) {
        bits[low_bit_first ? weight : count - 1 - weight] = (char)('0' + (value >> weight & 1U));
    }
}

static void scramble(sheet *table, gen_random *random, size_t first, size_t count)
{
    for (size_t row = 0; row < table->count; row++) {
        char bits[WIDTH + 1];
        gen_bits(random, count, bits);
        memcpy(table->rows[row] + first, bits, count);
    }
}

static void mark(sheet *table)
{
    const char *rows[MOST_ROWS];
    for (size_t row = 0; row < table->count; row++) {
        rows[row] = table->rows[row];
    }
    fields_mark(&(bit_table){rows, table->count, WIDTH}, 0, 0, table->marks, table->ways);
}

static size_t marked(const sheet *table, field_kind kind, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t column = first; column < end; column++) {
        count += table->marks[column] == (char)kind;
    }
    return count;
}

/* Serial 0-27, buttons 28-31, a 16-bit counter 32-47, and 24 encrypted bits. */
static void a_rolling_code_is_split_into_its_fields(void **state)
{
    (void)state;
    gen_random random = {1};
    size_t right = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const unsigned way = trial % 4;
        const bool low_bit_first = way & COUNTS_LOW_BIT_FIRST;
        sheet table = sheet_of(&random, 8);
        scramble(&table, &random, 48, 24);
        for (size_t row = 0; row < table.count; row++) {
            const size_t count = 7 * trial + row;
            put_number(table.rows[row] + 28, 4, row < 4 ? 2 : 4, false);
            put_number(table.rows[row] + 32, 16, way & COUNTS_DOWN ? ~count : count, low_bit_first);
        }
        mark(&table);
        const size_t low_column = low_bit_first ? 32 : 47;
        assert_int_equal(marked(&table, FIELD_FIXED, 0, 28), 28);
        right += marked(&table, FIELD_BUTTON, 29, 31) == 2 &&
                 table.marks[low_column] == FIELD_COUNTER && table.ways[low_column] == way &&
                 marked(&table, FIELD_RANDOM, 48, 72) >= 22;
    }
    print_message("all fields right in %zu of %d\n", right, TRIALS);
    assert_in_range(right, TRIALS * 9 / 10, TRIALS);
}

static void random_bits_seldom_pass_for_a_counter(void **state)
{
    (void)state;
    gen_random random = {2};
    size_t counters = 0;
    size_t randoms = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        sheet table = sheet_of(&random, 3 + trial % 10);
        scramble(&table, &random, 8, 32);
        mark(&table);
        counters += marked(&table, FIELD_COUNTER, 0, WIDTH) > 0;
        randoms += marked(&table, FIELD_RANDOM, 8, 40) >= 24;
        assert_int_equal(marked(&table, FIELD_FIXED, 40, WIDTH), WIDTH - 40);
    }
    print_message("%zu false counters and %zu random fields in %d\n", counters, randoms, TRIALS);
    assert_in_range(counters, 0, TRIALS / 50);
    assert_in_range(randoms, TRIALS * 9 / 10, TRIALS);
}

static void a_counter_may_skip_presses(void **state)
{
    (void)state;
    static const size_t counts[] = {10, 11, 12, 13, 19, 20, 21, 23};
    sheet table = sheet_of(&(gen_random){3}, COUNT_OF(counts));
    for (size_t row = 0; row < table.count; row++) {
        put_number(table.rows[row] + 16, 8, counts[row], false);
    }
    mark(&table);
    assert_memory_equal(table.marks + 16, "===ccccc=", 9);
}

static void buttons_pressed_in_turn_are_no_counter(void **state)
{
    (void)state;
    sheet table = sheet_of(&(gen_random){4}, 4);
    for (size_t row = 0; row < table.count; row++) {
        put_number(table.rows[row] + 20, 4, (size_t)1 << row, false);
    }
    mark(&table);
    assert_memory_equal(table.marks + 19, "=bbbb=", 6);
}

static void two_messages_show_only_what_changed(void **state)
{
    (void)state;
    gen_random random = {5};
    sheet table = sheet_of(&random, 2);
    scramble(&table, &random, 0, 32);
    mark(&table);
    for (size_t column = 0; column < WIDTH; column++) {
        const bool same = table.rows[0][column] == table.rows[1][column];
        assert_int_equal(table.marks[column], same ? FIELD_FIXED : FIELD_CHANGING);
    }
}

static void add_press(press_list *list, double time_s, const char *bits, int offset_hz)
{
    json_t *record = json_pack("{sf sf ss si sn ss ss si sn}", "time", time_s, "duration", 0.1,
                               "bits", bits, "offset_hz", offset_hz, "freq_hz", "modulation", "ook",
                               "coding", "pwm", "symbol_us", 400, "protocol");
    assert_non_null(record);
    presses_add(list, record, 0);
    json_decref(record);
}

static void assert_comparison(const press_list *list, size_t leader, size_t count,
                              const char *verdict)
{
    json_t *comparison = presses_compare(list, leader);
    assert_int_equal(json_array_size(json_object_get(comparison, "messages")), count);
    assert_string_equal(text_at(comparison, "verdict"), verdict);
    json_decref(comparison);
}

static void two_fobs_of_one_model_are_told_apart(void **state)
{
    (void)state;
    static const char *const codes[] = {"101100111000101001010010", "011010001011110000110100"};
    press_list list = {0};
    for (size_t at = 6; at-- > 0;) {
        add_press(&list, (double)at, codes[at % 2], 0);
    }
    presses_sort(&list);
    assert_comparison(&list, 0, 3, "fixed");
    assert_comparison(&list, 1, 3, "fixed");
    presses_clear(&list);
}

static void a_shared_preamble_does_not_join_distant_carriers(void **state)
{
    (void)state;
    press_list list = {0};
    add_press(&list, 0, "1010101010101010101100111000101001010010", 0);
    add_press(&list, 1, "1010101010101010011010001011110000110100", 90000);
    presses_sort(&list);
    assert_comparison(&list, 0, 0, "");
    presses_clear(&list);
}

static void wholly_scrambled_frames_are_compared(void **state)
{
    (void)state;
    gen_random random = {6};
    press_list list = {0};
    for (size_t at = 0; at < 12; at++) {
        char bits[WIDTH + 1];
        gen_bits(&random, WIDTH, bits);
        add_press(&list, (double)at, bits, 0);
    }
    presses_sort(&list);
    assert_comparison(&list, 0, 12, "rolling");
    presses_clear(&list);
}

static void messages_that_lost_their_start_are_lined_up(void **state)
{
    (void)state;
    static const char bits[] = "1111111101001110001010010100100110100010";
    press_list list = {0};
    add_press(&list, 0, bits + 2, 0);
    add_press(&list, 1, bits, 0);
    add_press(&list, 2, bits + 3, 0);
    presses_sort(&list);
    json_t *comparison = presses_compare(&list, 0);
    assert_string_equal(text_at(comparison, "marks"), "...=====================================");
    assert_string_equal(text_at(comparison, "verdict"), "fixed");
    json_decref(comparison);
    presses_clear(&list);
}

static void the_parts_of_one_press_count_once_and_the_list_is_bounded(void **state)
{
    (void)state;
    press_list list = {0};
    for (size_t at = 0; at < 50; at++) {
        add_press(&list, 0.11 * (double)at, "10110011", 0);
    }
    assert_int_equal(list.count, 1);
    for (size_t at = 0; at < MOST_PRESSES + 4; at++) {
        add_press(&list, 10 + (double)at, "10110011", 0);
    }
    assert_int_equal(list.left_out, 5);
    presses_sort(&list);
    assert_comparison(&list, 0, MOST_PRESSES, "fixed");
    presses_clear(&list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rolling_code_is_split_into_its_fields),
        cmocka_unit_test(random_bits_seldom_pass_for_a_counter),
        cmocka_unit_test(a_counter_may_skip_presses),
        cmocka_unit_test(buttons_pressed_in_turn_are_no_counter),
        cmocka_unit_test(two_messages_show_only_what_changed),
        cmocka_unit_test(two_fobs_of_one_model_are_told_apart),
        cmocka_unit_test(a_shared_preamble_does_not_join_distant_carriers),
        cmocka_unit_test(wholly_scrambled_frames_are_compared),
        cmocka_unit_test(messages_that_lost_their_start_are_lined_up),
        cmocka_unit_test(the_parts_of_one_press_count_once_and_the_list_is_bounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
