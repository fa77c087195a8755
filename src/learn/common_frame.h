/* Picks the remote's messages out of all that was heard: those of the frame that most buttons send.
 */
#ifndef FOBRX_LEARN_COMMON_FRAME_H
#define FOBRX_LEARN_COMMON_FRAME_H

#include "learn/frame_format.h"

typedef struct {
    size_t symbol_count;
    size_t presses; /* that hold a frame of just that length, or one of square periods */
} frame_support;

/* Of the frame that most buttons send. */
frame_support common_frame_support(const sample_list *list);

/* Drops the other messages, and lone frames that are likely damaged. `list` holds at least one.
 * Sets the format's model, clock and source of bits; and its length, unless bits are symbols. */
void common_frame_keep(sample_list *list, frame_format *format);

#endif
