/* The AGC's second stage. A faint burst's level is lost in the noise of its whole band, where only
 * the top of a spike can be taken off. After the demodulator's filter the rest shows too. */
#ifndef FOBRX_LEVEL_RELEVEL_H
#define FOBRX_LEVEL_RELEVEL_H

#include "channel/baseband.h"
#include "support/levels.h"

/* `envelope` has the shape of `filtered`, and gathers the noise of `filters` such bands. Fills
 * `gains`, none over 1, or returns false if the envelope is level enough. */
bool relevel_find(const baseband *filtered, const float *envelope, float filters, float *gains,
                  scratch *pool);

void relevel_apply(const float *gains, size_t count, float *values);

/* The most that the gains have taken off `levels` before an input sample. */
double relevel_spike_db(const float *gains, const soft_levels *levels, double until_sample);

#endif
