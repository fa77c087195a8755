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

/* Whether the signed run at `index` follows one of its own sign, in the midst of a frame. */
bool breaks_alternation(const run_list *list, size_t index);

/* Where an unsigned list is one frame several times over with no gaps between, the frame's count of
 * runs. Otherwise 0. */
size_t joined_frame_runs(const run_list *list);

#endif
