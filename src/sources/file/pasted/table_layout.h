/* Settles which columns of a table give its runs: by the header, and by the first rows where the
 * header is silent. */
#ifndef FOBRX_SOURCES_FILE_PASTED_TABLE_LAYOUT_H
#define FOBRX_SOURCES_FILE_PASTED_TABLE_LAYOUT_H

#include "sources/file/pasted/table_header.h"

#define NO_COLUMN SIZE_MAX

typedef enum {
    TABLE_NONE,     /* a wrapped list, or a plain column of microseconds */
    TABLE_UNUSABLE, /* a table, but not of timings */
    TABLE_RUNS,     /* a row holds a duration, or several in turn */
    TABLE_LISTS,    /* each duration column is a list of its own */
    TABLE_PERIODS,  /* a row holds a pulse, and its period or the time of its start */
    TABLE_LEVELS,   /* a row holds each channel's level from its time on */
    TABLE_EDGES     /* a row holds only the time of an edge */
} table_form;

typedef struct {
    column_role role; /* ROLE_IGNORED unless the form uses it */
    double unit_us;   /* 0 where none is named */
    bool groups_thousands;
} table_column;

typedef struct {
    table_form form;
    const char *fault; /* of TABLE_UNUSABLE */
    table_column columns[MOST_COLUMNS];
    size_t count;
    bool names_only_pulses; /* and they are taken for all the runs */
    double sample_us;       /* the time from row to row where no column has it, or 0 */
} table_layout;

/* `sample_rate_hz` is from a comment above the table, or 0. */
void settle_layout(const table_header *header, const table_row *rows, size_t row_count,
                   char separator, double sample_rate_hz, table_layout *layout);

size_t count_columns(const table_layout *layout, column_role role);

/* The first, or NO_COLUMN. */
size_t find_column(const table_layout *layout, column_role role);

#endif
