/* Turns soft levels into pulses. */
#ifndef FOBRX_DEMOD_SLICE_H
#define FOBRX_DEMOD_SLICE_H

#include "support/levels.h"

/* The likeliest pulses when each edge costs `edge_nats`, and no cell counts for more than
 * `most_nats`. Unlike a threshold, this uses all of a long pulse's energy.
 * `pulses` brings room for count / 2 + 1 spans. */
void slice_levels(const float *nats, size_t count, float most_nats, float edge_nats,
                  span_list *pulses);

#endif
