/* The burst AGC on its own: brings a burst's pulses to amplitude 1, from the first one on, and
 * leaves idle noise low. It finds the burst anywhere in the band, and filters nothing out.
 * It looks ahead, so its output is late by a fixed delay.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef FOBRX_AGC_H
#define FOBRX_AGC_H

#include <fobrx/common.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fobrx_agc fobrx_agc;

FOBRX_API fobrx_status fobrx_agc_create(double sample_rate_hz, fobrx_agc **agc);

/* Output sample n + delay is input sample n times a gain. The first `delay` outputs are zero. */
FOBRX_API size_t fobrx_agc_delay_samples(const fobrx_agc *agc);

/* Takes and gives `count` complex samples as interleaved I and Q. `out` may be `in`.
 * NaN and infinite samples count as zero. The output does not depend on the chunking. */
FOBRX_API fobrx_status fobrx_agc_execute(fobrx_agc *agc, const float *in, float *out, size_t count);

/* Ends the input: writes the last `delay` outputs to `out`, and then resets. */
FOBRX_API fobrx_status fobrx_agc_flush(fobrx_agc *agc, float *out);

/* Forgets all input, as if newly created. */
FOBRX_API void fobrx_agc_reset(fobrx_agc *agc);

/* Accepts null. */
FOBRX_API void fobrx_agc_destroy(fobrx_agc *agc);

#ifdef __cplusplus
}
#endif

#endif
