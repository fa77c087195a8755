/* A receiver with no squelch slices noise into pulses of any width. This picks out those that keep
 * time, for the line codes to be proposed from. */
#ifndef FOBRX_LINECODE_REGULAR_H
#define FOBRX_LINECODE_REGULAR_H

#include "support/levels.h"
#include "support/scratch.h"

/* Takes room for `regular` from the pool. Returns a typical short width, or 0 if too few pulses are
 * regular. */
float regular_pick(const span_list *all, span_list *regular, scratch *pool);

#endif
