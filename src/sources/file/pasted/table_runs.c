#include "sources/file/pasted/table_runs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/bounds.h"
#include "sources/file/pasted/seams.h"
#include "support/numeric.h"

#define SAME_PERIOD_RATIO 1.2F
#define TIGHT_COUPLING 0.9
#define COUPLING_MARGIN 0.15

enum {
    FEWEST_COUPLED_RUNS = 40, /* fewer may be coupled by chance */
    PERIOD_TRIALS = 5,        /* since any one pair may be a sync or a pause */
    FIRST_CAPACITY = 256,
    UNIT_STEP = 1000,
    INVERTED_RATIO = 2 /* of the longest pulse to the longest gap */
};

static void add(run_queue *queue, table_channel *channel, double run)
{
    if (channel->count == MAX_LIST_RUNS) {
        reader_fail(queue->reader, "line %lu: a table is over the limit of 1,000,000 timings",
                    queue->line_number);
        return;
    }
    if (channel->count == channel->capacity) {
        const size_t capacity = GREATER(2 * channel->capacity, FIRST_CAPACITY);
        double *larger = realloc(channel->runs, capacity * sizeof *larger);
        if (!larger) {
            reader_fail(queue->reader, "%s", strerror(ENOMEM));
            return;
        }
        channel->runs = larger;
        channel->capacity = capacity;
    }
    channel->runs[channel->count++] = isfinite(run) ? run : MAX_PULSE_US + 1.0;
}

static bool read_value(const table_runs *table, const table_row *row, size_t index, double *value)
{
    cell_value cell;
    if (index == NO_COLUMN) {
        return false;
    }
    const table_column *column = &table->layout.columns[index];
    if (!read_cell_value(cell_at(row, index), column->groups_thousands, &cell) ||
        (cell.is_word && column->role != ROLE_LEVEL)) {
        return false;
    }
    *value = cell.value * (cell.unit_us > 0      ? cell.unit_us
                           : column->unit_us > 0 ? column->unit_us
                                                 : 1);
    return true;
}

static void note_lack(table_runs *table, unsigned long line_number)
{
    table->lacking_line_number =
        table->lacking_line_number ? table->lacking_line_number : line_number;
}

static bool holds_runs(column_role role)
{
    return role == ROLE_DURATION || role == ROLE_PULSE || role == ROLE_GAP;
}

static void take_durations(table_runs *table, run_queue *queue, const table_row *row)
{
    const table_layout *layout = &table->layout;
    const size_t level_column = find_column(layout, ROLE_LEVEL);
    double level = 0;
    const bool has_level = read_value(table, row, level_column, &level);
    for (size_t i = 0; i < layout->count; i++) {
        const column_role role = layout->columns[i].role;
        table_channel *channel = &table->channels[layout->form == TABLE_LISTS ? i : 0];
        double run = 0; /* a missing one keeps its place, for a list without signs */
        if (!holds_runs(role)) {
            continue;
        }
        if (!read_value(table, row, i, &run) || (level_column != NO_COLUMN && !has_level)) {
            /* The silence at either end may be left out, and one list may be shorter than another.
             */
            if (role == ROLE_GAP || (layout->form == TABLE_LISTS && !*cell_at(row, i))) {
                table->gapless_line_number = channel->count > 0 ? queue->line_number : 0;
            } else {
                note_lack(table, queue->line_number);
            }
        }
        const bool is_high = role == ROLE_DURATION ? (has_level ? level > 0 : !channel->is_high)
                                                   : role == ROLE_PULSE;
        const bool is_as_written = role == ROLE_DURATION && level_column == NO_COLUMN;
        add(queue, channel, is_as_written ? run : copysign(run, is_high ? 1 : -1));
        channel->is_high = is_high;
    }
}

static void take_period(table_runs *table, run_queue *queue, const table_row *row, double time)
{
    table_channel *channel = &table->channels[0];
    const size_t period_column = find_column(&table->layout, ROLE_PERIOD);
    double pulse, period = 0;
    if (!read_value(table, row, find_column(&table->layout, ROLE_PULSE), &pulse)) {
        note_lack(table, queue->line_number);
        return;
    }
    if (period_column == NO_COLUMN && channel->count > 0) {
        add(queue, channel, fmin(channel->since - time, 0));
    }
    add(queue, channel, fabs(pulse));
    channel->since = time + fabs(pulse);
    if (read_value(table, row, period_column, &period)) {
        add(queue, channel, fmin(fabs(pulse) - period, 0));
    } else if (period_column != NO_COLUMN) {
        table->gapless_line_number = queue->line_number;
    }
}

static void end_level(run_queue *queue, table_channel *channel, double time)
{
    if (channel->has_level && time > channel->since) {
        add(queue, channel, channel->is_high ? time - channel->since : channel->since - time);
    }
    channel->since = time;
}

static void take_levels(table_runs *table, run_queue *queue, const table_row *row, double time)
{
    for (size_t i = 0; i < table->layout.count; i++) {
        table_channel *channel = &table->channels[i];
        double level;
        if (table->layout.columns[i].role != ROLE_LEVEL) {
            continue;
        }
        if (!read_value(table, row, i, &level)) {
            note_lack(table, queue->line_number);
        } else if (!channel->has_level || channel->is_high != (level > 0)) {
            end_level(queue, channel, time);
            channel->has_level = true;
            channel->is_high = level > 0;
        }
    }
}

/* A new frame's name, or a count or a clock that starts again, opens another list. */
static void follow_groups(table_runs *table, run_queue *queue, const table_row *row, double time)
{
    const char *group = cell_at(row, find_column(&table->layout, ROLE_GROUP));
    double index = table->last_index;
    read_value(table, row, find_column(&table->layout, ROLE_INDEX), &index);
    const bool is_new_group = *group && strcmp(group, table->group) != 0;
    if (table->row_count > 0 &&
        (is_new_group || index < table->last_index || time < table->last_time)) {
        queue_table(table, queue);
    }
    if (is_new_group) {
        snprintf(table->group, sizeof table->group, "%s", group);
    }
    table->last_index = index;
}

void take_table_row(table_runs *table, run_queue *queue, const table_row *row)
{
    const table_layout *layout = &table->layout;
    const size_t time_column = find_column(layout, ROLE_TIME);
    const bool needs_time =
        layout->form == TABLE_LEVELS || layout->form == TABLE_EDGES ||
        (layout->form == TABLE_PERIODS && find_column(layout, ROLE_PERIOD) == NO_COLUMN);
    double time = table->last_time + (time_column == NO_COLUMN ? layout->sample_us : 0);
    if (!read_value(table, row, time_column, &time) && time_column != NO_COLUMN && needs_time) {
        note_lack(table, queue->line_number);
        return;
    }
    follow_groups(table, queue, row, time);
    if (table->gapless_line_number && layout->form != TABLE_LISTS) {
        note_lack(table, table->gapless_line_number);
    }
    table->gapless_line_number = 0;
    if (layout->form == TABLE_LEVELS) {
        take_levels(table, queue, row, time);
    } else if (layout->form == TABLE_PERIODS) {
        take_period(table, queue, row, time);
    } else if (layout->form != TABLE_EDGES) {
        take_durations(table, queue, row);
    } else if (table->row_count > 0) {
        add(queue, &table->channels[0], time - table->last_time);
    }
    table->last_time = time;
    table->row_count++;
}

/* Units lie a factor of 1,000 apart, so only one puts the typical run between 30 us and 30 ms. */
static double infer_unit_us(const table_channel *channel, bool is_from_times)
{
    double log_sum = 0;
    size_t count = 0;
    bool has_fractions = false;
    for (size_t i = 0; i < channel->count; i++) {
        const double run = fabs(channel->runs[i]);
        log_sum += run > 0 ? log(run) : 0;
        count += run > 0;
        has_fractions |= run != floor(run);
    }
    const double typical = count > 0 ? exp(log_sum / (double)count) : SHORTEST_USUAL_US;
    if (typical < SHORTEST_USUAL_US && has_fractions) {
        return typical * UNIT_STEP < SHORTEST_USUAL_US ? 1e6 : 1e3;
    }
    return is_from_times && typical > UNIT_STEP * SHORTEST_USUAL_US ? 1e-3 : 1;
}

/* What turns the channel's runs into microseconds. */
static double settle_scale(table_runs *table, run_queue *queue, const table_channel *channel)
{
    const table_layout *layout = &table->layout;
    const bool is_from_times = layout->form == TABLE_LEVELS || layout->form == TABLE_EDGES;
    bool is_named = true;
    for (size_t i = 0; i < layout->count; i++) {
        const column_role role = layout->columns[i].role;
        is_named &= layout->columns[i].unit_us > 0 ||
                    !(is_from_times ? role == ROLE_TIME : holds_runs(role));
    }
    const double unit_us = is_named ? 1 : infer_unit_us(channel, is_from_times);
    if (unit_us != 1 && !table->has_named_unit) {
        reader_warn(queue->reader,
                    "line %lu: the table's header names no unit, so its times are read as %s",
                    queue->line_number,
                    unit_us < 1     ? "nanoseconds"
                    : unit_us > 1e3 ? "seconds"
                                    : "milliseconds");
        table->has_named_unit = true;
    }
    return unit_us;
}

/* The halves of a PWM symbol add up to its period. This is the share of pairs for which the runs at
 * places `a` and `b` from the pair's start have one sum. */
static double coupling(const run_list *list, size_t a, size_t b)
{
    const size_t pairs = list->count / 2 - 1;
    size_t most = 0;
    for (size_t trial = 0; trial < PERIOD_TRIALS; trial++) {
        const int32_t *pair = list->us + 2 * (pairs * trial / PERIOD_TRIALS);
        const float period_us = fabsf((float)pair[a]) + fabsf((float)pair[b]);
        size_t count = 0;
        for (pair = list->us; pair < list->us + 2 * pairs; pair += 2) {
            count += within_ratio(fabsf((float)pair[a]) + fabsf((float)pair[b]), period_us,
                                  SAME_PERIOD_RATIO);
        }
        most = GREATER(most, count);
    }
    return (double)most / (double)pairs;
}

/* Columns come in the order of time, unless someone has exchanged them. Two things show that. The
 * halves of a PWM symbol then lie three places apart. Or the gaps come first, and yet the table
 * ends with a frame's pause and does not start with one. */
static bool columns_are_exchanged(const run_list *list, bool gaps_come_first)
{
    const double apart = coupling(list, 0, 3);
    const double adjacent = fmax(coupling(list, 0, 1), coupling(list, 1, 2));
    if (list->count >= FEWEST_COUPLED_RUNS && apart > TIGHT_COUPLING &&
        apart > adjacent + COUPLING_MARGIN) {
        return true;
    }
    if (!gaps_come_first ||
        coupling(list, 1, 2) > fmax(coupling(list, 0, 1) + COUPLING_MARGIN, TIGHT_COUPLING)) {
        return false;
    }
    const longest_runs longest = find_longest_runs(list);
    const int32_t end_gaps_us[] = {-list->us[0], -list->us[list->count - 2]};
    bool is_pause[2];
    for (size_t i = 0; i < 2; i++) {
        is_pause[i] =
            end_gaps_us[i] == 0 ||
            (longest.stand_out && (float)end_gaps_us[i] * ALIKE_RATIO > (float)longest.us);
    }
    return is_pause[1] && !is_pause[0];
}

static void order_pairs(const table_layout *layout, run_list *list)
{
    if (count_columns(layout, ROLE_GAP) != 1 || count_columns(layout, ROLE_PULSE) != 1 ||
        !columns_are_exchanged(list,
                               find_column(layout, ROLE_GAP) < find_column(layout, ROLE_PULSE))) {
        return;
    }
    for (size_t i = 0; i + 1 < list->count; i += 2) {
        const int32_t first_us = list->us[i];
        list->us[i] = list->us[i + 1];
        list->us[i + 1] = first_us;
    }
}

/* A sketch may log the level after an edge beside the time before it, and a pin may be inverted. */
static bool looks_inverted(const run_list *list)
{
    int32_t pulse_us = 0, gap_us = 0;
    for (size_t i = 1; i + 1 < list->count; i++) {
        pulse_us = GREATER(pulse_us, list->us[i]);
        gap_us = GREATER(gap_us, -list->us[i]);
    }
    return gap_us > 0 && pulse_us / INVERTED_RATIO > gap_us;
}

static void queue_channel(table_runs *table, run_queue *queue, const table_channel *channel)
{
    run_list *list = &table->list;
    const double scale = settle_scale(table, queue, channel);
    clear_list(list);
    for (size_t i = 0; i < channel->count; i++) {
        add_run(queue, list, channel->runs[i] * scale);
    }
    if (reader_failed(queue->reader) && list->count < channel->count) {
        return;
    }
    list->lacking_line_number = table->lacking_line_number;
    order_pairs(&table->layout, list);
    if (count_columns(&table->layout, ROLE_LEVEL) > 0 && !queue->reader->options.swap_levels &&
        looks_inverted(list)) {
        reader_warn(queue->reader,
                    "line %lu: by the table's levels the longest runs are pulses; if they are the "
                    "pauses between frames, give --swap-levels",
                    queue->line_number);
    }
    if (table->layout.names_only_pulses && !find_longest_runs(list).stand_out) {
        reader_warn(queue->reader,
                    "line %lu: the table has no column of gaps, so its pulses are read as pulses "
                    "and gaps in turn",
                    queue->line_number);
    }
    queue_mended_list(queue, list, "table of");
}

void queue_table(table_runs *table, run_queue *queue)
{
    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        table_channel *channel = &table->channels[i];
        end_level(queue, channel, table->last_time);
        if (channel->count >= FEWEST_RUNS) {
            queue_channel(table, queue, channel);
        }
        *channel = (table_channel){.runs = channel->runs, .capacity = channel->capacity};
    }
    table->row_count = 0;
    table->lacking_line_number = table->gapless_line_number = 0;
}

void free_table_runs(table_runs *table)
{
    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        free(table->channels[i].runs);
    }
    free(table->list.us);
}
