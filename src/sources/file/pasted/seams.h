/* Repairs what forums and terminals do to a list: numbers split in two, and lines run together.
 *
 * A frame uses a few widths over and over. So a repair is made only amid runs that have twins
 * nearby, and never in a receiver's noise, where any number may occur. */
#ifndef FOBRX_SOURCES_FILE_PASTED_SEAMS_H
#define FOBRX_SOURCES_FILE_PASTED_SEAMS_H

#include "sources/file/pasted/run_list.h"

/* Joins, with a warning, each number of `row` that is the second piece of the one before it, which
 * may be the last of `before`. `piece_digits` has the length of each that could be, or else 0.
 * Returns whether the row's first number was one. */
bool join_split_numbers(run_queue *queue, run_list *before, run_list *row,
                        const run_list *piece_digits, bool has_commas);

/* Queues the list, cut wherever frames were run together without their pauses. Warns if the cuts
 * leave unequal parts, since a time may then be missing. */
void queue_mended_list(run_queue *queue, const run_list *list, const char *kind);

#endif
