#include "output/delivery/retained.h"

#include <pthread.h>
#include <stdlib.h>

#include "station/outbox.h"

enum {
    MOST_CHANGES = 1000 /* that wait; beyond that, only the last state of each topic is sent */
};

struct retained_store {
    pthread_mutex_t lock;
    json_t *new_topics;
    json_t *states; /* the last text of each topic */
    json_t
        *changes; /* [topic, text, time on outbox_clock_s], so that a brief opening is not lost */
    bool has_overflowed;
    json_t *found;
    restore_stage stage;
};

retained_store *retained_create(bool restores)
{
    retained_store *self = malloc(sizeof *self);
    if (!self) {
        return NULL;
    }
    *self = (retained_store){.states = json_object(),
                             .changes = json_array(),
                             .found = json_object(),
                             .stage = restores ? RESTORE_SEARCHING : RESTORE_DONE};
    pthread_mutex_init(&self->lock, NULL);
    if (!self->states || !self->changes || !self->found) {
        retained_destroy(self);
        return NULL;
    }
    return self;
}

void retained_destroy(retained_store *self)
{
    if (self) {
        json_decref(self->new_topics);
        json_decref(self->states);
        json_decref(self->changes);
        json_decref(self->found);
        pthread_mutex_destroy(&self->lock);
        free(self);
    }
}

void retained_set_topics(retained_store *self, json_t *topics)
{
    pthread_mutex_lock(&self->lock);
    const char *topic;
    json_t *text;
    void *next;
    json_object_foreach_safe(self->states, next, topic, text)
    {
        if (!json_object_get(topics, topic)) {
            json_object_del(self->states, topic);
        }
    }
    json_decref(self->new_topics);
    self->new_topics = topics;
    pthread_mutex_unlock(&self->lock);
}

bool retained_set_state(retained_store *self, const char *topic, const char *text)
{
    pthread_mutex_lock(&self->lock);
    if (json_array_size(self->changes) == MOST_CHANGES) {
        json_array_clear(self->changes);
        self->has_overflowed = true;
    }
    const bool is_set = json_object_set_new(self->states, topic, json_string(text)) == 0 &&
                        json_array_append_new(
                            self->changes, json_pack("[ssf]", topic, text, outbox_clock_s())) == 0;
    pthread_mutex_unlock(&self->lock);
    return is_set;
}

json_t *retained_take_found(retained_store *self)
{
    pthread_mutex_lock(&self->lock);
    json_t *found = self->stage == RESTORE_FOUND ? self->found : NULL;
    self->found = found ? NULL : self->found;
    pthread_mutex_unlock(&self->lock);
    return found;
}

static void advance(retained_store *self, restore_stage from, restore_stage to)
{
    pthread_mutex_lock(&self->lock);
    self->stage = self->stage == from ? to : self->stage;
    pthread_mutex_unlock(&self->lock);
}

void retained_end_restoring(retained_store *self)
{
    advance(self, RESTORE_FOUND, RESTORE_DONE);
}

json_t *retained_take_topics(retained_store *self)
{
    pthread_mutex_lock(&self->lock);
    json_t *topics = self->new_topics;
    self->new_topics = NULL;
    pthread_mutex_unlock(&self->lock);
    return topics;
}

json_t *retained_take_states(retained_store *self, bool all, double oldest_s)
{
    json_t *due = json_array();
    pthread_mutex_lock(&self->lock);
    all |= self->has_overflowed;
    json_t *unsent = all ? json_deep_copy(self->states) : NULL;
    for (size_t i = 0; i < json_array_size(self->changes); i++) {
        json_t *change = json_array_get(self->changes, i);
        const char *topic = json_string_value(json_array_get(change, 0));
        const double age_s = outbox_clock_s() - json_real_value(json_array_get(change, 2));
        if (json_object_get(self->states, topic) && !(all && age_s > oldest_s)) {
            json_array_append(due, change);
            json_object_del(unsent, topic);
        }
    }
    json_array_clear(self->changes);
    self->has_overflowed = false;
    pthread_mutex_unlock(&self->lock);
    const char *topic;
    json_t *text;
    json_object_foreach(unsent, topic, text)
    {
        json_array_append_new(due, json_pack("[sO]", topic, text));
    }
    json_decref(unsent);
    return due;
}

void retained_note_found(retained_store *self, const char *topic, const char *text, size_t length)
{
    pthread_mutex_lock(&self->lock);
    if (self->stage == RESTORE_SEARCHING) {
        json_object_set_new(self->found, topic, json_stringn(text, length));
        if (!json_object_get(self->states, topic)) {
            json_object_set_new(self->states, topic, json_stringn(text, length));
        }
    }
    pthread_mutex_unlock(&self->lock);
}

void retained_end_search(retained_store *self)
{
    advance(self, RESTORE_SEARCHING, RESTORE_FOUND);
}

restore_stage retained_stage(retained_store *self)
{
    pthread_mutex_lock(&self->lock);
    const restore_stage stage = self->stage;
    pthread_mutex_unlock(&self->lock);
    return stage;
}
