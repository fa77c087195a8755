#include "sources/file/pasted/table_layout.h"

#include "sources/file/pasted/run_list.h"
#include "support/numeric.h"

#define EVEN_STEP_RATIO 1.1F
#define LONGEST_PERIOD_RATIO 100 /* of a period to its pulse, on average */

/* Of one column's first rows. */
typedef struct {
    size_t values, levels, negatives;
    size_t changes, rises, steps_of_one, even_steps;
    double first, last, total;
    double unit_us; /* written in the cells */
} column_survey;

/* "1.194" is 1,194 unless the unit or another cell shows a fraction. */
static bool groups_thousands(const table_row *rows, size_t row_count, size_t column,
                             const column_name *name)
{
    bool may_all_be_fractions = name->role != ROLE_TIME;
    for (size_t i = 0; i < row_count; i++) {
        cell_value cell;
        if (read_cell_value(cell_at(&rows[i], column), false, &cell)) {
            if (cell.mark == MARK_DECIMAL || cell.unit_us > 1) {
                return false;
            }
            may_all_be_fractions &=
                cell.mark == MARK_EITHER && fabs(cell.value) >= SHORTEST_USUAL_US;
        }
    }
    return name->unit_us <= 1 && !may_all_be_fractions;
}

static column_survey survey(const table_row *rows, size_t row_count, size_t column, bool is_grouped)
{
    column_survey found = {0};
    double last_step = 0;
    for (size_t i = 0; i < row_count; i++) {
        cell_value cell;
        if (!read_cell_value(cell_at(&rows[i], column), is_grouped, &cell)) {
            continue;
        }
        const double value = cell.value * (cell.unit_us > 0 ? cell.unit_us : 1);
        const double step = found.values > 0 ? value - found.last : 0;
        found.first = found.values++ > 0 ? found.first : value;
        found.levels += value == 0 || fabs(value) == 1;
        found.negatives += value < 0;
        found.changes += step != 0;
        found.rises += step > 0;
        found.steps_of_one += step == 1;
        found.even_steps +=
            step < EVEN_STEP_RATIO * last_step && last_step < EVEN_STEP_RATIO * step;
        found.total += fabs(value);
        found.unit_us = cell.unit_us > 0 ? 1 : found.unit_us;
        found.last = value;
        last_step = step;
    }
    return found;
}

/* Leaves room for a bad cell, and for a count that starts again. */
static bool is_most(size_t count, const column_survey *column)
{
    return column->values > 2 && 8 * (count + 1) >= 7 * column->values;
}

static bool is_signed(const column_survey *column)
{
    return 4 * column->negatives >= column->values && 4 * column->negatives <= 3 * column->values;
}

/* The name decides, unless the values cannot be what it says. ROLE_UNKNOWN is left for numbers
 * that may be durations. */
static column_role settle_role(column_role named, const column_survey *column)
{
    const bool holds_levels = column->levels == column->values;
    if (named == ROLE_GROUP) {
        return is_most(column->changes, column) ? ROLE_IGNORED : ROLE_GROUP;
    }
    if (column->values == 0 || named == ROLE_IGNORED) {
        return ROLE_IGNORED;
    }
    if (holds_levels) {
        return named == ROLE_UNKNOWN || named == ROLE_LEVEL || named == ROLE_PULSE ? ROLE_LEVEL
                                                                                   : ROLE_IGNORED;
    }
    switch (named) {
    case ROLE_TIME:
        return is_most(column->rises, column)     ? ROLE_TIME
               : column->changes == column->rises ? ROLE_IGNORED /* a coarse clock */
                                                  : ROLE_DURATION;
    case ROLE_PULSE:
    case ROLE_GAP:
        return is_most(column->steps_of_one, column) ? ROLE_INDEX
               : is_signed(column)                   ? ROLE_DURATION
                                                     : named;
    case ROLE_LEVEL:
    case ROLE_UNKNOWN:
        return is_most(column->steps_of_one, column) ? ROLE_INDEX
               : is_most(column->rises, column)      ? ROLE_TIME
               : column->changes == column->rises    ? ROLE_IGNORED
                                                     : ROLE_UNKNOWN;
    default:
        return named;
    }
}

size_t count_columns(const table_layout *layout, column_role role)
{
    size_t count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        count += layout->columns[i].role == role;
    }
    return count;
}

size_t find_column(const table_layout *layout, column_role role)
{
    for (size_t i = 0; i < layout->count; i++) {
        if (layout->columns[i].role == role) {
            return i;
        }
    }
    return NO_COLUMN;
}

static void change_roles(table_layout *layout, column_role from, column_role to)
{
    for (size_t i = 0; i < layout->count; i++) {
        layout->columns[i].role = layout->columns[i].role == from ? to : layout->columns[i].role;
    }
}

/* Beside durations, the level is the column that alternates. Another may be a pin's number. */
static void keep_one_level(table_layout *layout, const column_survey *surveys)
{
    size_t best = NO_COLUMN;
    for (size_t i = 0; i < layout->count; i++) {
        if (layout->columns[i].role == ROLE_LEVEL && 2 * surveys[i].changes >= surveys[i].values &&
            (best == NO_COLUMN || surveys[i].changes > surveys[best].changes)) {
            best = i;
        }
    }
    change_roles(layout, ROLE_LEVEL, ROLE_IGNORED);
    if (best != NO_COLUMN) {
        layout->columns[best].role = ROLE_LEVEL;
    }
}

/* Whether more time passes than the pulses account for, so that the rest is their gaps. */
static bool times_leave_gaps(const table_layout *layout, const column_survey *surveys)
{
    const size_t time = find_column(layout, ROLE_TIME), pulse = find_column(layout, ROLE_PULSE);
    if (time == NO_COLUMN) {
        return false;
    }
    const double time_unit_us = layout->columns[time].unit_us;
    const double pulse_unit_us = layout->columns[pulse].unit_us;
    const double ratio = (surveys[time].last - surveys[time].first) / surveys[pulse].total *
                         (time_unit_us > 0 ? time_unit_us : 1) /
                         (pulse_unit_us > 0 ? pulse_unit_us : 1);
    return ratio > EVEN_STEP_RATIO && ratio < LONGEST_PERIOD_RATIO;
}

static table_form unusable(table_layout *layout, const char *fault)
{
    layout->fault = fault;
    return TABLE_UNUSABLE;
}

static table_form form_of_durations(table_layout *layout, const column_survey *surveys)
{
    size_t signed_count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        signed_count += layout->columns[i].role == ROLE_DURATION && is_signed(&surveys[i]);
    }
    keep_one_level(layout, surveys);
    const size_t count = count_columns(layout, ROLE_DURATION);
    const bool has_level = count_columns(layout, ROLE_LEVEL) > 0;
    return count > 1 && (has_level || signed_count == count) ? TABLE_LISTS : TABLE_RUNS;
}

/* For a table in which some name stands for pulses or for gaps. */
static table_form form_of_pairs(table_layout *layout, const column_survey *surveys)
{
    const size_t pulses = count_columns(layout, ROLE_PULSE), gaps = count_columns(layout, ROLE_GAP);
    if (pulses == 1 && gaps == 0 &&
        (count_columns(layout, ROLE_PERIOD) > 0 || times_leave_gaps(layout, surveys))) {
        return TABLE_PERIODS;
    }
    const column_role other =
        count_columns(layout, ROLE_DURATION) > 0 ? ROLE_DURATION : ROLE_UNKNOWN;
    keep_one_level(layout, surveys);
    if (pulses + gaps == 1 && count_columns(layout, other) == 1 &&
        (gaps == 1 || count_columns(layout, ROLE_LEVEL) == 0)) {
        change_roles(layout, other, pulses == 1 ? ROLE_GAP : ROLE_PULSE);
    } else if (pulses == 0) {
        return unusable(layout, "has gaps but no pulses");
    } else if (gaps == 0) {
        layout->names_only_pulses =
            count_columns(layout, ROLE_LEVEL) + count_columns(layout, ROLE_DURATION) == 0;
        change_roles(layout, ROLE_PULSE, ROLE_DURATION); /* many programs call every run a pulse */
        return form_of_durations(layout, surveys);
    }
    change_roles(layout, ROLE_DURATION, ROLE_IGNORED);
    change_roles(layout, ROLE_LEVEL, ROLE_IGNORED);
    return TABLE_RUNS;
}

static table_form choose_form(table_layout *layout, const column_survey *surveys, bool has_header)
{
    const size_t time = find_column(layout, ROLE_TIME);
    const bool has_levels = count_columns(layout, ROLE_LEVEL) > 0;
    const bool has_index = count_columns(layout, ROLE_INDEX) > 0;
    if (count_columns(layout, ROLE_PULSE) + count_columns(layout, ROLE_GAP) > 0) {
        return form_of_pairs(layout, surveys);
    }
    if (count_columns(layout, ROLE_DURATION) > 0) {
        return form_of_durations(layout, surveys);
    }
    const bool has_numbers = count_columns(layout, ROLE_UNKNOWN) > 0;
    if (has_levels && !has_numbers && (time != NO_COLUMN || layout->sample_us > 0)) {
        return TABLE_LEVELS;
    }
    const bool is_sampled =
        time != NO_COLUMN && is_most(surveys[time].even_steps + 1, &surveys[time]);
    if (is_sampled && has_header) {
        return has_levels ? TABLE_LEVELS
                          : unusable(layout, "has samples that are not 0 or 1; save those as WAV");
    }
    if (has_numbers) {
        change_roles(layout, ROLE_UNKNOWN, ROLE_DURATION);
        const table_form form = form_of_durations(layout, surveys);
        const bool is_table =
            time != NO_COLUMN || has_index || count_columns(layout, ROLE_LEVEL) > 0;
        return is_table ? form : TABLE_NONE;
    }
    if (time != NO_COLUMN) {
        return TABLE_EDGES;
    }
    return has_header || has_index ? unusable(layout, "has no column of times or of durations")
                                   : TABLE_NONE;
}

static size_t count_full_rows(const table_row *rows, size_t row_count, size_t width)
{
    size_t count = 0;
    for (size_t i = 0; i < row_count; i++) {
        count += rows[i].filled_count == width;
    }
    return count;
}

void settle_layout(const table_header *header, const table_row *rows, size_t row_count,
                   char separator, double sample_rate_hz, table_layout *layout)
{
    *layout = (table_layout){.sample_us = sample_rate_hz > 0 ? 1e6 / sample_rate_hz : 0};
    for (size_t i = 0; i < row_count; i++) {
        layout->count = GREATER(layout->count, rows[i].filled_count);
    }
    const column_survey first = survey(rows, row_count, 0, false);
    const bool index_is_unnamed =
        header->count + 1 == layout->count && is_most(first.steps_of_one, &first);
    const bool has_header =
        header->count > 0 && (header->count >= layout->count || index_is_unnamed);
    column_survey surveys[MOST_COLUMNS] = {{0}};
    for (size_t i = 0; i < layout->count; i++) {
        const bool is_named = has_header && i >= index_is_unnamed;
        const column_name name = is_named ? header->names[i - index_is_unnamed] : (column_name){0};
        table_column *column = &layout->columns[i];
        column->groups_thousands = groups_thousands(rows, row_count, i, &name);
        surveys[i] = survey(rows, row_count, i, column->groups_thousands);
        column->role = settle_role(name.role, &surveys[i]);
        column->unit_us = name.unit_us > 0      ? name.unit_us
                          : name.counts_samples ? layout->sample_us
                                                : surveys[i].unit_us;
    }
    /* A sentence above a wrapped list may pass for names, but not for all of its columns. */
    const bool may_be_prose =
        has_header && separator == ' ' && count_columns(layout, ROLE_UNKNOWN) > 0 &&
        count_columns(layout, ROLE_INDEX) + count_columns(layout, ROLE_TIME) == 0;
    /* Its lines are also ragged, and the few values of its last column may rise by chance. */
    const bool is_ragged =
        !has_header && 8 * count_full_rows(rows, row_count, layout->count) < 7 * row_count;
    layout->form =
        may_be_prose || is_ragged ? TABLE_NONE : choose_form(layout, surveys, has_header);
    const double unit_us = layout->columns[0].unit_us;
    if (layout->count == 1 && layout->form == TABLE_RUNS && !layout->names_only_pulses &&
        (unit_us == 0 || unit_us == 1)) {
        layout->form = TABLE_NONE;
    }
}
