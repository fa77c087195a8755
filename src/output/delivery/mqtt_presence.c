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
    self->retained = settings->retained;
    self->topics = retained_take_topics(self->retained);
    self->withdrawals_due = json_array();
    self->birth_topic = settings->birth_topic ? strdup(settings->birth_topic) : NULL;
    self->own_filters = json_deep_copy(settings->own_filters);
    return self->withdrawals_due && (self->birth_topic || !settings->birth_topic) &&
           (self->own_filters || !settings->own_filters);
}

void presence_free(mqtt_presence *self)
{
    retained_destroy(self->retained);
    json_decref(self->topics);
    json_decref(self->withdrawals_due);
    json_decref(self->own_filters);
    free(self->birth_topic);
}

static const char *text_at(const json_t *array, size_t index)
{
    return json_string_value(json_array_get(array, index));
}

int presence_subscribe(mqtt_presence *self, struct mosquitto *client)
{
    self->status_is_taken = false;
    self->announcement_due = true;
    json_array_clear(self->withdrawals_due);
    const char *const filters[] = {self->status_topic, self->birth_topic};
    int result = MOSQ_ERR_SUCCESS;
    for (size_t i = 0; i < COUNT_OF(filters) && result == MOSQ_ERR_SUCCESS; i++) {
        result = filters[i] ? mosquitto_subscribe(client, NULL, filters[i], 0) : result;
    }
    for (size_t i = 0; i < json_array_size(self->own_filters) && result == MOSQ_ERR_SUCCESS; i++) {
        result = mosquitto_subscribe(client, NULL, text_at(self->own_filters, i), 0);
    }
    return result;
}

static bool says(const struct mosquitto_message *message, const char *topic, const char *text)
{
    return topic && strcmp(message->topic, topic) == 0 &&
           (size_t)message->payloadlen == strlen(text) &&
           memcmp(message->payload, text, strlen(text)) == 0;
}

static bool is_own(const mqtt_presence *self, const char *topic)
{
    bool covered = false;
    for (size_t i = 0; !covered && i < json_array_size(self->own_filters); i++) {
        mosquitto_topic_matches_sub(text_at(self->own_filters, i), topic, &covered);
    }
    return covered;
}

void presence_take_message(mqtt_presence *self, const struct mosquitto_message *message)
{
    if (message->retain) {
        self->status_is_taken |= says(message, self->status_topic, "online");
        const json_t *kept = json_object_get(self->topics, message->topic);
        if (json_is_null(kept)) {
            retained_note_found(self->retained, message->topic, message->payload,
                                (size_t)message->payloadlen);
        } else if (!kept && is_own(self, message->topic)) {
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

bool presence_must_look(const mqtt_presence *self)
{
    return !self->keeps_status || retained_stage(self->retained) == RESTORE_SEARCHING;
}

static void tell_states(mqtt_presence *self, bool all)
{
    json_t *due = retained_take_states(self->retained, all, MQTT_OLDEST_S);
    for (size_t i = 0; i < json_array_size(due); i++) {
        const json_t *state = json_array_get(due, i);
        self->retain(self->user, text_at(state, 0), text_at(state, 1));
    }
    json_decref(due);
}

static void take_new_topics(mqtt_presence *self)
{
    json_t *topics = retained_take_topics(self->retained);
    if (!topics) {
        return;
    }
    const char *topic;
    json_t *payload;
    json_object_foreach(self->topics, topic, payload)
    {
        json_array_append_new(self->withdrawals_due, json_string(topic));
    }
    self->announcement_due |= !json_equal(self->topics, topics);
    json_decref(self->topics);
    self->topics = topics;
}

void presence_update(mqtt_presence *self, bool radio_online)
{
    /* No entity is available until its state is up to date: a motion of last night is no news. */
    retained_end_search(self->retained);
    radio_online &= retained_stage(self->retained) == RESTORE_DONE;
    take_new_topics(self);
    const bool announcing = self->announcement_due;
    self->announcement_due = false;
    self->keeps_status |= !self->status_is_taken;
    if (announcing) {
        const char *topic;
        json_t *payload;
        json_object_foreach(self->topics, topic, payload)
        {
            if (json_is_string(payload)) {
                self->retain(self->user, topic, json_string_value(payload));
            }
        }
    }
    if (self->keeps_status) {
        tell_states(self, announcing);
        /* The radio goes first: the last will leaves it as it was, which may be online. */
        if (announcing || radio_online != self->told_radio_online) {
            tell_radio(self, radio_online);
        }
        if (announcing) {
            self->retain(self->user, self->status_topic, "online");
        }
        for (size_t i = 0; i < json_array_size(self->withdrawals_due); i++) {
            const char *topic = text_at(self->withdrawals_due, i);
            if (!json_object_get(self->topics, topic)) {
                self->retain(self->user, topic, "");
            }
        }
    }
    json_array_clear(self->withdrawals_due);
}

void presence_leave(mqtt_presence *self)
{
    if (self->keeps_status) {
        tell_states(self, false);
        if (self->told_radio_online) {
            tell_radio(self, false);
        }
        self->retain(self->user, self->status_topic, "offline");
    }
}
