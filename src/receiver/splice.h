/* Joins the windows of a burst, which overlap and have filters and rates of their own, into one run
 * of levels at one rate and one list of pulses. */
#ifndef FOBRX_RECEIVER_SPLICE_H
#define FOBRX_RECEIVER_SPLICE_H

#include "receiver/kept_window.h"
#include "support/scratch.h"

/* Where the parts given so far have ended. Start from {0}. */
typedef struct {
    bool has_begun;
    int64_t next_level; /* counted from the input's first sample */
    double last_fall_s;
} splice_point;

/* `windows` are in order of their starts. Fills in all of `burst` but its id, with arrays from the
 * pool, and moves `point` on. False without memory. */
bool splice_windows(const kept_window *windows, double rate_hz, splice_point *point,
                    fobrx_burst *burst, scratch *pool);

#endif
