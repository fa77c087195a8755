/* Tells from their envelopes whether two bands come from one transmitter. */
#ifndef FOBRX_DETECT_KEYING_H
#define FOBRX_DETECT_KEYING_H

#include "channel/baseband.h"

/* The band's envelope after a mean over `length` samples, less its slow changes and relative to
 * them, so that only the keying is left. `values` is null when memory runs out. */
typedef struct {
    float *values;
    size_t count;
    float on_level; /* of the envelope itself */
} keying;

keying keying_of(const baseband *band, size_t length, scratch *pool);

/* Near 1 for a copy of a burst, near -1 for the two tones of FSK, near 0 for strangers. */
double keying_correlation(const float *a, const float *b, size_t count);

/* Near 1 where `splatter` flares at the edges of `keyed`. */
double keying_edge_correlation(const float *splatter, const float *keyed, size_t count);

#endif
