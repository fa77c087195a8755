/* Follows the carrier through a burst, and looks for an FSK signal's second tone. */
#ifndef FOBRX_CHANNEL_CARRIER_H
#define FOBRX_CHANNEL_CARRIER_H

#include "channel/baseband.h"
#include "support/fft.h"

typedef struct {
    frequency_path path;
    float mean_cycles; /* of the path, weighted by the signal */
} carrier_course;

/* A second tone may be only a sideband of a chirping OOK carrier, so both courses are kept. */
typedef struct {
    carrier_course alone;     /* of the strongest tone */
    carrier_course paired;    /* of the first of two tones; `alone` if there is one */
    float second_tone_cycles; /* from the paired path; 0 if there is none */
    bool tones_alternate;     /* clearly, as no sideband does with its carrier */
    size_t coherent_samples;  /* the paths are good enough for filters up to this long */
} carrier;

/* The carrier lies between `low_hz` and `high_hz`, which count from the band's centre. */
bool carrier_follow(const baseband *band, double low_hz, double high_hz, fft_plans *plans,
                    carrier *found, scratch *pool);

#endif
