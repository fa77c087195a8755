/* Picks the remote's messages out of all that was heard: those of the frame that most buttons send.
 */
#ifndef FOBRX_LEARN_COMMON_FRAME_H
#define FOBRX_LEARN_COMMON_FRAME_H

#include "learn/frame_format.h"

/* Drops the other messages, and lone frames that are likely damaged. `list` holds at least one.
 * Sets the format's model, clock and source of bits; and its length, unless bits are symbols. */
void common_frame_keep(sample_list *list, frame_format *format);

#endif
