/* Tells from a carrier's instantaneous frequency whether it is keyed between two tones. */
#ifndef FOBRX_DETECT_TONES_H
#define FOBRX_DETECT_TONES_H

#include "channel/baseband.h"

typedef enum {
    TONES_UNCLEAR,
    TONES_ONE,
    TONES_TWO,
    TONES_MANY
} tone_count;

/* `band` holds a carrier of constant amplitude, `snr` times as strong as its noise. */
tone_count tones_count(const baseband *band, float snr, scratch *pool);

#endif
