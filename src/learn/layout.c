#include "learn/layout.h"

#include <stdlib.h>
#include <string.h>

#include "learn/widths.h"
#include "support/numeric.h"

/* A make relies on a column only if the chance that it rolls is under this... */
static const double SAFE_CHANCE = 0.05;
/* ...or under these, where it cannot do without the column. */
static const double MOST_BUTTON_CHANCE = 0.93;
static const double MOST_DIGIT_CHANCE = 0.15;          /* for the rest of a button's hex digit */
static const double MOST_UNPROVEN_BUTTON_CHANCE = 0.5; /* with no second press to go by */
static const double MOST_SERIAL_CHANCE = 0.75;
/* A wrong check would lose a rolling code's later presses, so it needs odds of 4,000 to 1. */
static const double SURE_CHECK_ODDS_BITS = 12;
enum {
    SHORTEST_SERIAL_BITS = 12,
    WIDEST_UNPROVEN_LIST = 24 /* so many bits that change are more likely a rolling code */
};

size_t layout_count(const layout *found, unsigned roles)
{
    size_t count = 0;
    for (size_t column = 0; column < MOST_MAKE_BITS; column++) {
        count += (found->roles[column] & roles) != 0;
    }
    return count;
}

uint64_t layout_value(const frame_table *table, const layout *found, size_t row, unsigned roles)
{
    uint64_t value = 0;
    for (size_t column = 0; column < table->width; column++) {
        if (found->roles[column] & roles) {
            value = value << 1 | (table->rows[row][column] == '1');
        }
    }
    return value;
}

bool layout_rolls(const layout *found)
{
    return !found->lists_codes && layout_count(found, ROLE_COUNTER | ROLE_ROLLING) > 0;
}

size_t layout_proof_bits(const frame_table *table, const layout *found)
{
    /* A loop gives a stranger as many tries as it has bits. */
    const size_t tries_bits = table->format.is_cyclic ? bits_to_count(table->width) : 0;
    const size_t bits = layout_count(found, ROLE_FIXED | ROLE_CHECK);
    return bits - LESSER(bits, tries_bits);
}

void layout_write_places(FILE *stream, const layout *found, unsigned roles)
{
    const char *space = "";
    for (size_t first = 0, end = 1; first < MOST_MAKE_BITS; first = end++) {
        if (found->roles[first] & roles) {
            while (end < MOST_MAKE_BITS && found->roles[end] & roles) {
                end++;
            }
            fprintf(stream, first + 1 == end ? "%s%zu" : "%s%zu-%zu", space, first, end - 1);
            space = " ";
        }
    }
}

static bool must_differ(size_t group, size_t other)
{
    return group != other && group != GROUP_UNUSED && other != GROUP_UNUSED &&
           (group_is_button(group) || group_is_button(other));
}

/* The least chance of rolling that must be accepted for some column to tell each two groups apart.
 * Infinite if none does. Sets the two rows that are hardest to tell. */
static double needed_chance(const frame_table *table, const segmentation *fields, layout *found)
{
    const size_t *groups = found->sorted.groups;
    size_t columns[MOST_MAKE_BITS];
    size_t count = 0;
    for (size_t column = 0; column < table->width; column++) {
        columns[count] = column;
        count += fields->types[column] == COLUMN_BY_GROUP;
    }
    double needed = 0;
    for (size_t row = 1; row < table->count; row++) {
        for (size_t other = 0; other < row; other++) {
            double least = must_differ(groups[row], groups[other]) ? INFINITY : 0;
            for (const size_t *column = columns; least > needed && column < columns + count;
                 column++) {
                if (table->rows[row][*column] != table->rows[other][*column]) {
                    least = fmin(least, fields->rolling_chances[*column]);
                }
            }
            if (least > needed) {
                needed = least;
                found->confused[0] = other;
                found->confused[1] = row;
            }
        }
    }
    return needed;
}

static void find_check(const frame_table *table, layout *found)
{
    const char *rows[MOST_SAMPLES];
    bit_table used = {rows, 0, table->width};
    for (size_t row = 0; row < table->count; row++) {
        rows[used.count] = table->rows[row];
        used.count += found->sorted.groups[row] != GROUP_UNUSED;
    }
    /* No check covers a bit that flips alone, so one that ends the frame would hide the check. */
    used.width -= found->sorted.toggle_column == table->width - 1;
    if (!checksum_find(&used, &found->check)) {
        found->check = (checksum){0};
    }
}

/* Each code of a list is taken as it is, so every column that changes helps to tell it. */
static void treat_as_list(const frame_table *table, const layout *found, segmentation *fields)
{
    fields->counter = (counter_place){0};
    for (size_t column = 0; column < table->width; column++) {
        const bool is_toggle = column == found->sorted.toggle_column;
        fields->rolling_chances[column] = is_toggle;
        if (fields->types[column] == COLUMN_VARIES && !is_toggle) {
            fields->types[column] = COLUMN_BY_GROUP;
        }
    }
}

static void assign_roles(const frame_table *table, const segmentation *fields, double button_chance,
                         layout *found)
{
    memset(found->roles, 0, sizeof found->roles);
    for (size_t column = 0; column < table->width; column++) {
        const column_type type = fields->types[column];
        const double chance = fields->rolling_chances[column];
        found->roles[column] = type == COLUMN_CHECKED                               ? ROLE_CHECK
                               : type == COLUMN_BY_GROUP && chance <= button_chance ? ROLE_BUTTON
                               : type == COLUMN_STILL && chance <= SAFE_CHANCE      ? ROLE_FIXED
                               : type != COLUMN_STILL || chance > 0.5               ? ROLE_ROLLING
                                                                                    : ROLE_UNSURE;
    }
    /* The counter ends where a column has another use. */
    found->counter = fields->counter;
    for (size_t weight = 0; weight < found->counter.count; weight++) {
        uint8_t *role = &found->roles[counter_place_column(found->counter, weight)];
        if (!(*role & (ROLE_ROLLING | ROLE_UNSURE))) {
            break;
        }
        *role = ROLE_COUNTER;
    }
}

/* With the rest of its digit, a button that was not recorded does not get another's name. */
static void widen_buttons(const frame_table *table, const segmentation *fields,
                          double button_chance, layout *found)
{
    for (size_t first = 0; first < table->width; first += DIGIT_BITS) {
        const size_t count = LESSER((size_t)DIGIT_BITS, table->width - first);
        const bool has_button = memchr(found->roles + first, ROLE_BUTTON, count) != NULL;
        for (size_t column = first; has_button && column < first + count; column++) {
            if (fields->types[column] == COLUMN_STILL &&
                fields->rolling_chances[column] <= fmax(button_chance, MOST_DIGIT_CHANCE) &&
                layout_count(found, ROLE_BUTTON) < MOST_NUMBER_BITS) {
                found->roles[column] = ROLE_BUTTON;
            }
        }
    }
}

/* A short serial beside a counter takes the still columns that are least likely to count. */
static void widen_serial(const frame_table *table, const segmentation *fields, layout *found)
{
    while (layout_count(found, ROLE_FIXED) < SHORTEST_SERIAL_BITS) {
        size_t best = table->width;
        double best_chance = MOST_SERIAL_CHANCE;
        for (size_t column = 0; column < table->width; column++) {
            if (fields->types[column] == COLUMN_STILL &&
                !(found->roles[column] & (ROLE_FIXED | ROLE_BUTTON)) &&
                fields->rolling_chances[column] < best_chance) {
                best = column;
                best_chance = fields->rolling_chances[column];
            }
        }
        if (best == table->width) {
            return;
        }
        found->roles[best] = ROLE_FIXED;
    }
}

/* A field holds no more bits than this, and so many leave no two codes alike. */
static void limit_buttons(const frame_table *table, layout *found)
{
    for (size_t column = 0, count = 0; column < table->width; column++) {
        if (found->roles[column] == ROLE_BUTTON && ++count > MOST_NUMBER_BITS) {
            found->roles[column] = ROLE_UNSURE;
        }
    }
}

/* A check that starts after bits which have yet to roll may in truth cover them too. */
static bool check_is_sure(const layout *found)
{
    const checksum *check = &found->check;
    const bool is_copy = check->over_count == check->at_count;
    bool is_sure = check->odds_bits >= SURE_CHECK_ODDS_BITS && !check->has_rival;
    for (size_t column = 0; !is_copy && column < check->over_first; column++) {
        is_sure = is_sure && found->roles[column] & (ROLE_FIXED | ROLE_BUTTON);
    }
    return is_sure;
}

static layout_outcome fit_roles(const frame_table *table, bool is_lenient, layout *found)
{
    segmentation fields;
    if (!segmentation_find(table, &found->sorted, &found->check, &fields)) {
        return LAYOUT_OUT_OF_MEMORY;
    }
    found->varies = fields.varies;
    if (found->lists_codes) {
        treat_as_list(table, found, &fields);
    }
    const double needed = needed_chance(table, &fields, found);
    const double most = found->varies ? MOST_BUTTON_CHANCE : MOST_UNPROVEN_BUTTON_CHANCE;
    const layout_outcome outcome = isinf(needed)                  ? LAYOUT_SAME_BITS
                                   : needed > most && !is_lenient ? LAYOUT_DOUBTFUL_BITS
                                                                  : LAYOUT_FOUND;
    if (!found->varies && needed > SAFE_CHANCE && outcome == LAYOUT_FOUND) {
        /* Nothing was seen to roll, and the buttons lie in what might: so it does not. */
        memset(fields.rolling_chances, 0, sizeof fields.rolling_chances);
    }
    /* Columns of one field have about the same chance, so a margin keeps the field whole. */
    const double button_chance =
        outcome == LAYOUT_FOUND ? fmax(SAFE_CHANCE, needed + fmin(needed, 1 - needed) / 2) : 0;
    assign_roles(table, &fields, button_chance, found);
    /* One button shows nothing of where the others differ, and most remotes send them last. */
    if (layout_count(found, ROLE_BUTTON) == 0 && !layout_rolls(found) &&
        found->roles[table->width - 1] == ROLE_FIXED) {
        found->roles[table->width - 1] = ROLE_BUTTON;
    }
    limit_buttons(table, found);
    widen_buttons(table, &fields, button_chance, found);
    widen_serial(table, &fields, found);
    if (layout_rolls(found) && !check_is_sure(found)) {
        memset(found->roles + found->check.at_first, ROLE_ROLLING, found->check.at_count);
        found->check = (checksum){0};
    }
    return outcome;
}

layout_outcome layout_refit(const frame_table *table, layout *found)
{
    find_check(table, found);
    return fit_roles(table, true, found);
}

/* A knob or a cycle of codes looks like a rolling part that hides the button. Its codes come back
 * in other presses, though; or else each button was pressed just once, and few bits change. */
static bool may_list_codes(const frame_table *table, const layout *by_label)
{
    size_t presses = 1;
    for (size_t row = 1; row < table->count; row++) {
        presses += table->samples[row]->press != table->samples[row - 1]->press;
    }
    return grouping_code_recurs(table, &by_label->sorted) ||
           (presses == table->heard->button_count && by_label->counter.count == 0 &&
            layout_count(by_label, ROLE_ROLLING) < WIDEST_UNPROVEN_LIST);
}

static bool fits_with_closing_value(const frame_table *table, const layout *start, layout *found)
{
    for (size_t count = BYTE_BITS; count >= DIGIT_BITS; count /= 2) {
        for (size_t first = 0; first + count <= table->width; first++) {
            *found = *start;
            if (grouping_close_by_value(table, first, count, &found->sorted) &&
                fit_roles(table, false, found) == LAYOUT_FOUND) {
                return true;
            }
        }
    }
    return false;
}

/* Tries the ways to group the rows, until one has bits that tell the groups apart. */
static layout_outcome fit_some_grouping(const frame_table *table, layout *start, layout *found)
{
    *found = *start;
    if (grouping_close_by_time(table, &found->sorted) &&
        fit_roles(table, false, found) == LAYOUT_FOUND) {
        return LAYOUT_FOUND;
    }
    *found = *start;
    const layout_outcome by_label = fit_roles(table, false, found);
    if (by_label == LAYOUT_FOUND || !found->varies) {
        return by_label;
    }
    const bool may_list = may_list_codes(table, found);
    if (!may_list && fits_with_closing_value(table, start, found)) {
        return LAYOUT_FOUND;
    }
    *found = *start;
    found->lists_codes = may_list;
    return fit_roles(table, false, found);
}

layout_outcome layout_find(const frame_table *table, layout *found)
{
    layout *start = calloc(1, sizeof *start);
    if (!start) {
        return LAYOUT_OUT_OF_MEMORY;
    }
    grouping_by_label(table, &start->sorted);
    find_check(table, start);
    const layout_outcome outcome = fit_some_grouping(table, start, found);
    free(start);
    /* A fixed code with so few can list its buttons' codes instead. */
    const size_t steady_bits = layout_count(found, ROLE_FIXED | ROLE_BUTTON | ROLE_CHECK);
    return outcome == LAYOUT_FOUND && layout_rolls(found) &&
                   steady_bits < LESSER((size_t)SHORTEST_SERIAL_BITS, table->width / 2)
               ? LAYOUT_NO_SERIAL
               : outcome;
}
