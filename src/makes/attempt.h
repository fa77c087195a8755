/* One make's attempt at one frame of the blind reading, scored against that reading.
 *
 * A frame that has the make's widths and length is taken as it was read, and only its framing is
 * scored. One that nearly has them is read again from the levels, with the make's grammar. */
#ifndef FOBRX_MAKES_ATTEMPT_H
#define FOBRX_MAKES_ATTEMPT_H

#include "linecode/choose.h"
#include "linecode/frame.h"
#include "makes/sighting.h"

typedef struct {
    const soft_levels *levels;
    code_choice *choice;
    frame_list *frames;
    double sample_rate_hz;
    bool coding_is_given; /* by the user, so no make may change it */
} blind_reading;

/* What all makes need of a frame. */
typedef struct {
    const frame *heard;
    sighting seen;
    span cells;
    span_list pulses;      /* as sliced, within the frame */
    float median_cells[2]; /* of their runs, by level; 0 unless they are clear */
} frame_view;

typedef struct {
    bool is_near;       /* it has the make's widths, and about its length */
    float lead_nats;    /* of the make's best reading; -infinity if it has none */
    float vouched_nats; /* by that reading's fixed bits and checks */
    bool has_set_ends;  /* that reading has just the make's symbols */
    bool is_new;        /* it is `read`, and not the blind frame */
    frame read;

    bool fits_as_read; /* the blind frame has the make's widths and length */
    framing_fit framing_as_read;
    float unit_us;
} attempt;

bool frame_view_of(const blind_reading *blind, const frame *heard, frame_view *view, scratch *pool);

/* The sliced pulses that lie within a frame. */
span_list frame_pulses(const blind_reading *blind, const frame *heard);

/* What the blind reading pays for pulses right beside the frame. */
float attempt_blind_framing_nats(const blind_reading *blind, const frame_view *view);

/* What a new frame points to stays taken from the pool. */
void attempt_make(const make *kind, const blind_reading *blind, const frame_view *view,
                  bool may_read_anew, attempt *tried, scratch *pool);

#endif
