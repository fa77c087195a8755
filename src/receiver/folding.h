/* Reads a press whose frames are too faint to read one by one, from the sum of its repeats. */
#ifndef FOBRX_RECEIVER_FOLDING_H
#define FOBRX_RECEIVER_FOLDING_H

#include "detect/emitter.h"
#include "receiver/iq_input.h"

typedef enum {
    FOLDING_FAILED,
    FOLDING_WAITS, /* the press goes on, and more repeats will read better */
    FOLDING_SUBMITTED
} folding_outcome;

/* For an emitter that `unfolded` leaves in doubt. Once submitted, it is dealt with up to
 * `handover`. */
folding_outcome folding_read(iq_input *input, const emitter *source, excerpt part,
                             const burst_window *window, const search_result *unfolded,
                             int64_t *handover);

#endif
