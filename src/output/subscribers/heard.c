#include "output/subscribers/heard.h"

#include <stdio.h>
#include <string.h>

#include "support/numeric.h"

static bool is_same(const heard_transmitter *known, const button_event *event)
{
    if (known->remote[0] && event->named) {
        return strcmp(known->remote, event->named->remote) == 0;
    }
    return strcmp(known->id.make, event->transmitter->make) == 0 &&
           strcmp(known->id.label, event->transmitter->label) == 0;
}

/* Null if the list is full of stronger ones. */
static heard_transmitter *place_for(heard_list *self, const button_event *event)
{
    for (size_t at = 0; at < self->count; at++) {
        if (is_same(&self->transmitters[at], event)) {
            return &self->transmitters[at];
        }
    }
    if (self->count == MOST_HEARD &&
        event->level_dbfs < self->transmitters[MOST_HEARD - 1].level_dbfs) {
        return NULL;
    }
    self->count = LESSER(self->count + 1, (size_t)MOST_HEARD);
    self->transmitters[self->count - 1] =
        (heard_transmitter){.id = *event->transmitter, .level_dbfs = NAN};
    return &self->transmitters[self->count - 1];
}

/* Only at its release is a press's level known. */
static void on_event(subscriber *base, const button_event *event, const air_time *when)
{
    (void)when;
    heard_list *self = (heard_list *)base;
    heard_transmitter *sender = event->type == EVENT_RELEASE ? place_for(self, event) : NULL;
    if (!sender) {
        return;
    }
    sender->presses++;
    if (event->named) {
        snprintf(sender->remote, sizeof sender->remote, "%s", event->named->remote);
    }
    if (!(sender->level_dbfs >= event->level_dbfs)) {
        sender->freq_hz = event->freq_hz;
        sender->level_dbfs = event->level_dbfs;
        sender->snr_db = event->snr_db;
    }
    for (; sender > self->transmitters && sender[-1].level_dbfs < sender->level_dbfs; sender--) {
        const heard_transmitter weaker = sender[-1];
        sender[-1] = *sender;
        *sender = weaker;
    }
}

subscriber *heard_subscriber(heard_list *self)
{
    *self = (heard_list){.base = {.on_event = on_event}};
    return &self->base;
}
