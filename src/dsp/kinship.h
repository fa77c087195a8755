/* Tells from their envelopes whether two bands come from one transmitter. */
#ifndef FOBRX_DSP_KINSHIP_H
#define FOBRX_DSP_KINSHIP_H

#include "dsp/baseband.h"

/* The band's envelope after a mean over `length` samples, less its slow changes and relative to
 * them, so that only the keying is left. Null when memory runs out. */
float *kinship_keying(const baseband *band, size_t length, size_t *count, scratch *pool);

/* Near 1 for a copy of a burst, near -1 for the two tones of FSK, near 0 for strangers. */
double kinship_correlation(const float *a, const float *b, size_t count);

/* Near 1 where `splatter` flares at the edges of `keying`. */
double kinship_edge_correlation(const float *splatter, const float *keying, size_t count);

#endif
