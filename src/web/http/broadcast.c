#include "web/http/broadcast.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output/json.h"
#include "sources/radio/stream_clock.h"
#include "support/numeric.h"
#include "support/threads.h"

/* Only a write shows that a browser has gone, and only an event shows a page that fobrx has not. */
#define HEARTBEAT_S 2.0
#define FAREWELL_S 0.5

enum {
    QUEUE_BYTES = 256 * 1024
};

struct viewer {
    viewer *next;
    broadcast *source;
    bool has_lost;
    size_t length;
    char queue[QUEUE_BYTES];
};

void broadcast_init(broadcast *self)
{
    *self = (broadcast){.first = NULL};
    pthread_mutex_init(&self->lock, NULL);
    condition_init(&self->changed);
}

void broadcast_destroy(broadcast *self)
{
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
}

/* False if it would take the queue past `most_bytes`. */
static bool enqueue(viewer *self, const char *event, const char *data, size_t most_bytes)
{
    const size_t size = sizeof "event: \ndata: \n\n" + strlen(event) + strlen(data);
    if (self->length + size > most_bytes) {
        return false;
    }
    self->length +=
        (size_t)snprintf(self->queue + self->length, size, "event: %s\ndata: %s\n\n", event, data);
    return true;
}

static void send_to_all(broadcast *self, const char *event, json_t *data, bool is_dispensable)
{
    char *text = data && broadcast_is_watched(self) ? json_dumps(data, RECORD_JSON_FLAGS) : NULL;
    json_decref(data);
    if (!text) {
        return;
    }
    pthread_mutex_lock(&self->lock);
    for (viewer *each = self->first; each; each = each->next) {
        const bool fits =
            enqueue(each, event, text, is_dispensable ? QUEUE_BYTES / 2 : QUEUE_BYTES);
        each->has_lost |= !fits && !is_dispensable;
    }
    pthread_mutex_unlock(&self->lock);
    pthread_cond_broadcast(&self->changed);
    free(text);
}

void broadcast_json(broadcast *self, const char *event, json_t *data)
{
    send_to_all(self, event, data, false);
}

void broadcast_dispensable(broadcast *self, const char *event, json_t *data)
{
    send_to_all(self, event, data, true);
}

void broadcast_close(broadcast *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_closed = true;
    pthread_cond_broadcast(&self->changed);
    const double give_up_s = monotonic_s() + FAREWELL_S;
    while (self->first && monotonic_s() < give_up_s) {
        condition_wait_until(&self->changed, &self->lock, give_up_s);
    }
    pthread_mutex_unlock(&self->lock);
}

viewer *viewer_join(broadcast *self)
{
    pthread_mutex_lock(&self->lock);
    viewer *added = self->viewer_count < MOST_VIEWERS ? calloc(1, sizeof *added) : NULL;
    if (added) {
        added->next = self->first;
        added->source = self;
        enqueue(added, "alive", "{}", QUEUE_BYTES);
        self->first = added;
        self->viewer_count++;
    }
    pthread_mutex_unlock(&self->lock);
    return added;
}

void viewer_leave(viewer *self)
{
    broadcast *source = self->source;
    pthread_mutex_lock(&source->lock);
    viewer **link = &source->first;
    while (*link != self) {
        link = &(*link)->next;
    }
    *link = self->next;
    source->viewer_count--;
    pthread_cond_broadcast(&source->changed);
    pthread_mutex_unlock(&source->lock);
    free(self);
}

size_t viewer_read(viewer *self, char *bytes, size_t most)
{
    broadcast *source = self->source;
    const double heartbeat_s = monotonic_s() + HEARTBEAT_S;
    pthread_mutex_lock(&source->lock);
    if (self->has_lost) {
        self->has_lost = !enqueue(self, "lost", "{}", QUEUE_BYTES / 2);
    }
    while (self->length == 0 && !source->is_closed) {
        if (monotonic_s() >= heartbeat_s) {
            enqueue(self, "alive", "{}", QUEUE_BYTES);
        } else {
            condition_wait_until(&source->changed, &source->lock, heartbeat_s);
        }
    }
    const size_t count = LESSER(most, self->length);
    memcpy(bytes, self->queue, count);
    self->length -= count;
    memmove(self->queue, self->queue + count, self->length);
    pthread_mutex_unlock(&source->lock);
    return count;
}
