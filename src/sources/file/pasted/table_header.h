/* What the names in a table's header say of its columns. */
#ifndef FOBRX_SOURCES_FILE_PASTED_TABLE_HEADER_H
#define FOBRX_SOURCES_FILE_PASTED_TABLE_HEADER_H

#include "sources/file/pasted/table_cells.h"

/* Of several words in one name, the latest in this order counts: "pulse_number" is an index. */
typedef enum {
    ROLE_UNKNOWN,
    ROLE_GROUP, /* its value changes where a new list starts */
    ROLE_TIME,  /* since some origin */
    ROLE_DURATION,
    ROLE_PULSE,
    ROLE_GAP,
    ROLE_PERIOD, /* a pulse and its gap */
    ROLE_LEVEL,
    ROLE_INDEX,
    ROLE_IGNORED
} column_role;

typedef struct {
    column_role role;
    double unit_us; /* 0 where none is named */
    bool counts_samples;
} column_name;

typedef struct {
    column_name names[MOST_COLUMNS];
    size_t count; /* 0 where the table has no header */
} table_header;

column_name read_column_name(const char *name, size_t length);

/* Reads the line as the header of rows like `row`. Returns how many of its names it knows. */
size_t read_table_header(const char *line, char separator, const table_row *row,
                         table_header *header);

/* Takes the units from a second line of the header. */
void read_units_row(const char *line, char separator, table_header *header);

/* Whether its numbers only number the columns, as in pandas' ",0,1" and sigrok's "Time,0,1". */
bool numbers_its_columns(const table_row *row);

#endif
