/* One make's attempt at one frame of the blind reading, scored against that reading.
 *
 * A frame that has the make's widths and length is taken as it was read. One that nearly has them
 * is read anew from the levels, with the make's grammar. */
#ifndef FOBRX_MAKES_ATTEMPT_H
#define FOBRX_MAKES_ATTEMPT_H

#include "makes/appraise.h"

/* A make at one of its lengths, or at 0 if it has no set length. */
typedef struct {
    const make *kind;
    size_t length;
} entrant;

/* Which frames are read anew. */
typedef enum {
    REACH_NONE,
    REACH_NEAR,  /* those within a few symbols of the length */
    REACH_PIECES /* and faint pieces, once the make is known to be on the air */
} attempt_reach;

typedef struct {
    appraisal as_read;
    bool is_settled; /* so it fits, framing and all */
    bool is_near;    /* it has the make's widths, and about this length */
    float lead_nats; /* of the best reading, over the blind one; -infinity if there is none */
    appraisal best;
    bool is_new; /* that reading is `read`, and not the blind frame */
    frame read;
} attempt;

/* What a new frame points to stays taken from the pool. */
void attempt_frame(entrant who, const blind_reading *blind, const frame_view *view,
                   attempt_reach reach, attempt *tried, scratch *pool);

#endif
