/* Decodes a remote's labelled recordings: first to collect its messages, then to try a draft. */
#ifndef FOBRX_LEARN_PLAYBACK_H
#define FOBRX_LEARN_PLAYBACK_H

#include "learn/frame_table.h"
#include "learn/learner.h"

typedef struct {
    const char *name; /* of the make to be; an earlier one of that name has no say */
    const labelled_recording *recordings;
    size_t count;
    fobrx_config config; /* with its makes */
    FILE *cause;         /* where a call that returns false has written why */
    sample_list heard;   /* has the labels already */
} playback;

/* Fills `heard`. */
bool playback_hear(playback *given);

/* Decodes with `config` and the draft, and says for each row whether it got its button's label. */
bool playback_try(playback *given, make *draft, const fobrx_config *config,
                  const frame_table *table, bool named[MOST_SAMPLES]);

#endif
