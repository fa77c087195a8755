#include "sources/file/pasted/run_list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/bounds.h"
#include "support/numeric.h"

enum {
    FIRST_CAPACITY = 256,
    MOST_HEADER_RUNS = 4,
    RUNS_PER_FRAME_GAP = 10, /* at least */
    /* A log does not say how far apart its lists were, and a guess would count for or against a
     * make. So none is made: this much silence parts them into bursts. */
    BETWEEN_LISTS_US = 1000000
};

longest_runs find_longest_runs(const run_list *list)
{
    longest_runs found = {0};
    for (size_t i = 0; i < list->count; i++) {
        if (abs(list->us[i]) > found.us) {
            found.us = abs(list->us[i]);
            found.parity = i % 2;
        }
    }
    size_t counts[2] = {0, 0};
    size_t run_count = 0;
    for (size_t i = 0; i < list->count; i++) {
        run_count += list->us[i] != 0;
        if ((float)abs(list->us[i]) * ALIKE_RATIO > (float)found.us) {
            counts[i % 2]++;
            found.lie_within |= i > 0 && i + 1 < list->count;
        }
    }
    found.stand_out = (counts[0] + counts[1]) * RUNS_PER_FRAME_GAP <= run_count;
    found.tell_the_gaps = found.stand_out || counts[0] == 0 || counts[1] == 0;
    found.parity = counts[0] == counts[1] ? found.parity : counts[1] > counts[0];
    return found;
}

static void append(run_queue *queue, run_list *list, int32_t us)
{
    if (list->count == list->capacity) {
        size_t capacity = GREATER(2 * list->capacity, FIRST_CAPACITY);
        int32_t *larger = realloc(list->us, capacity * sizeof *larger);
        if (!larger) {
            reader_fail(queue->reader, "%s", strerror(ENOMEM));
            return;
        }
        list->us = larger;
        list->capacity = capacity;
    }
    list->us[list->count++] = us;
}

void add_run(run_queue *queue, run_list *list, double us)
{
    if (list->count == MAX_LIST_RUNS) {
        reader_fail(queue->reader, "line %lu: a list is over the limit of 1,000,000 timings",
                    queue->line_number);
    } else {
        append(queue, list, (int32_t)lround(CLAMPED(us, -INT32_MAX, INT32_MAX)));
    }
}

void clear_list(run_list *list)
{
    list->count = 0;
    list->starts_with_pulse = false;
    list->lacking_line_number = 0;
}

static bool can_be_timings(const run_list *list)
{
    size_t usual = 0, unusual = 0;
    for (size_t i = 0; i < list->count; i++) {
        int32_t us = abs(list->us[i]);
        bool is_usual = us >= SHORTEST_USUAL_US && us <= LONGEST_USUAL_US;
        usual += is_usual;
        unusual += !is_usual && us > 0; /* sketches print the unused end of their buffer */
    }
    return usual >= FEWEST_RUNS && usual > unusual;
}

bool signs_mark_gaps(const run_list *list)
{
    size_t negative = 0, positive = 0;
    for (size_t i = 0; i < list->count; i++) {
        negative += list->us[i] < 0;
        positive += list->us[i] > 0;
    }
    return 3 * LESSER(negative, positive) >= GREATER(negative, positive);
}

/* Long runs at the start, and nowhere else, are as likely a sync's pulse and gap as a pause and a
 * sync pulse. */
static bool starts_with_header(const run_list *list, longest_runs longest)
{
    int32_t most_data_us = 0;
    for (size_t i = MOST_HEADER_RUNS; i + 1 < list->count; i++) {
        most_data_us = GREATER(most_data_us, abs(list->us[i]));
    }
    return abs(list->us[0]) == longest.us &&
           (float)abs(list->us[1]) > ALIKE_RATIO * (float)most_data_us;
}

static void queue_runs(run_queue *queue, const run_list *list)
{
    longest_runs longest = find_longest_runs(list);
    if (longest.us > MAX_PULSE_US) {
        reader_fail(queue->reader, "line %lu: a pulse or gap is over the limit of 2,000 s",
                    queue->line_number);
        return;
    }
    bool is_signed = signs_mark_gaps(list);
    size_t gap_parity = longest.tell_the_gaps && !list->starts_with_pulse ? longest.parity : 1;
    if (!is_signed && gap_parity == 0 && starts_with_header(list, longest) &&
        !queue->reader->options.swap_levels) {
        reader_warn(queue->reader,
                    "line %lu: a list has no signs, and its long first run is taken for a gap; if "
                    "that is a sync pulse, give --swap-levels",
                    queue->line_number);
    }
    for (size_t i = 0; i < list->count; i++) {
        int32_t us = list->us[i];
        us = is_signed ? us : i % 2 == gap_parity ? -abs(us) : abs(us);
        if (us != 0) {
            append(queue, &queue->ready, queue->reader->options.swap_levels ? -us : us);
        }
    }
    append(queue, &queue->ready, -BETWEEN_LISTS_US);
}

/* The pauses between frames all have even indices, or all odd ones. If that holds only without the
 * empty cells, no time is missing: they just part the frames. */
static void drop_spacer_cells(run_list *list)
{
    const longest_runs longest = find_longest_runs(list);
    bool with_empty[2] = {false, false};
    bool without[2] = {false, false};
    for (size_t i = 0, filled = 0; i < list->count; filled += list->us[i++] != 0) {
        if ((float)abs(list->us[i]) * ALIKE_RATIO > (float)longest.us) {
            with_empty[i % 2] = without[filled % 2] = true;
        }
    }
    if (with_empty[0] && with_empty[1] && without[0] != without[1]) {
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i++) {
            list->us[kept] = list->us[i];
            kept += list->us[i] != 0;
        }
        list->count = kept;
        list->lacking_line_number = 0;
    }
}

void queue_list(run_queue *queue, run_list *list, const char *kind)
{
    /* A list that a signal or a read error ends is as good as any. */
    bool is_spoilt = queue->reader->base.error[0] && !queue->reader->stream.error;
    if (!is_spoilt && can_be_timings(list)) {
        if (list->lacking_line_number) {
            drop_spacer_cells(list);
        }
        if (list->lacking_line_number) {
            reader_warn(queue->reader,
                        "line %lu: a cell is empty or not a number, so a time is missing and the "
                        "bits may be wrong; fill it in or remove it",
                        list->lacking_line_number);
        }
        queue_runs(queue, list);
        queue->first_kind = queue->first_kind ? queue->first_kind : kind;
    }
    clear_list(list);
}
