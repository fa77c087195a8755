/* Takes one track through the pipeline: survey, extraction, interpretation, submission. */
#ifndef FOBRX_RECEIVER_EXAMINE_H
#define FOBRX_RECEIVER_EXAMINE_H

#include "receiver/iq_input.h"

/* A track whose last tile is no later than `quiet_sample` has ended, and is closed. Any other moves
 * on to its next window. */
void examine_track(iq_input *input, track *subject, int64_t quiet_sample, bool is_peek);

#endif
