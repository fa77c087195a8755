/* Chooses the one gain, and so the noise level, at which a burst is read, where the gain moved. */
#ifndef FOBRX_DETECT_BURST_GAIN_H
#define FOBRX_DETECT_BURST_GAIN_H

#include "detect/detector.h"

/* The burst lies in the last `tiles` tiles, but for the last `quiet_tiles`. */
float burst_gain(const detector *detection, float peak_power, size_t tiles, size_t quiet_tiles);

#endif
