/* Server-sent events for every open page. Each viewer has a bounded queue: one that falls behind
 * loses spectra first, then the rest, and is told so by the event `lost`. Nobody waits for it. */
#ifndef FOBRX_WEB_HTTP_BROADCAST_H
#define FOBRX_WEB_HTTP_BROADCAST_H

#include <jansson.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    MOST_VIEWERS = 16
};

typedef struct viewer viewer;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    viewer *first;
    atomic_size_t viewer_count;
    bool is_closed;
} broadcast;

void broadcast_init(broadcast *self);
void broadcast_destroy(broadcast *self);

/* While nobody watches, there is no need to make the events. */
static inline bool broadcast_is_watched(const broadcast *self)
{
    return self->viewer_count > 0;
}

/* Both take over `data`. A dispensable event leaves half of each queue to the others. */
void broadcast_json(broadcast *self, const char *event, json_t *data);
void broadcast_dispensable(broadcast *self, const char *event, json_t *data);

/* Each viewer gets what it has queued, and then the end. Waits a moment for that. */
void broadcast_close(broadcast *self);

/* Null if there are too many. */
viewer *viewer_join(broadcast *self);
void viewer_leave(viewer *self);

/* Waits for the next bytes of the stream, and returns how many it gave; 0 at the end. */
size_t viewer_read(viewer *self, char *bytes, size_t most);

#endif
