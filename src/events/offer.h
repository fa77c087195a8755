/* The match that an event offers for naming its button. */
#ifndef FOBRX_EVENTS_OFFER_H
#define FOBRX_EVENTS_OFFER_H

#include <fobrx/makes.h>
#include <fobrx/record.h>
#include <jansson.h>

/* The keys of a record that come nearest to telling its button, as text. They group records
 * into presses even where they are no fit to be offered. A new reference, or null if memory ran
 * out. */
json_t *offer_keys(const fobrx_record *record, const fobrx_makes *makes);

/* Null if those keys fit every press of the button and no other remote. Otherwise a static phrase
 * that says why no match does. */
const char *offer_obstacle(const json_t *keys, const fobrx_makes *makes);

/* What to write after a name under `sensors`, for a make whose fields give a state. A new
 * reference; null for any other record. */
json_t *offer_sensor(const fobrx_record *record);

#endif
