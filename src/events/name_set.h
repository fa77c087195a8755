/* The names in force: all of the configuration's, and those of the page's that do not clash with
 * them. One that does, or whose make is gone, stays stored and is set aside with its reason. */
#ifndef FOBRX_EVENTS_NAME_SET_H
#define FOBRX_EVENTS_NAME_SET_H

#include <jansson.h>

#include "events/names.h"

typedef struct {
    device_names names;
    json_t *page;      /* as in page_names.h */
    json_t *set_aside; /* "NAME: reason" by id, or for a match to ignore by its JSON */
    document_item *documents;
} name_set;

/* `configuration` is a document that names_read has accepted, or null, and must outlive the set.
 * `page` is copied. Null if memory ran out. */
name_set *name_set_create(const document_item *configuration, const json_t *page,
                          const make_vocabulary *makes);

/* Accepts null. */
void name_set_destroy(name_set *self);

#endif
