/* Splits a line of a table into cells, and reads a cell as a number or a level. */
#ifndef FOBRX_SOURCES_FILE_PASTED_TABLE_CELLS_H
#define FOBRX_SOURCES_FILE_PASTED_TABLE_CELLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_COLUMNS = 40, /* a logic analyser has up to 32 channels */
    ROW_SIZE = 1024,
    TIMING_DIGITS = 3 /* at least, where a count or a label has fewer */
};

typedef struct {
    char text[ROW_SIZE]; /* the cells, trimmed and unquoted, each with its terminator */
    uint16_t starts[MOST_COLUMNS];
    size_t count;
    size_t filled_count; /* without the empty cells at the end */
} table_row;

typedef enum {
    MARK_NONE,    /* no point or comma, or only such as must group thousands */
    MARK_DECIMAL, /* "0.385", "1194,5" */
    MARK_EITHER   /* "1.194" */
} number_mark;

typedef struct {
    double value;
    double unit_us; /* as in "1.2 ms", or 0 */
    number_mark mark;
    bool is_word; /* a level such as "HIGH", with a value of 1 or 0 */
} cell_value;

/* A tab, a semicolon, a bar or a comma, in that order. A space if the line has none of them. */
char find_separator(const char *line);

/* False if the line is too long or has too many cells. */
bool split_row(const char *line, char separator, table_row *row);

/* Empty beyond the row's end. */
const char *cell_at(const table_row *row, size_t column);

/* `groups_thousands` settles MARK_EITHER. */
bool read_cell_value(const char *cell, bool groups_thousands, cell_value *found);

/* The microseconds in a unit such as "ms" or "seconds", or 0. */
double unit_of_word(const char *word, size_t length);

/* 1 for the likes of "high" and "pulse", 0 for "low" and "space", and otherwise -1. */
int level_of_word(const char *word, size_t length);

/* Whether the word is in a list of words that each end with a space, in any letter case. */
bool is_listed(const char *word, size_t length, const char *list);

#endif
