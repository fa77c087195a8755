/* Follows the carrier through a burst, and looks for an FSK signal's second tone. */
#ifndef FOBRX_DSP_CARRIER_H
#define FOBRX_DSP_CARRIER_H

#include "dsp/baseband.h"
#include "dsp/fft.h"

typedef struct {
    frequency_path path;
    float mean_cycles;        /* of the path, weighted by the signal */
    float second_tone_cycles; /* from the path; 0 if there is none */
    size_t coherent_samples;  /* the path is good enough for filters up to this long */
} carrier;

/* The carrier lies between `low_hz` and `high_hz`, which count from the band's centre. */
bool carrier_follow(const baseband *band, double low_hz, double high_hz, fft_plans *plans,
                    carrier *found, scratch *pool);

#endif
