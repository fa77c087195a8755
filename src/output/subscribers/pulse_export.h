/* --pulses: writes each transmission's pulses, for rtl_433 to decode. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_PULSE_EXPORT_H
#define FOBRX_OUTPUT_SUBSCRIBERS_PULSE_EXPORT_H

#include "station/subscriber.h"

/* Null if the path may be written; otherwise why that would destroy something. */
const char *pulse_export_objection(const char *path, char *const *inputs, int input_count);

/* To a file, a FIFO or "-". A patient input waits for the reader. Returns null with the cause in
 * errno. */
subscriber *pulse_subscriber(const char *path, const queue_policy *policy);

#endif
