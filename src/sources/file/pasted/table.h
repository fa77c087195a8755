/* Finds the tables in a text, as pandas, spreadsheets and logic analysers write them.
 *
 * A wrapped list is rows of numbers too. So the first rows are held back until the header and the
 * values show which it is, and those of a list are then passed on. */
#ifndef FOBRX_SOURCES_FILE_PASTED_TABLE_H
#define FOBRX_SOURCES_FILE_PASTED_TABLE_H

#include "sources/file/pasted/table_runs.h"

enum {
    SURVEYED_ROWS = 32,
    MOST_HELD_LINES = 2 * SURVEYED_ROWS /* with the empty ones */
};

typedef enum {
    TABLE_AWAITED,
    TABLE_HELD,
    TABLE_OPEN,
    TABLE_DECLINED /* the rows go on, and are a list */
} table_stage;

/* Start from {0}, and set the first two. */
typedef struct {
    void (*pass_on)(void *user, char *line); /* gets each line that is no part of a table */
    void *user;
    table_stage stage;
    char above[2][ROW_SIZE]; /* the last lines before the rows, the nearer first */
    double sample_rate_hz;
    char separator;
    bool is_in_quotes; /* a note in the last row goes on in the next line */
    table_header header;
    char held[MOST_HELD_LINES][ROW_SIZE];
    size_t held_count;
    unsigned long first_line_number; /* of those */
    table_row rows[SURVEYED_ROWS];
    unsigned long row_line_numbers[SURVEYED_ROWS];
    size_t row_count;
    unsigned long last_line_number; /* of a row */
    table_runs runs;
} table_finder;

/* The line keeps its tabs, and may be changed. */
void read_table_line(table_finder *finder, run_queue *queue, char *line);

void finish_table(table_finder *finder, run_queue *queue);

#endif
