/* Compares a make's symbol shapes with those of a message. */
#ifndef FOBRX_MAKES_TIMING_H
#define FOBRX_MAKES_TIMING_H

#include "makes/sighting.h"

/* The unit with which the make's shapes explain the message's, or 0 if there is none. */
float fitting_unit_us(const make *kind, const sighting *seen);

#endif
