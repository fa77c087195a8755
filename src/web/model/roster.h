/* The buttons and sensors that have been heard. It also passes records and events on to viewers.
 *
 * Each code keeps its last record, so that a name which is given or forgotten shows at once, by the
 * same matching as the next press will meet. */
#ifndef FOBRX_WEB_MODEL_ROSTER_H
#define FOBRX_WEB_MODEL_ROSTER_H

#include "events/names.h"
#include "station/subscriber.h"
#include "web/http/broadcast.h"

enum {
    MOST_HEARD_CODES = 500 /* beyond that, the unnamed one that has been silent longest goes */
};

typedef struct {
    subscriber base;
    broadcast *news;
    json_t *states; /* each sensor's last `state` event, by its id */
    uint64_t last_key;
    size_t count;
    struct heard_code *codes[MOST_HEARD_CODES]; /* in the order in which they were first heard */
} roster;

void roster_init(roster *self, broadcast *news);
void roster_clear(roster *self);

/* Names the codes anew, and tells the viewers. A station that it subscribes to does this itself. */
void roster_rename(roster *self, const device_names *names);

/* Whether this code has been heard, and the configuration names it. */
bool roster_is_configured(const roster *self, const json_t *match);

/* The list that /api/heard gives. A new reference, or null if memory ran out. */
json_t *roster_to_json(const roster *self);

#endif
