/* The one definition of an event's JSON keys. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_EVENT_JSON_H
#define FOBRX_OUTPUT_SUBSCRIBERS_EVENT_JSON_H

#include "events/event.h"
#include "output/json.h"

/* A new reference, or null if memory ran out. */
json_t *event_to_json(const button_event *event, const record_origin *origin);

#endif
