/* Turns the rows of a table into lists of pulses and gaps. */
#ifndef FOBRX_SOURCES_FILE_PASTED_TABLE_RUNS_H
#define FOBRX_SOURCES_FILE_PASTED_TABLE_RUNS_H

#include "sources/file/pasted/run_list.h"
#include "sources/file/pasted/table_layout.h"

/* One signal. Its runs are in microseconds only if the table names its unit. */
typedef struct {
    double *runs;
    size_t count;
    size_t capacity;
    bool has_level;
    bool is_high;
    double since; /* the time of its last edge */
} table_channel;

/* Start from {0}, and set the layout. */
typedef struct {
    table_layout layout;
    table_channel channels[MOST_COLUMNS]; /* by column, or all in the first */
    size_t row_count;
    double last_time;
    double last_index;
    char group[ROW_SIZE];
    unsigned long lacking_line_number; /* the first with a bad cell, or 0 */
    unsigned long gapless_line_number; /* of the last row, if its gap is empty */
    bool has_named_unit;               /* in a warning, which is given once */
    run_list list;
} table_runs;

void take_table_row(table_runs *table, run_queue *queue, const table_row *row);

/* Queues each channel as a list, and empties it. */
void queue_table(table_runs *table, run_queue *queue);

void free_table_runs(table_runs *table);

#endif
