/* The frequency discriminator, for FSK whose tones lie too close to be filtered apart. */
#ifndef FOBRX_DEMOD_DISCRIMINATE_H
#define FOBRX_DEMOD_DISCRIMINATE_H

#include "demod/demod.h"

/* `result` brings its levels' shape and carrier, and gets their values, the centre and the
 * deviation. `work` is as long as the band; both are overwritten. */
void discriminate(const baseband *band, demodulation *result, float *work);

#endif
