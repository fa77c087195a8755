/* A frame or a message, as the makes see it. */
#ifndef FOBRX_MAKES_SIGHTING_H
#define FOBRX_MAKES_SIGHTING_H

#include "makes/make.h"

typedef struct {
    const line_code *code; /* in microseconds */
    const uint8_t *symbols;
    size_t count;
    size_t frames;
    /* The least time from one repeat's last pulse to the next one's first; NaN without repeats. */
    float spacing_us;
    float frame_us; /* from the first pulse to the last */
    bool weak;      /* under WEAK_SNR_DB */
} sighting;

#endif
