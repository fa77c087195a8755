/* Finds the rows of numbers in one line of a log, and says what stands around each. */
#ifndef FOBRX_SOURCES_FILE_PASTED_NUMBER_ROWS_H
#define FOBRX_SOURCES_FILE_PASTED_NUMBER_ROWS_H

#include "sources/file/pasted/run_list.h"

enum {
    DATE_NUMBERS = 3
};

typedef enum {
    ROW_ENDS_LINE, /* but for a comment */
    ROW_IS_CLOSED, /* by a bracket */
    ROW_MEETS_WORDS
} row_end;

/* Start from the line, and the end of its logger's prefix. */
typedef struct {
    const char *line;
    const char *at;
    size_t open_brackets;
    bool after_label; /* a word, other than a logger's "[12:00:01][I][remote.raw:041]:" */
} row_scanner;

typedef struct {
    const char *start;
    bool is_introduced; /* by a label or an opening bracket */
    bool in_brackets;
    bool has_commas;
    bool ends_with_comma;
    bool ends_with_minus; /* a terminal wrapped the line after a number's sign */
    bool meets_prefix;    /* the line ends there, and the next was joined on */
    size_t line_length;
    bool lacks_a_cell; /* which is among its numbers as a zero, to keep them in step */
    row_end end;
} number_row;

/* Puts the next row's numbers into `numbers`. False at the end of the line. `piece_digits` gets the
 * length of each that is bare digits after only a space, as the rest of a split number is, and else
 * 0. */
bool next_number_row(row_scanner *scanner, run_queue *queue, number_row *row, run_list *numbers,
                     run_list *piece_digits);

/* Whether it holds only spaces, quotes and what parts cells. */
bool is_empty_line(const char *line);

/* Whether the cell is "NaN", "#N/A" or the like. */
bool is_missing_value(const char *cell);

/* After ROW_MEETS_WORDS: the length of the word at the scanner if it is a spoilt number, such as
 * "-1O50", with more numbers after it. Otherwise 0. */
size_t spoilt_number_length(const row_scanner *scanner);

#endif
