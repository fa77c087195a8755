#include "sources/file/pasted/written_lists.h"

#include <stdlib.h>
#include <string.h>

#include "sources/file/pasted/log_prefix.h"
#include "sources/file/pasted/seams.h"
#include "sources/file/text.h"
#include "support/numeric.h"

#define FRAME_GAP_MEANS 3 /* a run this many times the mean lies between frames */
#define SAME_GAP_RATIO 1.25F
/* A line that is this much longer than the one before shows that the other was not wrapped. */
#define UNWRAPPED_RATIO 1.25

enum {
    UNWRAPPED_MARGIN = 16, /* characters */
    MOST_WRAPPED_RUNS = 40,
    TABLE_COLUMNS = 2, /* at most: a pulse and a gap */
    TABLE_ROWS = 2,    /* at least */
    LONGEST_QUOTE = 40
};

static bool has_negative(const run_list *numbers)
{
    for (size_t i = 0; i < numbers->count; i++) {
        if (numbers->us[i] < 0) {
            return true;
        }
    }
    return false;
}

static bool could_be_one_frame(const run_list *numbers, const longest_runs *longest)
{
    return numbers->count >= FEWEST_FRAME_RUNS && !(longest->stand_out && longest->lie_within);
}

/* Whether joining the row would put a pulse where a gap must be, or the reverse. */
static bool is_out_of_step(const written_lists *lists, const longest_runs *longest)
{
    const run_list *open = &lists->open;
    if (lists->is_signed || has_negative(&lists->numbers)) {
        return (open->us[open->count - 1] < 0) == (lists->numbers.us[0] < 0);
    }
    return longest->stand_out &&
           within_ratio((float)longest->us, (float)lists->frame_gaps.us, SAME_GAP_RATIO) &&
           (open->count + longest->parity) % 2 != lists->frame_gaps.parity;
}

/* Whether the row is a frame like the open list's. Wrapping also makes rows of equal length, so
 * those that could fit a screen must agree in most runs, as the buttons of one remote do. */
static bool is_another_frame(const written_lists *lists, const longest_runs *longest)
{
    const run_list *numbers = &lists->numbers;
    if (numbers->count != lists->open.count || !could_be_one_frame(numbers, longest) ||
        longest->stand_out != (lists->frame_gaps.us > 0)) {
        return false;
    }
    size_t alike = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        alike += within_ratio((float)numbers->us[i], (float)lists->open.us[i], ALIKE_RATIO);
    }
    return numbers->count > MOST_WRAPPED_RUNS || 3 * alike >= 2 * numbers->count;
}

/* Whether the open list has a line to itself, as opposed to being the start of a wrapped one. */
static bool is_whole_line(const written_lists *lists, const run_queue *queue, const char *line,
                          const number_row *row, const longest_runs *longest)
{
    const number_row *last = &lists->last_row;
    if (!lists->is_one_row || last->in_brackets || *line == ',') {
        return false;
    }
    if (!last->ends_with_comma) {
        bool after_blank_line = queue->line_number > lists->last_line_number + 1;
        if ((lists->is_one_frame && (last->has_commas || after_blank_line)) ||
            (double)row->line_length >
                UNWRAPPED_RATIO * (double)last->line_length + UNWRAPPED_MARGIN) {
            return true;
        }
    }
    /* rc-switch ends each line with a comma and starts it with the pause. Any other is wrapped. */
    if (last->ends_with_comma && lists->frame_gaps.us == 0) {
        return false;
    }
    /* A frame between two silences has an odd number of runs. */
    return !lists->is_signed && lists->is_one_frame && lists->open.count % 2 == 1 &&
           (lists->follows_one_frame || is_another_frame(lists, longest));
}

void finish_written_list(written_lists *lists, run_queue *queue)
{
    unsigned long line_number = queue->line_number;
    queue->line_number = lists->last_line_number; /* for any message about it */
    queue_mended_list(queue, &lists->open, "pasted");
    clear_list(&lists->open);
    queue->line_number = line_number;
}

static bool is_from_rflink(const char *line, const number_row *row)
{
    static const char label[] = "Pulses(uSec)=";
    return (size_t)(row->start - line) >= strlen(label) &&
           starts_with(row->start - strlen(label), label);
}

static void note_lack(run_list *list, unsigned long line_number)
{
    list->lacking_line_number = list->lacking_line_number ? list->lacking_line_number : line_number;
}

/* An empty line is no missing time between frames, or where the signs go on alternating. */
static bool may_lack_a_line(const written_lists *lists)
{
    const int32_t last_us = lists->open.us[lists->open.count - 1];
    const int32_t next_us = lists->numbers.us[0];
    if (lists->is_signed && lists->numbers.count == 1) {
        return (last_us < 0) == (next_us < 0);
    }
    const double mean_us = lists->total_us / (double)lists->open.count;
    return GREATER(abs(last_us), abs(next_us)) < FRAME_GAP_MEANS * mean_us;
}

/* In a table of one or two columns, an empty cell leaves a line empty or short. */
static void follow_table(written_lists *lists, run_queue *queue)
{
    const size_t count = lists->numbers.count;
    const bool in_table = lists->alike_rows >= TABLE_ROWS && lists->last_row_count <= TABLE_COLUMNS;
    const bool after_empty_line = lists->empty_line_number > lists->last_line_number;
    if (lists->lacks_a_column && count == TABLE_COLUMNS && !after_empty_line) {
        add_run(queue, &lists->open, 0);
        note_lack(&lists->open, lists->last_line_number);
    } else if (in_table && after_empty_line && !lists->open.lacking_line_number &&
               may_lack_a_line(lists)) {
        note_lack(&lists->open, lists->empty_line_number);
    }
    lists->lacks_a_column = in_table && count < lists->last_row_count;
    lists->alike_rows =
        count == lists->last_row_count && !after_empty_line ? lists->alike_rows + 1 : 1;
}

static void take_row(written_lists *lists, run_queue *queue, const char *line,
                     const number_row *row)
{
    const run_list *numbers = &lists->numbers;
    bool may_go_on = lists->open.count > 0 && !row->is_introduced;
    /* Only a wrapped line can end in mid-number, and a table's is not. */
    const bool may_be_wrapped = may_go_on &&
                                GREATER(lists->last_row_count, numbers->count) > TABLE_COLUMNS &&
                                !lists->last_row.ends_with_comma;
    lists->piece_digits.us[0] *= may_be_wrapped;
    const bool was_wrapped =
        join_split_numbers(queue, may_go_on ? &lists->open : &(run_list){0}, &lists->numbers,
                           &lists->piece_digits,
                           row->has_commas || (may_go_on && lists->last_row.has_commas)) ||
        (may_go_on && lists->last_row.ends_with_minus);
    if (may_go_on && lists->last_row.ends_with_minus && numbers->count > 0) {
        numbers->us[0] = -abs(numbers->us[0]);
    }
    longest_runs longest = find_longest_runs(numbers);
    if (may_go_on && !was_wrapped) {
        follow_table(lists, queue);
    }
    const bool lacks =
        row->lacks_a_cell || lists->lacks_a_column || lists->open.lacking_line_number > 0;
    if (!may_go_on || (!was_wrapped && ((!lacks && is_out_of_step(lists, &longest)) ||
                                        is_whole_line(lists, queue, line, row, &longest)))) {
        finish_written_list(lists, queue);
        lists->follows_one_frame = may_go_on && lists->is_one_frame;
        lists->is_signed = lists->lacks_a_column = false;
        lists->alike_rows = 1;
        lists->total_us = 0;
        lists->frame_gaps = (longest_runs){0};
        lists->open.starts_with_pulse = is_from_rflink(line, row);
    }
    if (longest.stand_out && longest.us > lists->frame_gaps.us) {
        lists->frame_gaps = longest;
        lists->frame_gaps.parity = (lists->open.count + longest.parity) % 2;
    }
    lists->is_one_row = lists->open.count == 0;
    lists->is_one_frame = lists->is_one_row && could_be_one_frame(numbers, &longest);
    lists->is_signed |= has_negative(numbers);
    if (row->lacks_a_cell) {
        note_lack(&lists->open, queue->line_number);
    }
    lists->last_row = *row;
    lists->last_row_count = numbers->count;
    lists->last_line_number = queue->line_number;
    for (size_t i = 0; i < numbers->count; i++) {
        add_run(queue, &lists->open, numbers->us[i]);
        lists->total_us += abs(numbers->us[i]);
    }
}

/* A short row counts only where it may end a wrapped list, or start one. */
static bool may_be_part_of_list(const number_row *row, size_t count)
{
    if (count >= FEWEST_RUNS) {
        return true;
    }
    if (row->is_introduced) {
        return row->end == ROW_ENDS_LINE && (count > 1 || row->in_brackets || row->ends_with_comma);
    }
    return row->end != ROW_MEETS_WORDS || count > DATE_NUMBERS;
}

static bool is_comment(const char *line)
{
    return *line == '#' || starts_with(line, "//") || starts_with(line, "/*");
}

/* Returns the start of the next line, where a forum has joined one on, or else null. */
static const char *read_one_line(written_lists *lists, run_queue *queue, const char *line)
{
    bool stays_open = is_comment(line) && lists->last_row.ends_with_comma;
    row_scanner scanner = {.line = line, .at = skip_log_prefix(line)};
    number_row row = {.end = ROW_MEETS_WORDS};
    const char *spoilt = NULL;
    size_t spoilt_length = 0, count_before = 0;
    while (row.end != ROW_ENDS_LINE &&
           next_number_row(&scanner, queue, &row, &lists->numbers, &lists->piece_digits) &&
           !reader_failed(queue->reader)) {
        size_t count = lists->numbers.count;
        if (spoilt_length > 0 && count_before + count >= FEWEST_RUNS - 1) {
            reader_warn(queue->reader, "line %lu: '%.*s' is not a time, and cuts its list in two",
                        queue->line_number, (int)LESSER(spoilt_length, LONGEST_QUOTE), spoilt);
        }
        spoilt = scanner.at;
        count_before = count + (row.is_introduced ? 0 : lists->open.count);
        bool is_timing = abs(lists->numbers.us[count - 1]) > UINT8_MAX / 2; /* no hex dump */
        spoilt_length =
            row.end == ROW_MEETS_WORDS && is_timing ? spoilt_number_length(&scanner) : 0;
        if (may_be_part_of_list(&row, count)) {
            take_row(lists, queue, line, &row);
            stays_open = row.end == ROW_ENDS_LINE;
            if (!stays_open) {
                finish_written_list(lists, queue);
            }
        }
    }
    if (!stays_open) {
        finish_written_list(lists, queue);
    }
    return row.meets_prefix && !reader_failed(queue->reader) ? scanner.at : NULL;
}

void read_written_line(written_lists *lists, run_queue *queue, const char *line)
{
    if (is_empty_line(line)) {
        lists->empty_line_number = queue->line_number;
        return;
    }
    while (line) {
        line = read_one_line(lists, queue, line);
    }
}

void free_written_lists(written_lists *lists)
{
    free(lists->open.us);
    free(lists->numbers.us);
    free(lists->piece_digits.us);
}
