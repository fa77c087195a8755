/* Weighs a message's doubtful bits against its make's checks, by Chase's algorithm: every pattern
 * of the few least sure bits is tried, and those that pass share the probability. */
#ifndef FOBRX_MAKES_CHASE_H
#define FOBRX_MAKES_CHASE_H

#include "makes/registry.h"
#include "press/message.h"

/* Fills `symbols` with the message's likeliest, which a strong check may correct. Returns the
 * chance that they are right, in place of message_confidence. */
double chase_symbols(const fobrx_makes *makes, const message *sent, uint8_t *symbols);

#endif
