/* What a button did. */
#ifndef FOBRX_EVENTS_EVENT_H
#define FOBRX_EVENTS_EVENT_H

#include <jansson.h>

#include "events/remotes.h"
#include "events/transmitter.h"

typedef enum {
    EVENT_PRESS,
    EVENT_HOLD,
    EVENT_RELEASE,
    EVENT_TYPE_COUNT
} event_type;

/* A measure that the input cannot give is NaN. */
typedef struct {
    event_type type;
    double time_s;
    double held_s;
    const named_button *named; /* null for a remote that has no name */
    json_t *match;
    const char *why_no_match; /* if set, `match` would mislead, and is not offered */
    json_t *as_sensor;        /* what would name it under `sensors`, or null */
    double snr_db;
    double freq_hz;
    double level_dbfs; /* the highest of the press so far */
    const transmitter_id *transmitter;
} button_event;

const char *event_type_name(event_type type);

/* The same, but a doorbell's press is a `ring`, as Home Assistant requires. `named` may be null. */
const char *event_name_for(event_type type, const named_button *named);

#endif
