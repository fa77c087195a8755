/* What a publisher keeps retained on the broker: PREFIX/status, PREFIX/radio, the announcements
 * and the states. It decides what is due, and leaves the connection to mqtt.c. */
#ifndef FOBRX_OUTPUT_DELIVERY_MQTT_PRESENCE_H
#define FOBRX_OUTPUT_DELIVERY_MQTT_PRESENCE_H

#include <mosquitto.h>

#include "output/delivery/mqtt.h"

enum {
    PRESENCE_TOPIC_SIZE = 2 * MQTT_PART_SIZE
};

typedef struct {
    void (*retain)(void *user, const char *topic, const char *text); /* publishes it */
    void *user;
    char status_topic[PRESENCE_TOPIC_SIZE];
    char radio_topic[PRESENCE_TOPIC_SIZE];
    retained_store *retained;
    json_t *topics; /* the last that it gave */
    char *birth_topic;
    json_t *own_filters;

    bool keeps_status;    /* a radio always does; a recording once it has found nobody else to */
    bool status_is_taken; /* the broker had it as online */
    bool told_radio_online;
    bool announcement_due;
    json_t *withdrawals_due; /* but for those that are still among the topics */
} mqtt_presence;

/* Set the first two members before. False if memory ran out; free it in either case. */
bool presence_init(mqtt_presence *self, const mqtt_settings *settings);
void presence_free(mqtt_presence *self);

/* Subscribes on a new connection. Returns a libmosquitto result. */
int presence_subscribe(mqtt_presence *self, struct mosquitto *client);

/* Publishes nothing, so a libmosquitto callback may call it. */
void presence_take_message(mqtt_presence *self, const struct mosquitto_message *message);

/* Whether what the broker has retained must be known before anything is published. */
bool presence_must_look(const mqtt_presence *self);

/* Publishes what is due. While presence_must_look, call it only once the broker has answered a
 * request made after presence_subscribe: by then it has sent all that it has retained. */
void presence_update(mqtt_presence *self, bool radio_online);

/* Before a clean disconnection, which discards the last will. */
void presence_leave(mqtt_presence *self);

#endif
