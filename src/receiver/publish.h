/* Hands the assembler's messages to the caller, as final records and as provisional ones. */
#ifndef FOBRX_RECEIVER_PUBLISH_H
#define FOBRX_RECEIVER_PUBLISH_H

#include "receiver/assembler.h"

/* Reports the entries marked as due, in the order of their frames, or says why not. */
void publish_due(assembler *messages);

/* Shows the open entries to the tap. */
void publish_provisional(assembler *messages);

#endif
