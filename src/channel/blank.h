/* The impulse blanker. A click is a few samples long only until a filter smears it. */
#ifndef FOBRX_CHANNEL_BLANK_H
#define FOBRX_CHANNEL_BLANK_H

#include <stddef.h>

/* Zeroes what is far louder than its surroundings and too short to be a pulse. */
void blank_clicks(float *iq, size_t count, double sample_rate_hz);

#endif
