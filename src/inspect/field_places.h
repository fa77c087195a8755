/* Finds which of a record's bits on the air carry each of its make's fields. */
#ifndef FOBRX_INSPECT_FIELD_PLACES_H
#define FOBRX_INSPECT_FIELD_PLACES_H

#include <jansson.h>

#include "receiver/origins.h"

/* A list of {"name", "first", "count"}, which count in the record's `symbols` if it has them, and
 * else in its `bits`. A checksum is named "check". A new reference, or null without memory. */
json_t *field_places_to_json(const message *sent, const fobrx_config *config);

#endif
