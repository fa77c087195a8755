/* How far a message's symbols repeat themselves, as a preamble or a hum does and data does not. */
#ifndef FOBRX_PRESS_PATTERN_H
#define FOBRX_PRESS_PATTERN_H

#include "press/message.h"

/* The symbols that break the short pattern which fits best. */
size_t pattern_surprises(const message *sent);

/* Whether a long stretch at either end comes again, other than as one whole copy. So do repeats
 * with no pause between them, where damage has hidden their period. */
bool pattern_echoes(const message *sent);

#endif
