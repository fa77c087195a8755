/* Takes a steady carrier out of a band. */
#ifndef FOBRX_CHANNEL_NOTCH_H
#define FOBRX_CHANNEL_NOTCH_H

#include "channel/baseband.h"

/* The carrier lies within `tolerance_hz` of `offset_hz`, which counts from the band's centre. */
void notch_carrier(baseband *band, double offset_hz, double tolerance_hz, scratch *pool);

#endif
