/* Gathers rows of microseconds into lists, which a logger or an editor may have wrapped. */
#ifndef FOBRX_SOURCES_FILE_PASTED_WRITTEN_LISTS_H
#define FOBRX_SOURCES_FILE_PASTED_WRITTEN_LISTS_H

#include "sources/file/pasted/number_rows.h"

/* Start from {0}. */
typedef struct {
    run_list open;    /* the next line may go on with it */
    run_list numbers; /* of the row at hand */
    run_list piece_digits;
    /* Of the open list. */
    number_row last_row;
    unsigned long last_line_number;
    double total_us;
    size_t last_row_count; /* of numbers */
    size_t alike_rows;     /* the latest, on successive lines and with as many numbers each */
    bool lacks_a_column;   /* the last row has one number, below rows of two */
    unsigned long empty_line_number; /* the latest */
    bool is_signed;
    bool is_one_row;
    bool is_one_frame;
    bool follows_one_frame;  /* on the line before it */
    longest_runs frame_gaps; /* zero until some stand out */
} written_lists;

void read_written_line(written_lists *lists, run_queue *queue, const char *line);
void finish_written_list(written_lists *lists, run_queue *queue);
void free_written_lists(written_lists *lists);

#endif
