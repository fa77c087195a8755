/* How much a make adds to a frame that is spelt in its line code: the log odds of its framing, and
 * of its fixed bits and checks. */
#ifndef FOBRX_MAKES_APPRAISE_H
#define FOBRX_MAKES_APPRAISE_H

#include "makes/view.h"

typedef struct {
    float unit_us;   /* the make's; 0 unless the frame has its widths and its clock */
    bool has_length; /* nothing below is set without */
    size_t length;   /* which of the make's; 0 if it has no set length */
    bool is_exact;   /* it has no sync among its symbols, and lacks no stop */
    framing_fit framing;
    bool is_bounded; /* on each side it has the make's framing, or else a pause */
    bool runs_on;    /* what follows it is the next frame's header */
    float nats; /* against a frame with any pulses beside it; -infinity if its bits are wrong */
    float vouched_nats; /* against random bits */
} appraisal;

appraisal appraise_frame(const make *kind, const blind_reading *blind, const frame_view *view);

/* The blind reading's own `nats`: what it pays for pulses right beside the frame. */
float appraise_blindly(const blind_reading *blind, const frame_view *view);

#endif
