/* Tells cut-off and damaged repeats, and preambles, from codes of their own. */
#ifndef FOBRX_MESSAGE_DAMAGE_H
#define FOBRX_MESSAGE_DAMAGE_H

#include "message/message.h"

/* Whether `suspect` is a spoilt form or a by-product of `other`, which was sent about then. */
bool damage_explains(const message *other, const message *suspect);

#endif
