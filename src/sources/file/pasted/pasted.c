/* Timings amid other text, as people paste them from a receiver's log or a configuration. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/pasted/labelled_runs.h"
#include "sources/file/pasted/packed_lists.h"
#include "sources/file/pasted/table.h"
#include "sources/file/pasted/written_lists.h"
#include "sources/file/text.h"

typedef struct {
    text_reader text;
    run_queue queue;
    written_lists written;
    packed_lists packed;
    run_list labelled;
    table_finder tables;
    bool was_handed_out; /* what the queue holds */
    bool ended;
} pasted_state;

static void release(void *memory)
{
    pasted_state *state = memory;
    text_close(&state->text);
    free_written_lists(&state->written);
    free_packed_lists(&state->packed);
    free(state->labelled.us);
    free_table_runs(&state->tables.runs);
    free(state->queue.ready.us);
}

/* A saved log keeps its terminal's colours, with the escape character or what a viewer made of it.
 */
static void remove_colours(char *line)
{
    char *end = line;
    for (const char *from = line; *from;) {
        const char *code = from + (*from == '\033' ? 1 : starts_with(from, "\\033") ? 4 : 0);
        size_t length = *code == '[' ? 1 + strspn(code + 1, "0123456789;") : 0;
        if (length > 1 && code[length] == 'm') {
            from = code + length + 1;
        } else {
            *end++ = *from++;
        }
    }
    *end = '\0';
}

/* A spreadsheet's row has one tab after each number, and more only at an empty cell. That is marked
 * as in CSV. Tabs that align columns are doubled far more often, and are left alone. */
static void mark_empty_cells(char *line)
{
    size_t singles = 0;
    size_t doubles = 0;
    for (const char *tab = line; (tab = strchr(tab, '\t')); tab += strspn(tab, "\t")) {
        const bool after_number = tab > line && isdigit((unsigned char)tab[-1]);
        singles += after_number && tab[1] != '\t';
        doubles += after_number && tab[1] == '\t' && tab[strspn(tab, "\t")];
    }
    for (char *tabs = line; singles >= FEWEST_RUNS * doubles && (tabs = strstr(tabs, "\t\t"));) {
        const size_t count = strspn(tabs, "\t");
        if (tabs > line && isdigit((unsigned char)tabs[-1]) && tabs[count]) {
            memset(tabs, ';', count);
        }
        tabs += count;
    }
}

/* Only a table needs its tabs. */
static char *remove_tabs(char *line)
{
    mark_empty_cells(line);
    for (char *tab = line; (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
    for (size_t length = strlen(line); length > 0 && line[length - 1] == ' ';) {
        line[--length] = '\0';
    }
    return line + strspn(line, " ");
}

/* For the lines that are in no table. */
static void read_line(void *user, char *line)
{
    pasted_state *state = user;
    run_queue *queue = &state->queue;
    line = remove_tabs(line);
    if (continue_packet(&state->packed, queue, line)) {
        return;
    }
    read_labelled_line(&state->labelled, queue, line);
    if (line_has_packet(&state->packed, queue, line)) {
        finish_written_list(&state->written, queue);
        read_packed_line(&state->packed, queue, line);
    } else {
        read_written_line(&state->written, queue, line);
    }
}

/* Reads on until the queue holds a list. False at the end, or on a failure. */
static bool fill_queue(file_reader *reader)
{
    pasted_state *state = reader->state;
    run_queue *queue = &state->queue;
    while (queue->ready.count == 0 && !state->ended && !reader_failed(reader)) {
        char *line = text_read_line(&state->text);
        queue->line_number = state->text.line_number;
        state->ended = !line;
        if (line) {
            remove_colours(line);
            read_table_line(&state->tables, queue, line);
            continue;
        }
        finish_table(&state->tables, queue);
        finish_labelled_list(&state->labelled, queue);
        finish_packet(&state->packed, queue);
        finish_written_list(&state->written, queue);
        if (state->text.too_long) {
            reader_fail(reader, "line %lu is over the limit of 1 MiB", queue->line_number);
        }
    }
    return queue->ready.count > 0;
}

static source_event read_lists(source *self, source_block *block)
{
    file_reader *reader = (file_reader *)self;
    pasted_state *state = reader->state;
    run_list *ready = &state->queue.ready;
    if (state->was_handed_out) {
        clear_list(ready);
    }
    state->was_handed_out = true;
    bool found = fill_queue(reader);
    *block = (source_block){ready->us, ready->count};
    return found ? SOURCE_SAMPLES : reader_failed(reader) ? SOURCE_LOST : SOURCE_END;
}

bool open_pasted(file_reader *reader)
{
    pasted_state *state = reader_allocate_state(reader, sizeof *state, release);
    if (!state) {
        return false;
    }
    state->queue.reader = reader;
    state->tables.pass_on = read_line;
    state->tables.user = state;
    text_open(&state->text, &reader->stream);
    state->text.keeps_tabs = true;
    if (!fill_queue(reader)) {
        return reader_fail(reader,
                           "it is text, but holds no timings: no list of 16 or more times "
                           "in microseconds, and no RfRaw, Pronto, Broadlink RF, SIGNALduino or "
                           "pilight code");
    }
    reader_settle_frequency(reader);
    reader_start_pulses(reader, state->queue.first_kind, read_lists);
    return true;
}
