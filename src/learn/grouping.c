#include "learn/grouping.h"

#include <string.h>

#include "support/numeric.h"

static const double CLOSING_DELAY_S = 0.6;
enum {
    STRANGER_COLUMNS = 5, /* of its serial, in which a stranger stands alone */
    AGREEMENT_REACH =
        2, /* columns either side; within random bits, the rest would not agree there */
    /* With fewer rows, random bits often pass for a closing code, so it must also follow closely.
     */
    SELF_EVIDENT_ROWS = 10
};

static size_t button_of(const frame_table *table, size_t row)
{
    return table->samples[row]->button;
}

static bool same_code(const frame_table *table, const grouping *sorted, size_t one, size_t other)
{
    const size_t before = LESSER(sorted->toggle_column, table->width);
    const size_t after = LESSER(before + 1, table->width);
    return memcmp(table->rows[one], table->rows[other], before) == 0 &&
           memcmp(table->rows[one] + after, table->rows[other] + after, table->width - after) == 0;
}

/* The columns in which a row and its copies stand against all the rest, where those agree in the
 * columns around too. `ones` counts each column's ones. */
static size_t lone_columns(const frame_table *table, const size_t *ones, size_t row, size_t copies)
{
    const char *bits = table->rows[row];
    size_t count = 0;
    for (size_t column = 0; column < table->width; column++) {
        bool is_lone = true;
        for (size_t near = column - LESSER(column, AGREEMENT_REACH);
             is_lone && near <= column + AGREEMENT_REACH && near < table->width; near++) {
            const size_t same = bits[near] == '1' ? ones[near] : table->count - ones[near];
            is_lone = same <= copies || (near != column && same == table->count);
        }
        count += is_lone;
    }
    return count;
}

/* A neighbour's serial would pass for a rolling part, and the make would then name any remote. */
static void mark_strangers(const frame_table *table, const bool *is_shared, grouping *sorted)
{
    size_t ones[MOST_MAKE_BITS] = {0};
    for (size_t row = 0; row < table->count; row++) {
        for (size_t column = 0; column < table->width; column++) {
            ones[column] += table->rows[row][column] == '1';
        }
    }
    for (size_t row = 0; row < table->count; row++) {
        size_t copies = 0;
        size_t rivals = 0; /* its button's rows with another code of their own */
        bool has_own_press = true;
        for (size_t other = 0; other < table->count; other++) {
            if (same_code(table, sorted, row, other)) {
                copies++;
            } else if (button_of(table, other) == button_of(table, row)) {
                rivals += !is_shared[other];
                has_own_press &= table->samples[other]->press != table->samples[row]->press;
            }
        }
        /* Two codes that come equally often, and again, are a button's two codes in turn. */
        const bool is_outnumbered = copies == 1 ? rivals > 0 : rivals > copies;
        if (has_own_press && is_outnumbered && table->count > 2 * copies &&
            lone_columns(table, ones, row, copies) >= STRANGER_COLUMNS) {
            sorted->groups[row] = GROUP_UNUSED;
            sorted->stranger_count++;
        }
    }
}

/* Where every row of a button is odd, none of them is a stranger. */
static void restore_lost_buttons(const frame_table *table, grouping *sorted)
{
    bool has_row[MOST_BUTTONS] = {false};
    for (size_t row = 0; row < table->count; row++) {
        has_row[button_of(table, row)] |= sorted->groups[row] != GROUP_UNUSED;
    }
    for (size_t row = 0; row < table->count; row++) {
        if (!has_row[button_of(table, row)]) {
            sorted->groups[row] = button_of(table, row);
            sorted->stranger_count--;
        }
    }
}

/* The one column in which two rows differ; NO_TOGGLE if there are none, or more. */
static size_t lone_flip(const frame_table *table, size_t one, size_t other)
{
    size_t flip = NO_TOGGLE;
    for (size_t column = 0; column < table->width; column++) {
        if (table->rows[one][column] != table->rows[other][column]) {
            if (flip != NO_TOGGLE) {
                return NO_TOGGLE;
            }
            flip = column;
        }
    }
    return flip;
}

/* In one button alone, such a flip may as well be damage, or the step to another code. */
static size_t find_toggle(const frame_table *table)
{
    size_t first_buttons[NO_TOGGLE + 1] = {0}; /* counted from 1 */
    size_t toggle = NO_TOGGLE;
    for (size_t row = 0; row < table->count; row++) {
        const size_t button = button_of(table, row);
        for (size_t other = 0; other < row; other++) {
            const size_t flip =
                button_of(table, other) == button ? lone_flip(table, row, other) : NO_TOGGLE;
            first_buttons[flip] = first_buttons[flip] ? first_buttons[flip] : button + 1;
            if (flip == NO_TOGGLE || first_buttons[flip] == button + 1) {
                continue;
            }
            if (toggle != NO_TOGGLE && toggle != flip) {
                return NO_TOGGLE; /* several are the low bits of a number */
            }
            toggle = flip;
        }
    }
    return toggle;
}

static void find_shared_codes(const frame_table *table, const grouping *sorted, bool *is_shared)
{
    for (size_t row = 0; row < table->count; row++) {
        for (size_t other = 0; other < table->count && !is_shared[row]; other++) {
            is_shared[row] = button_of(table, other) != button_of(table, row) &&
                             same_code(table, sorted, row, other);
        }
    }
}

/* A button that sends nothing else keeps a shared code. */
static void mark_shared_codes(const frame_table *table, const bool *is_shared, grouping *sorted)
{
    bool has_own[MOST_BUTTONS] = {false};
    for (size_t row = 0; row < table->count; row++) {
        has_own[button_of(table, row)] |= !is_shared[row] && sorted->groups[row] != GROUP_UNUSED;
    }
    for (size_t row = 0; row < table->count; row++) {
        if (!is_shared[row] || !has_own[button_of(table, row)] ||
            sorted->groups[row] == GROUP_UNUSED) {
            continue;
        }
        size_t first_copy = row;
        bool is_kept = false;
        for (size_t other = 0; other < table->count; other++) {
            if (same_code(table, sorted, row, other)) {
                first_copy = LESSER(first_copy, other);
                is_kept = is_kept || !has_own[button_of(table, other)];
            }
        }
        sorted->groups[row] = is_kept ? GROUP_UNUSED : GROUP_SHARED + first_copy;
    }
}

void grouping_by_label(const frame_table *table, grouping *sorted)
{
    for (size_t row = 0; row < table->count; row++) {
        sorted->groups[row] = button_of(table, row);
    }
    sorted->stranger_count = 0;
    sorted->toggle_column = find_toggle(table);
    bool is_shared[MOST_SAMPLES] = {false};
    find_shared_codes(table, sorted, is_shared);
    /* Two presses of a rolling code may happen to be alike, and must not outvote a third. */
    if (table->count > 3 || table->heard->button_count > 1 || grouping_code_recurs(table, sorted)) {
        mark_strangers(table, is_shared, sorted);
        restore_lost_buttons(table, sorted);
    }
    mark_shared_codes(table, is_shared, sorted);
}

/* A toggle flips one bit of its own button's code, and leaves it far from the other buttons'. */
static bool is_toggled(const frame_table *table, size_t row)
{
    bool is_near_another = table->heard->button_count == 1;
    for (size_t other = 0; other < table->count && !is_near_another; other++) {
        is_near_another = button_of(table, other) != button_of(table, row) &&
                          lone_flip(table, row, other) != NO_TOGGLE;
    }
    return !is_near_another && lone_flip(table, row, row - 1) != NO_TOGGLE;
}

bool grouping_close_by_time(const frame_table *table, grouping *sorted)
{
    bool found = false;
    for (size_t row = 1; row < table->count; row++) {
        const size_t press = table->samples[row]->press;
        const bool is_last = row + 1 == table->count || table->samples[row + 1]->press != press;
        if (is_last && table->samples[row - 1]->press == press &&
            group_is_button(sorted->groups[row]) && group_is_button(sorted->groups[row - 1]) &&
            !is_toggled(table, row)) {
            sorted->groups[row] = GROUP_CLOSING;
            found = true;
        }
    }
    return found;
}

/* Whether each button sends `value` in these columns, never twice running, and just one other. */
static bool closes_presses(const frame_table *table, const grouping *sorted, const char *value,
                           size_t first, size_t count)
{
    const char *own[MOST_BUTTONS] = {NULL};
    bool closes[MOST_BUTTONS] = {false};
    for (size_t row = 0; row < table->count; row++) {
        const size_t button = sorted->groups[row];
        const char *bits = table->rows[row] + first;
        const sample *sent = table->samples[row];
        if (!group_is_button(button)) {
            continue;
        }
        if (memcmp(bits, value, count) != 0) {
            if (own[button] && memcmp(bits, own[button], count) != 0) {
                return false;
            }
            own[button] = bits;
            continue;
        }
        if (row > 0 && table->samples[row - 1]->recording == sent->recording &&
            (memcmp(table->rows[row - 1] + first, value, count) == 0 ||
             (table->count < SELF_EVIDENT_ROWS &&
              sent->time.from_s > table->samples[row - 1]->time.to_s + CLOSING_DELAY_S))) {
            return false;
        }
        closes[button] |= row > 0 && table->samples[row - 1]->recording == sent->recording;
    }
    bool all_close = true;
    for (size_t button = 0; button < table->heard->button_count; button++) {
        all_close = all_close && own[button] && closes[button];
    }
    return all_close;
}

bool grouping_close_by_value(const frame_table *table, size_t first, size_t count, grouping *sorted)
{
    const size_t tried_rows = LESSER(table->count, (size_t)MOST_BUTTON_SAMPLES);
    for (size_t tried = 0; tried < tried_rows; tried++) {
        const char *value = table->rows[tried] + first;
        if (!closes_presses(table, sorted, value, first, count)) {
            continue;
        }
        for (size_t row = 0; row < table->count; row++) {
            if (group_is_button(sorted->groups[row]) &&
                memcmp(table->rows[row] + first, value, count) == 0) {
                sorted->groups[row] = GROUP_CLOSING;
            }
        }
        return true;
    }
    return false;
}

bool grouping_code_recurs(const frame_table *table, const grouping *sorted)
{
    for (size_t row = 0; row < table->count; row++) {
        for (size_t other = 0; sorted->groups[row] != GROUP_UNUSED && other < row; other++) {
            if (table->samples[other]->press != table->samples[row]->press &&
                sorted->groups[other] == sorted->groups[row] &&
                same_code(table, sorted, row, other)) {
                return true;
            }
        }
    }
    return false;
}
