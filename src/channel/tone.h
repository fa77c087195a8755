/* Finds a tone that is too faint to follow from moment to moment, as one straight line through a
 * whole press. */
#ifndef FOBRX_CHANNEL_TONE_H
#define FOBRX_CHANNEL_TONE_H

#include "channel/baseband.h"
#include "support/fft.h"

/* Moves the band's strongest tone to zero, and sums pairs of samples. `tone->center_hz` is where it
 * was in the middle of the band's time. A tone at `avoided_hz` is passed over, unless that is NaN.
 */
bool tone_isolate(const baseband *band, double avoided_hz, fft_plans *plans, baseband *tone,
                  scratch *pool);

#endif
