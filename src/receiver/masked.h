/* Looks for an OOK fob beside a hum or a steady carrier that detection has taken for part of it.
 * The other signal fills the gaps, and the two beat within the pulses. */
#ifndef FOBRX_RECEIVER_MASKED_H
#define FOBRX_RECEIVER_MASKED_H

#include "receiver/band.h"

/* `result` is that of the emitter's whole band. Where that band is never quiet, repeats that
 * are read without the other signal replace it. */
void masked_search(iq_input *input, const search_context *context, const emitter *source,
                   const burst_window *window, search_result *result);

#endif
