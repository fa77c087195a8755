/* The named sensors under a configuration's `sensors`. */
#ifndef FOBRX_EVENTS_SENSORS_H
#define FOBRX_EVENTS_SENSORS_H

#include "events/label.h"
#include "events/match.h"

/* What a record means if it fits the match under this key of a sensor. */
typedef enum {
    ROLE_MATCH, /* whatever its make's fields say */
    ROLE_ON,
    ROLE_OFF,
    ROLE_TAMPER,
    ROLE_BATTERY_LOW,
    ROLE_HEARTBEAT,
    ROLE_COUNT
} sensor_role;

typedef struct {
    const char *name;
    char topic[LABEL_TOPIC_SIZE]; /* one level, and no other sensor's */
    size_t line;
    const char *id; /* as a button's */
    bool is_from_page;
    const char *device_class;               /* Home Assistant's, or null */
    const document_item *roles[ROLE_COUNT]; /* each a match, a list of them, or null */
    const char *state_field;                /* the flag that ROLE_MATCH takes for the state */
    char definition[sizeof "ffffffff"];     /* a digest of what its state is taken from */
    bool has_chosen_field;
    bool sends_tamper;
    bool sends_battery_low;
    double off_after_s; /* these two are INFINITY for never */
    double unavailable_after_s;
} named_sensor;

/* Zero is an empty list. It points into the document, which must outlive it. */
typedef struct {
    named_sensor *items;
    size_t count;
} sensor_list;

/* `list` starts empty. Free it even after a failure. */
bool sensors_read(const document_item *sensors, const make_vocabulary *makes, sensor_list *list,
                  document_error *error);

/* Adds one sensor, or leaves the list as it was. `page_id` is null for the configuration's. */
bool sensors_add(sensor_list *list, const document_item *item, const char *page_id,
                 const make_vocabulary *makes, document_error *error);
void sensors_free(sensor_list *list);

/* Of a role's matches that fit the record, the one with the most keys; or null. */
const document_item *sensor_fit(const named_sensor *sensor, sensor_role role,
                                const fobrx_record *record);

/* Whether `later` takes every record that `earlier` took, and to mean the same. */
bool sensor_keeps_meaning(const named_sensor *earlier, const named_sensor *later);

/* The first of the sensor's matches that fits the record, in any role; or null. */
const document_item *sensor_match(const named_sensor *sensor, const fobrx_record *record);

/* The first sensor that has a match for the record, or null. */
const named_sensor *sensors_find(const sensor_list *list, const fobrx_record *record);

#endif
