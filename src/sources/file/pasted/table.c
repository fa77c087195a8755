#include "sources/file/pasted/table.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "sources/file/pasted/log_prefix.h"
#include "sources/file/pasted/number_rows.h"
#include "sources/file/text.h"
#include "sources/quantity.h"

enum {
    FEWEST_HEADED_ROWS = FEWEST_RUNS / 2,
    FEWEST_BARE_ROWS = 12, /* a list's column does not rise this long by chance */
    SHORTEST_CODE = 40,    /* characters */
    MOST_NOTE_LINES = 4,   /* of one quoted cell, so that a stray quote hides little */
    SPARE_CELLS = 2        /* for a note beside a row */
};

static bool is_comment(const char *line)
{
    return strncmp(line, "# ", 2) == 0 || strncmp(line, "//", 2) == 0;
}

static bool is_blank(const char *line)
{
    return !line[strspn(line, " \t,;|\"")];
}

static size_t count_numbers(const table_row *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->filled_count; i++) {
        cell_value cell;
        count += read_cell_value(cell_at(row, i), false, &cell) && !cell.is_word;
    }
    return count;
}

/* Such as "about 385", but not a label such as "Button 2", nor a list. */
static bool is_spoilt_number(const char *cell)
{
    size_t digits = 0;
    for (const char *at = cell; *at; at++) {
        digits += isdigit((unsigned char)*at) != 0;
    }
    return digits >= TIMING_DIGITS && strlen(cell) < SHORTEST_CODE;
}

static bool leaves_quote_open(const char *line)
{
    bool is_open = false;
    for (const char *at = line; (at = strchr(at, '"')); at++) {
        is_open = !is_open;
    }
    return is_open;
}

/* Whether the line goes on with rows of `width` cells. */
static bool is_row(const table_finder *finder, const char *line, size_t width, table_row *row)
{
    if (!split_row(line, finder->separator, row) || row->filled_count > width + SPARE_CELLS) {
        return false;
    }
    cell_value first;
    const bool may_be_prose =
        finder->separator == ' ' && !read_cell_value(cell_at(row, 0), false, &first);
    if (count_numbers(row) > 0) {
        return (row->count > 1 || width == 1 || finder->stage == TABLE_OPEN) &&
               (!may_be_prose || (row->count == width && width > 2));
    }
    return is_missing_value(cell_at(row, 0)) || (width == 1 && is_spoilt_number(cell_at(row, 0)));
}

/* Of the two lines above the rows, the header is the one with more known names. A title or group
 * names may come before it, or units after it. With neither, the last table's header may hold. */
static bool find_header(table_finder *finder, char separator, const table_row *row)
{
    table_header nearer, farther;
    const size_t nearer_known = read_table_header(finder->above[0], separator, row, &nearer);
    const size_t farther_known = read_table_header(finder->above[1], separator, row, &farther);
    bool only_units = true;
    for (size_t i = 0; i < nearer.count; i++) {
        only_units &= nearer.names[i].role == ROLE_UNKNOWN ||
                      (nearer.names[i].role == ROLE_TIME && nearer.names[i].unit_us > 0);
    }
    if (farther_known > 0 && (nearer_known == 0 || (only_units && farther.count == nearer.count))) {
        finder->header = farther;
        if (nearer_known > 0) {
            read_units_row(finder->above[0], separator, &finder->header);
        }
        return true;
    }
    if (nearer_known > 0) {
        finder->header = nearer;
        return true;
    }
    const bool may_be_plain_list = row->count == 1 && finder->header.names[0].role != ROLE_TIME &&
                                   !strpbrk(cell_at(row, 0), ".,");
    return finder->header.count > 0 && separator == finder->separator &&
           row->count == finder->rows[0].count && !may_be_plain_list;
}

/* Under a single name with a unit, "0,385" and "385 us" are one cell each. */
static bool is_one_cell(const char *above, char separator, const table_row *row)
{
    table_header header;
    if (row->count != 2 || find_separator(above) != ' ' ||
        read_table_header(above, ' ', &(table_row){.count = 1}, &header) == 0) {
        return false;
    }
    const double unit_us = header.names[0].unit_us;
    return separator == ' ' ? unit_us > 0 && count_numbers(row) == 1
                            : separator == ',' && unit_us > 1;
}

static bool starts_rows(table_finder *finder, const char *line, table_row *row)
{
    char separator = find_separator(line);
    if (!split_row(line, separator, row) || count_numbers(row) == 0 || numbers_its_columns(row)) {
        return false;
    }
    if (row->count == 1 || is_one_cell(finder->above[0], separator, row)) {
        separator = '\t';
        split_row(line, separator, row);
    }
    if (!find_header(finder, separator, row)) {
        const size_t words = row->filled_count - count_numbers(row);
        if (row->filled_count < 2 || 2 * words > (separator == ' ' ? 0 : row->filled_count)) {
            return false;
        }
        finder->header.count = 0;
    }
    finder->separator = separator;
    return true;
}

static void pass_on_held(table_finder *finder, run_queue *queue)
{
    for (size_t i = 0; i < finder->held_count; i++) {
        queue->line_number = finder->first_line_number + i;
        finder->pass_on(finder->user, finder->held[i]);
    }
}

static void take_row(table_finder *finder, run_queue *queue, const table_row *row)
{
    finder->last_line_number = queue->line_number;
    if (finder->runs.layout.form != TABLE_UNUSABLE) {
        take_table_row(&finder->runs, queue, row);
    }
}

static void note_line_above(table_finder *finder, char *line)
{
    const char *rate = NULL;
    for (size_t i = 0; !rate && i < 2; i++) {
        rate = value_of_key(line + strspn(line, ";# "), i ? "sample rate" : "samplerate");
    }
    if (rate && !parse_written_quantity(rate, &finder->sample_rate_hz)) {
        finder->sample_rate_hz = 0;
    }
    if (!is_blank(line)) {
        memcpy(finder->above[1], finder->above[0], ROW_SIZE);
        snprintf(finder->above[0], ROW_SIZE, "%.*s", ROW_SIZE - 1, skip_log_prefix(line));
    }
}

/* A spreadsheet of codes has a whole list or packet in one cell of each row. */
static bool cells_hold_codes(const table_finder *finder)
{
    size_t long_cells = 0;
    for (const table_row *row = finder->rows; row < finder->rows + finder->row_count; row++) {
        for (size_t i = 0; i < row->filled_count; i++) {
            long_cells += strlen(cell_at(row, i)) >= SHORTEST_CODE;
        }
    }
    return 2 * long_cells >= finder->row_count;
}

static void settle_held(table_finder *finder, run_queue *queue)
{
    const unsigned long line_number = queue->line_number;
    table_layout *layout = &finder->runs.layout;
    layout->form = TABLE_NONE;
    if (finder->row_count >= (finder->header.count > 0 ? FEWEST_HEADED_ROWS : FEWEST_BARE_ROWS) &&
        !cells_hold_codes(finder)) {
        settle_layout(&finder->header, finder->rows, finder->row_count, finder->separator,
                      finder->sample_rate_hz, layout);
    }
    finder->stage = layout->form == TABLE_NONE ? TABLE_DECLINED : TABLE_OPEN;
    finder->above[0][0] = finder->above[1][0] = '\0';
    if (layout->form == TABLE_NONE) {
        finder->header.count = 0;
        pass_on_held(finder, queue);
    } else {
        finder->pass_on(finder->user, (char[]){"table"}); /* any word ends an open list */
        if (layout->form == TABLE_UNUSABLE) {
            reader_warn(queue->reader, "line %lu: the table %s", finder->first_line_number,
                        layout->fault);
        }
        for (size_t i = 0; i < finder->row_count; i++) {
            queue->line_number = finder->row_line_numbers[i];
            take_row(finder, queue, &finder->rows[i]);
        }
    }
    queue->line_number = line_number;
}

static void hold(table_finder *finder, run_queue *queue, const char *line, const table_row *row)
{
    snprintf(finder->held[finder->held_count++], ROW_SIZE, "%s", line);
    if (row) {
        finder->last_line_number = queue->line_number;
        finder->row_line_numbers[finder->row_count] = queue->line_number;
        finder->rows[finder->row_count++] = *row;
    }
    if (finder->row_count == SURVEYED_ROWS || finder->held_count == MOST_HELD_LINES) {
        settle_held(finder, queue);
    }
}

void finish_table(table_finder *finder, run_queue *queue)
{
    if (finder->stage == TABLE_HELD) {
        settle_held(finder, queue);
    }
    if (finder->stage == TABLE_OPEN) {
        const unsigned long line_number = queue->line_number;
        queue->line_number = finder->last_line_number; /* for any message about it */
        queue_table(&finder->runs, queue);
        queue->line_number = line_number;
    }
    finder->stage = TABLE_AWAITED;
}

/* Returns whether the line belongs to the rows so far. */
static bool continue_rows(table_finder *finder, run_queue *queue, char *line)
{
    table_row row;
    const size_t width =
        finder->stage == TABLE_OPEN ? finder->runs.layout.count : finder->rows[0].count;
    if (strnlen(line, ROW_SIZE) == ROW_SIZE) {
        return false;
    }
    const bool is_passed_over =
        is_comment(line) || !is_row(finder, skip_log_prefix(line), width, &row);
    if (is_passed_over && !is_comment(line) && !is_blank(line) && !finder->is_in_quotes) {
        return false;
    }
    finder->is_in_quotes = leaves_quote_open(line) != (is_passed_over && finder->is_in_quotes);
    finder->is_in_quotes &=
        !is_passed_over || queue->line_number - finder->last_line_number < MOST_NOTE_LINES;
    if (finder->stage == TABLE_HELD) {
        hold(finder, queue, line, is_passed_over ? NULL : &row);
    } else if (finder->stage == TABLE_DECLINED) {
        finder->pass_on(finder->user, line);
    } else if (!is_passed_over) {
        take_row(finder, queue, &row);
    }
    return true;
}

void read_table_line(table_finder *finder, run_queue *queue, char *line)
{
    if (finder->stage != TABLE_AWAITED && continue_rows(finder, queue, line)) {
        return;
    }
    finish_table(finder, queue);
    table_row row;
    if (strnlen(line, ROW_SIZE) < ROW_SIZE && starts_rows(finder, skip_log_prefix(line), &row)) {
        finder->stage = TABLE_HELD;
        finder->held_count = finder->row_count = 0;
        finder->is_in_quotes = leaves_quote_open(line);
        finder->first_line_number = queue->line_number;
        hold(finder, queue, line, &row);
    } else {
        note_line_above(finder, line);
        finder->pass_on(finder->user, line);
    }
}
