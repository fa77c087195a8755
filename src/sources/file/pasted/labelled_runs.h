/* Logs that label every run: pilight-raw's "433gpio: 320", and LIRC's "pulse 320", "space 960". */
#ifndef FOBRX_SOURCES_FILE_PASTED_LABELLED_RUNS_H
#define FOBRX_SOURCES_FILE_PASTED_LABELLED_RUNS_H

#include "sources/file/pasted/run_list.h"

/* Adds the line's runs to `open`, which starts from {0}. Any other line but an empty one ends it.
 */
void read_labelled_line(run_list *open, run_queue *queue, const char *line);

void finish_labelled_list(run_list *open, run_queue *queue);

#endif
