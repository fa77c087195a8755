/* The names given on the page, as they are stored, and the changes that the page may ask for.
 *
 *     {"version": 1,
 *      "remotes": {NAME: {"id", "class", "buttons": {NAME: {"id", "matches": [MATCH]}}}},
 *      "sensors": {NAME: {"id", "definition": as in the configuration}},
 *      "ignore": [MATCH]}
 *
 * An id is random, and stays through every rename, so that Home Assistant keeps the entity. Only
 * the shape is checked here; name_set.h judges what the names mean. */
#ifndef FOBRX_EVENTS_PAGE_NAMES_H
#define FOBRX_EVENTS_PAGE_NAMES_H

#include <jansson.h>

#include "support/yaml_document.h"

enum {
    PAGE_NAMES_VERSION = 1,
    PAGE_NAMES_MOST_ENTRIES = 1000 /* of remotes, of sensors and of matches to ignore */
};

/* A new reference, or null if memory ran out. */
json_t *page_names_empty(void);

bool page_names_check(json_t *names, document_error *error);

/* Changes `names` as a request asks; docs/web.md lists their keys. Sets `given_id` to the button or
 * sensor that it has named, if any. After a failure the names are half changed: discard them. */
typedef bool page_names_edit(json_t *names, json_t *request, const char **given_id,
                             document_error *error);

page_names_edit page_names_give;
page_names_edit page_names_rename;
page_names_edit page_names_forget;

#endif
