/* The topics that fobrx keeps retained for itself and for named devices: Home Assistant's MQTT
 * discovery, and the states. Home Assistant stores the identifiers, so their spelling can never
 * change. */
#ifndef FOBRX_EVENTS_DISCOVERY_H
#define FOBRX_EVENTS_DISCOVERY_H

#include <jansson.h>

#include "events/names.h"

typedef struct {
    const char *own;
    const char *discovery; /* Home Assistant's; null announces nothing */
} topic_prefixes;

/* Each of these returns a new reference, or null if memory ran out. */

/* An object of topics. An announcement has its payload as a string, and a state's topic a null. */
json_t *discovery_topics(const device_names *names, topic_prefixes prefixes);

/* An array of the filters that cover every such topic of this prefix, past or present. */
json_t *discovery_filters(topic_prefixes prefixes);

/* Strings. */
json_t *remote_heard_topic(const named_button *named, const char *own_prefix);
json_t *sensor_state_topic(const named_sensor *sensor, const char *own_prefix);

#endif
