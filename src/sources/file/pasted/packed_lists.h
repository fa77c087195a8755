/* Finds the packets in the lines of a log, including those that were wrapped. */
#ifndef FOBRX_SOURCES_FILE_PASTED_PACKED_LISTS_H
#define FOBRX_SOURCES_FILE_PASTED_PACKED_LISTS_H

#include "sources/file/pasted/run_list.h"

/* Start from {0}. */
typedef struct {
    run_list runs;
    char *unfinished;                    /* a packet that ran into the end of its line, or null */
    bool (*continues)(const char *line); /* that packet */
    unsigned long first_line_number;
    bool has_named_decoded; /* one warning is enough for all such packets */
} packed_lists;

bool line_has_packet(packed_lists *lists, run_queue *queue, const char *line);

/* Takes the line if it goes on with an unfinished packet. Otherwise that packet ends here. */
bool continue_packet(packed_lists *lists, run_queue *queue, const char *line);

void read_packed_line(packed_lists *lists, run_queue *queue, const char *line);
void finish_packet(packed_lists *lists, run_queue *queue);
void free_packed_lists(packed_lists *lists);

#endif
