/* Home Assistant's MQTT discovery: an event entity for each named button, a device for each remote.
 * Home Assistant stores the identifiers, so their spelling can never change. */
#ifndef FOBRX_EVENTS_DISCOVERY_H
#define FOBRX_EVENTS_DISCOVERY_H

#include <jansson.h>

#include "events/remotes.h"

/* `prefix` is fobrx's own, and `discovery_prefix` Home Assistant's. Each of these returns a new
 * reference, or null if memory ran out. */

/* An object with each topic's payload as a string. */
json_t *discovery_messages(const remote_list *remotes, const char *prefix,
                           const char *discovery_prefix);

/* A string: the filter that covers every such topic of this prefix, past or present. */
json_t *discovery_filter(const char *prefix, const char *discovery_prefix);

#endif
