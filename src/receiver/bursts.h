/* Keeps each burst until its records are out, and then gives it to the caller as a fobrx_burst.
 * Bursts that carry repeats of one record become one: a carrier that hops, or pauses for long. */
#ifndef FOBRX_RECEIVER_BURSTS_H
#define FOBRX_RECEIVER_BURSTS_H

#include <fobrx/burst.h>

#include "receiver/state.h"

/* Takes over the receiver's tap on bursts. False without memory. */
bool bursts_start(receiver_state *state, fobrx_burst_callback on_burst, void *user);

/* Gives those that ended before `settled_sample`, and the settled part of one that goes on for
 * long. INFINITY gives them all. Does nothing unless bursts were asked for. */
void bursts_settle(receiver_state *state, double settled_sample);

void bursts_free(receiver_state *state);

#endif
