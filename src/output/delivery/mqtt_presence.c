#include "output/delivery/mqtt_presence.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/numeric.h"

bool presence_init(mqtt_presence *self, const mqtt_settings *settings)
{
    snprintf(self->status_topic, sizeof self->status_topic, "%s/status", settings->url.prefix);
    snprintf(self->radio_topic, sizeof self->radio_topic, "%s/radio", settings->url.prefix);
    self->keeps_status = !settings->is_recording;
    self->announcements = json_deep_copy(settings->announcements);
    self->withdrawals_due = json_array();
    self->birth_topic = settings->birth_topic ? strdup(settings->birth_topic) : NULL;
    self->withdrawn_filter = settings->withdrawn_filter ? strdup(settings->withdrawn_filter) : NULL;
    return self->withdrawals_due && (self->announcements || !settings->announcements) &&
           (self->birth_topic || !settings->birth_topic) &&
           (self->withdrawn_filter || !settings->withdrawn_filter);
}

void presence_free(mqtt_presence *self)
{
    json_decref(self->announcements);
    json_decref(self->withdrawals_due);
    free(self->birth_topic);
    free(self->withdrawn_filter);
}

int presence_subscribe(mqtt_presence *self, struct mosquitto *client)
{
    self->status_is_taken = false;
    self->announcement_due = true;
    json_array_clear(self->withdrawals_due);
    const char *const filters[] = {self->status_topic, self->birth_topic, self->withdrawn_filter};
    int result = MOSQ_ERR_SUCCESS;
    for (size_t i = 0; i < COUNT_OF(filters) && result == MOSQ_ERR_SUCCESS; i++) {
        result = filters[i] ? mosquitto_subscribe(client, NULL, filters[i], 0) : result;
    }
    return result;
}

static bool says(const struct mosquitto_message *message, const char *topic, const char *text)
{
    return topic && strcmp(message->topic, topic) == 0 &&
           (size_t)message->payloadlen == strlen(text) &&
           memcmp(message->payload, text, strlen(text)) == 0;
}

static bool is_withdrawn(const mqtt_presence *self, const char *topic)
{
    bool covered = false;
    if (self->withdrawn_filter) {
        mosquitto_topic_matches_sub(self->withdrawn_filter, topic, &covered);
    }
    return covered && !json_object_get(self->announcements, topic);
}

void presence_take_message(mqtt_presence *self, const struct mosquitto_message *message)
{
    if (message->retain) {
        self->status_is_taken |= says(message, self->status_topic, "online");
        if (is_withdrawn(self, message->topic)) {
            json_array_append_new(self->withdrawals_due, json_string(message->topic));
        }
    } else if (says(message, self->birth_topic, "online") ||
               /* The will of a run that lost its power, or the farewell of a trial beside us. */
               says(message, self->status_topic, "offline")) {
        self->announcement_due = true;
    }
}

static void tell_radio(mqtt_presence *self, bool online)
{
    self->retain(self->user, self->radio_topic, online ? "online" : "offline");
    self->told_radio_online = online;
}

void presence_update(mqtt_presence *self, bool radio_online)
{
    const bool announcing = self->announcement_due;
    self->announcement_due = false;
    self->keeps_status |= !self->status_is_taken;
    if (announcing) {
        const char *topic;
        json_t *payload;
        json_object_foreach(self->announcements, topic, payload)
        {
            self->retain(self->user, topic, json_string_value(payload));
        }
    }
    if (self->keeps_status) {
        /* The radio goes first: the last will leaves it as it was, which may be online. */
        if (announcing || radio_online != self->told_radio_online) {
            tell_radio(self, radio_online);
        }
        if (announcing) {
            self->retain(self->user, self->status_topic, "online");
        }
        for (size_t i = 0; i < json_array_size(self->withdrawals_due); i++) {
            self->retain(self->user, json_string_value(json_array_get(self->withdrawals_due, i)),
                         "");
        }
    }
    json_array_clear(self->withdrawals_due);
}

void presence_leave(mqtt_presence *self)
{
    if (self->keeps_status) {
        if (self->told_radio_online) {
            tell_radio(self, false);
        }
        self->retain(self->user, self->status_topic, "offline");
    }
}
