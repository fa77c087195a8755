/* --mqtt and its companions. */
#ifndef FOBRX_CLI_OPTIONS_MQTT_OPTIONS_H
#define FOBRX_CLI_OPTIONS_MQTT_OPTIONS_H

#include "cli/options/configuration.h"
#include "output/subscribers/publisher.h"

/* Null where not given. */
typedef struct {
    const char *url;
    const char *ca_path;
    const char *discovery_prefix;
    bool is_recording; /* what is published does not come from a radio */
} mqtt_choices;

extern const option mqtt_options[]; /* mqtt_choices */

/* Whether they go together, and this build can publish. False after saying why not. */
bool mqtt_check(const mqtt_choices *choices);

/* Starts publishing to `choices->url`. Returns the exit status, after saying what is wrong. */
int mqtt_open(const mqtt_choices *choices, const configuration *config, const device_names *names,
              const queue_policy *policy, broker_link *opened);

#endif
