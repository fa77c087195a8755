/* Keeps the samples of a short overview, to draw its spectrogram finer than the detector's tiles.
 */
#ifndef FOBRX_INSPECT_CLOSE_UP_H
#define FOBRX_INSPECT_CLOSE_UP_H

#include "inspect/spectrogram.h"

/* Beyond this the tiles give half of the columns themselves. */
#define LONGEST_CLOSE_UP_S 4.0

/* Start from {0}. */
typedef struct {
    bool given_up; /* too long, not IQ, or not one unbroken stretch: the tiles will do */
    double start_s, rate_hz, center_hz;
    size_t count;
    float *iq;
} close_up;

/* Keeps those of `count` elements, which start at the segment's start, that lie within `shown`. */
void close_up_add(close_up *kept, const void *elements, size_t count, const segment *part_of,
                  time_range shown);

/* Redraws `grid` from the samples, if they are all there, and frees them. */
void close_up_finish(close_up *kept, spectrogram *grid);

#endif
