/* --tee: passes a radio's samples on, unchanged, for another program to read. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_TEE_H
#define FOBRX_OUTPUT_SUBSCRIBERS_TEE_H

#include "station/subscriber.h"

/* Null if the samples may go there; otherwise why not. */
const char *tee_objection(const char *path);

/* Makes a FIFO where there is nothing yet. Returns null with the cause in errno. */
subscriber *tee_subscriber(const char *path, const queue_policy *policy);

#endif
