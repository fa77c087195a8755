/* Soft levels for a burst that was read by folding. The fold's own cover one period, and so say
 * nothing of a preamble before the repeats, or of what follows them. */
#ifndef FOBRX_OUTPUT_PULSES_UNFOLD_H
#define FOBRX_OUTPUT_PULSES_UNFOLD_H

#include "receiver/search.h"
#include "receiver/tap.h"

/* From the burst's band, through a filter matched to its shortest pulse. Free `nats`, which is null
 * if memory ran out. `part` must have a frame. */
soft_levels unfolded_levels(const tap_burst *part, double sample_rate_hz);

#endif
