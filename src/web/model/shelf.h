/* The recordings on the page: those that `fobrx view` was given, and the latest that were dropped.
 */
#ifndef FOBRX_WEB_MODEL_SHELF_H
#define FOBRX_WEB_MODEL_SHELF_H

#include "web/model/recording.h"

enum {
    MOST_DROPPED_RECORDINGS = 24,
    MOST_RECORDINGS = 1000 + MOST_DROPPED_RECORDINGS,
    MOST_DROPPED_BYTES = 256 * 1024 * 1024 /* of one drop, and of all the earlier ones together */
};

/* Start from {0}. */
typedef struct {
    uint64_t last_id;
    size_t count;
    recording *items[MOST_RECORDINGS];
} shelf;

/* Takes it over, and gives it its id. The oldest dropped ones make room. */
void shelf_add(shelf *self, recording *added);

/* Null if there is none, or no longer. */
recording *shelf_find(const shelf *self, uint64_t id);

void shelf_clear(shelf *self);

#endif
