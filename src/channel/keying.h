/* Compares the envelopes of two bands, to tell whether one transmitter keys them both. */
#ifndef FOBRX_CHANNEL_KEYING_H
#define FOBRX_CHANNEL_KEYING_H

#include "channel/baseband.h"

/* A band's envelope after a mean over some samples. */
typedef struct {
    float *envelope;
    float *values; /* less its slow changes and relative to them, so that only the keying is left */
    size_t count;
    size_t taps;       /* values that share their noise */
    float on_level;    /* of the envelope */
    float slow_level;  /* its usual mean while it is keyed */
    float swing;       /* the mean square of its quick changes, which FSK tones have in common */
    float noise_power; /* in the envelope */
    float clarity;     /* the share of the values' variance that is not noise */
} keying;

/* `values` is null when memory runs out. */
keying keying_of(const baseband *band, size_t length, scratch *pool);

/* Near 1 for a copy of a burst, near -1 for the two tones of FSK, near 0 for strangers. */
double keying_correlation(const keying *a, const keying *b);

/* Near 1 where `splatter` flares at the edges of `keyed`. */
double keying_edge_correlation(const keying *splatter, const keying *keyed);

/* The share of the values at which both are near their on-levels. */
double keying_overlap(const keying *a, const keying *b);

/* An envelope over some of its values. */
typedef struct {
    size_t count;
    double power, variance;
} envelope_tally;

/* Tallies `subject` as a whole, and where both tones are off. They may be the same. */
void keying_tally(const keying *subject, const keying *const tones[2], envelope_tally *whole,
                  envelope_tally *alone);

#endif
