/* The one definition of a `state` event's JSON keys, and the way back from them. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_STATE_JSON_H
#define FOBRX_OUTPUT_SUBSCRIBERS_STATE_JSON_H

#include <jansson.h>

#include "station/subscriber.h"

/* A new reference, or null if memory ran out. */
json_t *state_to_json(const state_event *event, const air_time *when);

/* `now_s` is the stream's time at `now_utc`. Text that does not say when the sensor was heard, as a
 * recording's does not, or that is of another definition of it, gives a state in which all is
 * unknown. */
sensor_state state_from_json(const named_sensor *sensor, const char *text, double now_s,
                             struct timespec now_utc);

#endif
