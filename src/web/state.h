/* What the parts of src/web share. */
#ifndef FOBRX_WEB_STATE_H
#define FOBRX_WEB_STATE_H

#include <stdatomic.h>

#include "web/http/broadcast.h"
#include "web/http/errands.h"
#include "web/model/air.h"
#include "web/model/roster.h"
#include "web/model/shelf.h"
#include "web/web.h"

struct web {
    /* For any thread. */
    web_settings settings;
    double started_s; /* on the monotonic clock; by it a page tells that fobrx has restarted */
    errand_queue errands;
    broadcast news;
    pthread_mutex_t
        workbench; /* held while a request decodes, so that one core and one excerpt do */
    atomic_bool is_stopping;
    struct server *http;

    /* For the station's thread, and so for errands. */
    station *listening; /* or null */
    roster heard;
    air_watch air;
    shelf recordings;
};

/* The makes of the moment. For the station's thread. */
static inline const fobrx_makes *web_makes(const web *self)
{
    return (self->listening ? self->listening->settings.config : self->settings.config).makes;
}

#endif
