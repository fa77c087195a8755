/* Cuts an emitter's band out of the input's history. */
#ifndef FOBRX_RECEIVER_BAND_H
#define FOBRX_RECEIVER_BAND_H

#include "detect/emitter.h"
#include "receiver/iq_input.h"
#include "receiver/submit.h"

excerpt band_excerpt(const iq_input *input, const burst_window *window);

/* At the lowest rate that holds the emitter, and without the steady carriers beside it. */
bool band_cut(iq_input *input, const emitter *source, const burst_window *window, baseband *band);

#endif
