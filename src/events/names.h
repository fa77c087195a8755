/* All that a configuration says about transmitters. */
#ifndef FOBRX_EVENTS_NAMES_H
#define FOBRX_EVENTS_NAMES_H

#include "events/remotes.h"
#include "events/sensors.h"

/* Zero names nothing. It points into the configuration's document, which must outlive it. */
typedef struct {
    remote_list remotes;
    sensor_list sensors;
    const document_item *ignored; /* a match, a list of them, or null */
} device_names;

/* Whether this top-level key of a configuration is one for names_read. */
bool names_have_key(const char *key);

/* Reads one top-level entry. Free the names even after a failure. */
bool names_read(device_names *names, const document_item *entry, const make_vocabulary *makes,
                document_error *error);
void names_free(device_names *names);

/* Whether a record is a named button's or sensor's. */
bool names_know(const device_names *names, const fobrx_record *record);

/* Whether a record that is no named button's is kept from giving a press, as a sensor's or by
 * `ignore`. */
bool names_mute(const device_names *names, const fobrx_record *record);

#endif
