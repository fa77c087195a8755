#include "sources/file/pasted/labelled_runs.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/pasted/log_prefix.h"
#include "sources/file/pasted/table_header.h"
#include "sources/file/text.h"

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' ||
           (unsigned char)at[length] >= 0x80) {
        length++;
    }
    return length;
}

/* Returns the end of one label and its run, or null. `level` is -1 where the label names none. */
static const char *read_run(const char *at, double *us, int *level)
{
    at = skip_log_prefix(at);
    const size_t length = word_length(at);
    const bool names_pilight_hardware = starts_with(at, "433") && isalpha((unsigned char)at[3]);
    *level = level_of_word(at, length);
    if (*level < 0 && !names_pilight_hardware &&
        read_column_name(at, length).role != ROLE_DURATION) {
        return NULL;
    }
    at += length + strspn(at + length, " :=");
    if (!isdigit((unsigned char)at[*at == '-'])) {
        return NULL;
    }
    char *end;
    *us = (double)strtol(at, &end, 10);
    at = end + strspn(end, " ");
    at += unit_of_word(at, word_length(at)) == 1 ? word_length(at) : 0;
    return at + strspn(at, " ,;");
}

static bool holds_only_runs(const char *line)
{
    double us;
    int level;
    while (line && *line) {
        line = read_run(line, &us, &level);
    }
    return line;
}

void finish_labelled_list(run_list *open, run_queue *queue)
{
    queue_list(queue, open, "labelled");
}

void read_labelled_line(run_list *open, run_queue *queue, const char *line)
{
    if (!holds_only_runs(line)) {
        finish_labelled_list(open, queue);
        return;
    }
    double us;
    int level;
    while (*line && (line = read_run(line, &us, &level))) {
        add_run(queue, open, level == 0 ? -fabs(us) : us);
    }
}
