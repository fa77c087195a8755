/* Takes one track through the pipeline: survey, extraction, interpretation, submission. */
#ifndef FOBRX_RECEIVER_EXAMINE_H
#define FOBRX_RECEIVER_EXAMINE_H

#include "receiver/air.h"

/* A track whose last tile is no later than `quiet_sample` has ended, and is closed. Any other moves
 * on to its next window. */
void examine_track(air *sky, track *patch, int64_t quiet_sample);

#endif
