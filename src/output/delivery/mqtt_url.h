/* mqtt:// or mqtts://[USER@]HOST[:PORT][/PREFIX] */
#ifndef FOBRX_OUTPUT_DELIVERY_MQTT_URL_H
#define FOBRX_OUTPUT_DELIVERY_MQTT_URL_H

#include <stdbool.h>

enum {
    MQTT_PART_SIZE = 256
};

typedef struct {
    bool tls;
    char user[MQTT_PART_SIZE]; /* empty: none */
    char host[MQTT_PART_SIZE];
    int port;
    char prefix[MQTT_PART_SIZE];
} mqtt_url;

/* Returns null, or a phrase for what it expected. */
const char *mqtt_url_parse(const char *text, mqtt_url *url);

/* Whether topics can start with this. */
bool mqtt_prefix_is_valid(const char *prefix);

#endif
