/* --mqtt: publishes records, events, the sensors' and the radio's states, and the stats. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_PUBLISHER_H
#define FOBRX_OUTPUT_SUBSCRIBERS_PUBLISHER_H

#include "events/discovery.h"
#include "output/delivery/mqtt_url.h"
#include "output/delivery/retained.h"
#include "station/subscriber.h"

typedef struct {
    outbox *queue;            /* from mqtt_start */
    retained_store *retained; /* lasts as long as the queue */
    mqtt_url url;
    const char *discovery_prefix; /* null: off */
} broker_link;

/* Takes over the link's queue, which was started for this policy. Null if memory ran out. */
subscriber *publisher_subscriber(const broker_link *broker, const queue_policy *policy);

#endif
