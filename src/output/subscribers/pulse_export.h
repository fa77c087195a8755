/* The file behind --pulses. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_PULSE_EXPORT_H
#define FOBRX_OUTPUT_SUBSCRIBERS_PULSE_EXPORT_H

#include "station/subscriber.h"

/* Null if the path may be written; otherwise why that would destroy something. */
const char *pulse_export_objection(const char *path, char *const *inputs, int input_count);

/* The file is created with the first source. Null if memory ran out. */
subscriber *pulse_subscriber(const char *path, notifier say);

#endif
