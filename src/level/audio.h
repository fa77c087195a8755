/* Prepares an envelope that was demodulated elsewhere, so that it can enter at the AGC. */
#ifndef FOBRX_LEVEL_AUDIO_H
#define FOBRX_LEVEL_AUDIO_H

#include "channel/baseband.h"

/* Moves the level of the gaps to zero, also where AC coupling makes it wander, and sets the noise.
 */
bool audio_level(baseband *band, scratch *pool);

#endif
