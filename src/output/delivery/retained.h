/* What is to be retained on the broker, shared between the station's thread and the publisher's.
 *
 * Unlike an event, a state never grows too old to send: the last of each topic is kept for every
 * later connection. At the start, states go the other way:
 *
 *     publisher: retained_note_found ... retained_end_search
 *     station:   retained_take_found, retained_set_state ..., retained_end_restoring */
#ifndef FOBRX_OUTPUT_DELIVERY_RETAINED_H
#define FOBRX_OUTPUT_DELIVERY_RETAINED_H

#include <jansson.h>
#include <stdbool.h>

typedef struct retained_store retained_store;

typedef enum {
    RESTORE_SEARCHING, /* for the states that an earlier run left */
    RESTORE_FOUND,
    RESTORE_DONE
} restore_stage;

/* Null if memory ran out. */
retained_store *retained_create(bool restores);
void retained_destroy(retained_store *self);

/* For the station. */

/* Takes over an object from discovery_topics, and forgets the states of all other topics. */
void retained_set_topics(retained_store *self, json_t *topics);

/* False if memory ran out. */
bool retained_set_state(retained_store *self, const char *topic, const char *text);

/* An object of topics and their texts, once the search is over; null before, and ever after. */
json_t *retained_take_found(retained_store *self);
void retained_end_restoring(retained_store *self);

/* For the publisher, which owns what it takes. */

/* Null unless they are new. */
json_t *retained_take_topics(retained_store *self);

/* An array of [topic, text] in the order in which they were set. With `all`, every topic's last
 * state is among them, and changes older than `oldest_s` are not replayed. */
json_t *retained_take_states(retained_store *self, bool all, double oldest_s);

void retained_note_found(retained_store *self, const char *topic, const char *text, size_t length);
void retained_end_search(retained_store *self);
restore_stage retained_stage(retained_store *self);

#endif
