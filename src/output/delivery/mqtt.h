/* An outbox that publishes each message under the prefix, never retained, and keeps PREFIX/status
 * and PREFIX/radio. It reconnects for as long as it runs.
 * Only in builds that define FOBRX_HAS_MQTT. */
#ifndef FOBRX_OUTPUT_DELIVERY_MQTT_H
#define FOBRX_OUTPUT_DELIVERY_MQTT_H

#include <jansson.h>

#include "output/delivery/mqtt_url.h"
#include "output/delivery/retained.h"
#include "station/outbox.h"

/* An older message is dropped: a lamp that answers a button so late is worse than none. */
#define MQTT_OLDEST_S 10.0

/* `retained` is taken over, even on a failure. The rest is copied, and its pointers may be null. */
typedef struct {
    mqtt_url url;
    const char *password;
    const char *ca_path;      /* null: the system's authorities */
    retained_store *retained; /* sent again on `online` at `birth_topic` */
    const char *birth_topic;
    json_t *own_filters; /* an array; whatever else is retained under them gets removed */
    /* If a receiver is online under the prefix, its status, radio, states and entities are left be.
     */
    bool is_recording;
} mqtt_settings;

/* Null if memory ran out. */
outbox *mqtt_start(const mqtt_settings *settings, const queue_policy *policy);

#endif
