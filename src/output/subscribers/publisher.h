/* --mqtt: publishes records, events, the radio's state and the stats. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_PUBLISHER_H
#define FOBRX_OUTPUT_SUBSCRIBERS_PUBLISHER_H

#include "station/subscriber.h"

/* Takes over `broker`, which mqtt_start gave for this policy. Null if memory ran out. */
subscriber *publisher_subscriber(outbox *broker, const queue_policy *policy);

#endif
