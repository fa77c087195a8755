#include "learn/fields.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "support/numeric.h"

/* A counter is claimed when it describes its columns in fewer bits than chance does: fewer by what
 * it takes to say where it lies, and by this margin (odds of 64 to 1). */
static const double COUNTER_MARGIN_BITS = 6;
/* Real counters are wider than a few presses can show, so their high bits stand still. */
static const double STILL_HIGH_BITS_BONUS = 4;
/* What a step costs: nearly all are 1, a second frame may repeat the count, presses get missed. */
static const double UNIT_STEP_BITS = 0.2;
static const double NO_STEP_BITS = 4;
/* A random bit flips at every second press; a button's, at most at one in four. */
static const double BUTTON_FLIP_SHARE = 0.25;
static const double RANDOM_FLIP_SHARE = 0.3;
enum {
    WIDEST_COUNTER = 32,
    MOST_COUNTERS = 4,
    MOST_BUTTON_FIELDS = 3,
    FEWEST_TO_JUDGE = 3, /* messages */
    ENOUGH_TO_JUDGE = 6,
    WIDEST_BUTTONS = 8,     /* a PT2262's four data pins */
    BUTTON_GAP_COLUMNS = 3, /* of buttons that were not pressed */
    MESSAGES_PER_VALUE = 4, /* by when random bits would have shown their other values */
    SURELY_RANDOM_COLUMNS = 12,
    STILL_BY_CHANCE_BITS = 9 /* random columns may stand still with odds up to 2^9 to 1 against */
};

typedef struct {
    size_t first, end;
} column_range;

static size_t flips_in(const bit_table *table, size_t column)
{
    size_t flips = 0;
    for (size_t row = 1; row < table->count; row++) {
        flips += table->rows[row][column] != table->rows[row - 1][column];
    }
    return flips;
}

static double flip_share(const bit_table *table, size_t column)
{
    return (double)flips_in(table, column) / (double)(table->count - 1);
}

/* What it takes to describe a column without a counter. One that seldom flips is cheap. */
static double plain_bits(const bit_table *table, size_t column)
{
    const double share = fmin(flip_share(table, column), 0.5);
    return share > 0
               ? -(share * log2(share) + (1 - share) * log2(1 - share)) * (double)(table->count - 1)
               : 0;
}

typedef struct {
    long low_column;
    long width;
    unsigned char way;
    double saved_bits;
} counter;

static long counter_column(counter count, long weight)
{
    return count.low_column + (count.way & COUNTS_LOW_BIT_FIRST ? weight : -weight);
}

/* What it takes to describe the columns as that counter; infinite unless most steps are 1. */
static double counting_bits(const bit_table *table, counter count)
{
    const uint64_t mask = ((uint64_t)1 << (uint64_t)count.width) - 1;
    double bits = 0;
    size_t unit_steps = 0;
    uint64_t previous = 0;
    for (size_t row = 0; row < table->count; row++) {
        uint64_t value = 0;
        for (long weight = count.width; weight-- > 0;) {
            value = 2 * value + (table->rows[row][counter_column(count, weight)] == '1');
        }
        const uint64_t step =
            (count.way & COUNTS_DOWN ? previous - value : value - previous) & mask;
        if (row > 0) {
            bits += step == 1   ? UNIT_STEP_BITS
                    : step == 0 ? NO_STEP_BITS
                                : 2 + 2 * log2((double)step);
            unit_steps += step == 1;
        }
        previous = value;
    }
    return 2 * unit_steps >= table->count - 1 ? bits : INFINITY;
}

static bool marked(const bit_table *table, const char *marks, long column, field_kind kind)
{
    return column >= 0 && column < (long)table->width && marks[column] == (char)kind;
}

/* Tries each width that ends in a changing column. */
static void widen_counter(const bit_table *table, const char *marks, counter tried, counter *best)
{
    double plain = 0;
    for (tried.width = 1; tried.width <= WIDEST_COUNTER; tried.width++) {
        const long top = counter_column(tried, tried.width - 1);
        if (!marked(table, marks, top, FIELD_CHANGING)) {
            return;
        }
        plain += plain_bits(table, (size_t)top);
        const bool still_above =
            marked(table, marks, counter_column(tried, tried.width), FIELD_FIXED) &&
            marked(table, marks, counter_column(tried, tried.width + 1), FIELD_FIXED);
        const double counting = counting_bits(table, tried);
        if (isinf(counting)) {
            return;
        }
        tried.saved_bits = plain - counting + (still_above ? STILL_HIGH_BITS_BONUS : 0);
        /* A bit that toggles is no counter, and two that count amid random ones are a fluke. */
        if (tried.width > (still_above ? 1 : 2) && tried.saved_bits > best->saved_bits) {
            *best = tried;
        }
    }
}

static bool mark_counter(const bit_table *table, char *marks, unsigned char *ways)
{
    const unsigned char way_count = (COUNTS_DOWN | COUNTS_LOW_BIT_FIRST) + 1;
    counter best = {0};
    double places = 0;
    for (long column = 0; column < (long)table->width; column++) {
        for (unsigned char way = 0; way < way_count && marks[column] == FIELD_CHANGING; way++) {
            widen_counter(table, marks, (counter){.low_column = column, .way = way}, &best);
            places++;
        }
    }
    if (best.width == 0 || best.saved_bits < log2(places) + COUNTER_MARGIN_BITS) {
        return false;
    }
    for (long weight = 0; weight < best.width; weight++) {
        marks[counter_column(best, weight)] = FIELD_COUNTER;
        ways[counter_column(best, weight)] = best.way;
    }
    return true;
}

/* From a changing column to the last that follows with at most `gap` fixed ones between. */
static column_range block_from(const bit_table *table, const char *marks, size_t first, size_t gap)
{
    column_range block = {first, first + 1};
    for (size_t column = block.end; column < table->width && column <= block.end + gap; column++) {
        if (marks[column] == FIELD_CHANGING) {
            block.end = column + 1;
        } else if (marks[column] != FIELD_FIXED) {
            break;
        }
    }
    return block;
}

static size_t distinct_values(const bit_table *table, column_range block)
{
    size_t distinct = 0;
    for (size_t row = 0; row < table->count; row++) {
        size_t same = 0;
        while (memcmp(table->rows[same] + block.first, table->rows[row] + block.first,
                      block.end - block.first) != 0) {
            same++;
        }
        distinct += same == row;
    }
    return distinct;
}

/* Buttons may lie right beside an encrypted field. Several presses are needed to see that. */
static column_range without_calm_edges(const bit_table *table, column_range block)
{
    if (table->count < ENOUGH_TO_JUDGE) {
        return block;
    }
    while (block.first < block.end && flip_share(table, block.first) < BUTTON_FLIP_SHARE) {
        block.first++;
    }
    while (block.first < block.end && flip_share(table, block.end - 1) < BUTTON_FLIP_SHARE) {
        block.end--;
    }
    return block;
}

static bool looks_random(const bit_table *table, column_range block)
{
    double flips = 0;
    for (size_t column = block.first; column < block.end; column++) {
        flips += flip_share(table, column);
    }
    const size_t width = block.end - block.first;
    const size_t narrowest =
        table->count >= ENOUGH_TO_JUDGE ? WIDEST_BUTTONS : SURELY_RANDOM_COLUMNS;
    /* A byte has only so many values, and a receiver may hear one message twice. */
    const size_t expected = width > WIDEST_BUTTONS ? table->count : LESSER(table->count, 128);
    return width >= narrowest && flips >= RANDOM_FLIP_SHARE * (double)width &&
           4 * distinct_values(table, block) > 3 * expected;
}

static void mark_random(const bit_table *table, char *marks)
{
    const size_t gap = STILL_BY_CHANCE_BITS / (table->count - 1);
    for (size_t column = 0; column < table->width; column++) {
        if (marks[column] == FIELD_CHANGING) {
            const column_range block = block_from(table, marks, column, gap);
            const column_range core = without_calm_edges(table, block);
            if (looks_random(table, core)) {
                memset(marks + core.first, FIELD_RANDOM, core.end - core.first);
            }
            column = block.end - 1;
        }
    }
}

/* A narrow field of few values. A checksum in a rolling code is narrow too, but takes many. */
static void mark_buttons(const bit_table *table, char *marks, bool rolling)
{
    for (size_t column = 0; column < table->width; column++) {
        if (marks[column] == FIELD_CHANGING) {
            const column_range block = block_from(table, marks, column, BUTTON_GAP_COLUMNS);
            const size_t width = block.end - block.first;
            size_t changes = 0;
            for (size_t row = 1; row < table->count; row++) {
                changes +=
                    memcmp(table->rows[row] + column, table->rows[row - 1] + column, width) != 0;
            }
            const size_t values = distinct_values(table, block);
            const bool recurs = values < table->count;
            /* A code that ends each press makes buttons change often, but among few values. */
            const bool is_steady =
                2 * changes <= table->count - 1 || (log2((double)values) < (double)width &&
                                                    values * MESSAGES_PER_VALUE <= table->count);
            if (rolling ? is_steady && width <= WIDEST_BUTTONS
                        : width <= (recurs ? 2 : 1) * (size_t)WIDEST_BUTTONS) {
                memset(marks + block.first, FIELD_BUTTON, width);
            }
            column = block.end - 1;
        }
    }
}

/* Buttons may be sent twice, or show in a checksum. More such fields are something else. */
static void unmark_scattered_buttons(const bit_table *table, char *marks)
{
    size_t fields = 0;
    for (size_t column = 0; column < table->width; column++) {
        fields +=
            marks[column] == FIELD_BUTTON && (column == 0 || marks[column - 1] != FIELD_BUTTON);
    }
    for (size_t column = 0; fields > MOST_BUTTON_FIELDS && column < table->width; column++) {
        if (marks[column] == FIELD_BUTTON) {
            marks[column] = flips_in(table, column) > 0 ? FIELD_CHANGING : FIELD_FIXED;
        }
    }
}

void fields_mark(const bit_table *table, size_t check_first, size_t check_count, char *marks,
                 unsigned char *ways)
{
    for (size_t column = 0; column < table->width; column++) {
        marks[column] = flips_in(table, column) > 0 ? FIELD_CHANGING : FIELD_FIXED;
        ways[column] = 0;
        for (size_t row = 0; row < table->count; row++) {
            marks[column] = table->rows[row][column] == ' ' ? FIELD_PARTIAL : marks[column];
        }
    }
    memset(marks + check_first, FIELD_CHECK, check_count);
    if (table->count < FEWEST_TO_JUDGE) {
        return;
    }
    size_t counters = 0;
    while (counters < MOST_COUNTERS && mark_counter(table, marks, ways)) {
        counters++;
    }
    mark_random(table, marks);
    mark_buttons(table, marks, counters > 0 || memchr(marks, FIELD_RANDOM, table->width));
    unmark_scattered_buttons(table, marks);
}
