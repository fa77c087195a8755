/* Lets the program see what the stream AGC tracks. */
#ifndef FOBRX_LEVEL_AGC_TAP_H
#define FOBRX_LEVEL_AGC_TAP_H

#include <fobrx/agc.h>

/* The levels of the input's next `count` runs of `step` samples; 0 where there is no burst. */
typedef void (*agc_level_callback)(const float *levels, size_t count, size_t step, void *user);

void agc_tap_levels(fobrx_agc *agc, agc_level_callback on_levels, void *user);

#endif
