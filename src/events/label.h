/* The names that users give to remotes, buttons and sensors, and their spelling in MQTT topics. */
#ifndef FOBRX_EVENTS_LABEL_H
#define FOBRX_EVENTS_LABEL_H

#include "support/yaml_document.h"

enum {
    LABEL_MAX_BYTES = 100,
    LABEL_TOPIC_SIZE = 3 * LABEL_MAX_BYTES + 1 /* for a name of escapes alone */
};

/* Whether the item's key will do as a name. */
bool label_check(const document_item *item, document_error *error);

typedef struct {
    char text[sizeof "on line 18446744073709551615 of the configuration"];
} place_text;

/* Where a name was given, for a message. Those from the page have line 0. */
place_text label_place(size_t line);

/* Writes a checked name as one level of a topic, and returns its end. Users' automations hold these
 * topics, so the spelling can never change. */
char *label_write_topic(char *topic, const char *name);

#endif
