#include "sources/file/pasted/seams.h"

#include <stdlib.h>

#include "support/numeric.h"

#define TWIN_RATIO 1.25F
#define SAME_RATIO 1.05F

enum {
    TWIN_REACH = 64,      /* runs on each side */
    RUNS_PER_TWIN = 5,    /* at most, of a common width; noise has fewer twins */
    SPARE_TWINS = 2,      /* allowed for chance, which counts in a short list */
    NEIGHBOURS = 12,      /* on each side */
    LONGEST_STUB_US = 99, /* a split leaves two digits or fewer on one side */
    LONGEST_SPLIT_US = 999999
};

/* The runs around a pair, without the pair itself. */
typedef struct {
    int32_t us[2 * TWIN_REACH];
    size_t count;
    size_t count_before;
} surroundings;

static void add_runs(surroundings *around, const int32_t *us, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        around->us[around->count++] = us[i];
    }
}

/* Of the pair at `second` - 1 and `second`, in `before` and `row` taken as one list. */
static surroundings look_around(const run_list *before, const int32_t *row, size_t second,
                                const int32_t *after, size_t after_count)
{
    surroundings around = {.count = 0};
    const size_t first = before->count + second - 1;
    for (size_t i = first - LESSER(first, TWIN_REACH); i < first; i++) {
        add_runs(&around, i < before->count ? &before->us[i] : &row[i - before->count], 1);
    }
    around.count_before = around.count;
    add_runs(&around, after, LESSER(after_count, TWIN_REACH));
    return around;
}

static size_t count_twins(const surroundings *around, int32_t us, float ratio)
{
    size_t twins = 0;
    for (size_t i = 0; i < around->count; i++) {
        twins += within_ratio((float)abs(around->us[i]), (float)abs(us), ratio);
    }
    return twins;
}

static bool is_common(const surroundings *around, int32_t us)
{
    const size_t twins = count_twins(around, us, TWIN_RATIO);
    return twins >= 2 && (twins + SPARE_TWINS) * RUNS_PER_TWIN >= around->count;
}

/* Three in four of the nearest runs are common, which leaves room for a sync and a pause. */
static bool is_in_frame(const surroundings *around)
{
    const size_t start = around->count_before - LESSER(around->count_before, NEIGHBOURS);
    const size_t end = LESSER(around->count_before + NEIGHBOURS, around->count);
    size_t common = 0;
    for (size_t i = start; i < end; i++) {
        common += is_common(around, around->us[i]);
    }
    return end - start >= NEIGHBOURS / 2 && 4 * common >= 3 * (end - start);
}

/* 0 where it would be too long. */
static int32_t concatenate(int32_t first_us, int32_t second_us, int32_t second_digits)
{
    const double us = fabs((double)first_us) * pow(10, second_digits) + second_us;
    return first_us == 0 || us > LONGEST_SPLIT_US ? 0 : (int32_t)copysign(us, first_us);
}

static bool has_negative_run(const surroundings *around)
{
    for (size_t i = 0; i < around->count; i++) {
        if (around->us[i] < 0) {
            return true;
        }
    }
    return false;
}

static bool looks_split(const surroundings *around, int32_t first_us, int32_t second_us,
                        int32_t whole_us, bool has_commas, bool at_line_break)
{
    const bool is_last = around->count == around->count_before;
    const int32_t next_us = is_last ? 0 : around->us[around->count_before];
    const bool first_is_common = is_common(around, first_us);
    const bool may_be_unused_buffer = first_is_common && second_us == 0 && next_us == 0;
    if ((first_us < 0 && next_us < 0) || may_be_unused_buffer ||
        (first_is_common && is_common(around, second_us))) {
        return false;
    }
    if (is_common(around, whole_us)) {
        return true;
    }
    /* A sync or a pause is rare, and needs other evidence: a missing comma, a line that breaks
     * beside a width too short for the frame, signs that clash, or a twin in another frame. */
    const bool is_glitch = second_us < SHORTEST_USUAL_US;
    const int32_t shorter_us = LESSER(abs(first_us), second_us);
    const bool has_stub =
        shorter_us <= LONGEST_STUB_US && count_twins(around, shorter_us, TWIN_RATIO) == 0;
    if (!has_commas && abs(whole_us) > LONGEST_USUAL_US) {
        return false;
    }
    if ((has_commas && (is_glitch || !at_line_break)) ||
        (at_line_break && has_stub && (!first_is_common || (is_glitch && is_last)))) {
        return true;
    }
    const bool may_start_next_number = is_last ? first_is_common : !is_common(around, next_us);
    const bool signs_clash = has_negative_run(around) && (first_us > 0 || next_us > 0);
    const bool has_twin = has_stub && count_twins(around, whole_us, SAME_RATIO) > 0;
    return !may_start_next_number && (signs_clash || has_twin);
}

bool join_split_numbers(run_queue *queue, run_list *before, run_list *row,
                        const run_list *piece_digits, bool has_commas)
{
    bool joined_first = false;
    size_t kept = 0;
    for (size_t i = 0; i < row->count; i++) {
        int32_t *first_us = kept > 0            ? &row->us[kept - 1]
                            : before->count > 0 ? &before->us[before->count - 1]
                                                : NULL;
        const int32_t second_us = row->us[i], digits = piece_digits->us[i];
        const int32_t whole_us = first_us && digits ? concatenate(*first_us, second_us, digits) : 0;
        if (whole_us != 0) {
            const surroundings around =
                look_around(before, row->us, kept, row->us + i + 1, row->count - i - 1);
            const bool ends_in_glitch = has_commas && i == 0 && abs(*first_us) < SHORTEST_USUAL_US;
            if (looks_split(&around, *first_us, second_us, whole_us, has_commas, i == 0) &&
                (is_in_frame(&around) || (ends_in_glitch && is_common(&around, whole_us)))) {
                reader_warn(queue->reader, "line %lu: reading '%d %0*d' as %d, split in two",
                            queue->line_number, *first_us, digits, second_us, whole_us);
                *first_us = whole_us;
                joined_first |= i == 0;
                continue;
            }
        }
        row->us[kept++] = second_us;
    }
    row->count = kept;
    return joined_first;
}

/* Whether the run at `index` follows one of its own sign, in the midst of a frame. */
static bool breaks_alternation(const run_list *list, size_t index)
{
    const int32_t first_us = list->us[index - 1], second_us = list->us[index];
    if (first_us == 0 || second_us == 0 || (first_us < 0) != (second_us < 0)) {
        return false;
    }
    const surroundings around =
        look_around(&(run_list){0}, list->us, index, list->us + index + 1, list->count - index - 1);
    /* Some loggers write a long silence in pieces. */
    const bool both_common = is_common(&around, first_us) && is_common(&around, second_us);
    const bool one_common = is_common(&around, first_us) || is_common(&around, second_us);
    return (first_us > 0 ? one_common : both_common) && is_in_frame(&around);
}

static bool repeats_after(const run_list *list, size_t lag)
{
    for (size_t i = lag; i < list->count; i++) {
        if (!within_ratio((float)list->us[i], (float)list->us[i - lag], ALIKE_RATIO)) {
            return false;
        }
    }
    return true;
}

/* Pulses and gaps alternate, so a signal's period is an even count of runs. An odd one is a frame
 * several times over, without its pause. 0 where there is none. */
static size_t joined_frame_runs(const run_list *list)
{
    for (size_t lag = FEWEST_FRAME_RUNS + 1; 2 * lag <= list->count; lag += 2) {
        if (list->count % lag == 0 && repeats_after(list, lag)) {
            return repeats_after(list, lag - 1) ? 0 : lag;
        }
    }
    return 0;
}

static void queue_part(run_queue *queue, const run_list *list, size_t start, size_t end,
                       const char *kind)
{
    run_list part = *list;
    part.us += start;
    part.count = end - start;
    queue_list(queue, &part, kind);
}

void queue_mended_list(run_queue *queue, const run_list *list, const char *kind)
{
    if (list->count < FEWEST_RUNS) {
        return;
    }
    const bool is_signed = signs_mark_gaps(list);
    const size_t frame_runs = is_signed ? 0 : joined_frame_runs(list);
    size_t start = 0, first_length = 0;
    bool are_equal = true;
    for (size_t i = 1; i < list->count; i++) {
        if (is_signed ? breaks_alternation(list, i) : frame_runs > 0 && i % frame_runs == 0) {
            first_length = first_length ? first_length : i;
            are_equal &= i - start == first_length;
            queue_part(queue, list, start, i, kind);
            start = i;
        }
    }
    queue_part(queue, list, start, list->count, kind);
    if (start > 0 && !list->lacking_line_number &&
        !(are_equal && list->count - start == first_length)) {
        reader_warn(queue->reader,
                    "line %lu: after %zu times of a list the signs do not alternate, so a time is "
                    "missing or two were run together; the bits may be wrong",
                    queue->line_number, first_length);
    }
}
