/* All that the configuration and the page say about transmitters. */
#ifndef FOBRX_EVENTS_NAMES_H
#define FOBRX_EVENTS_NAMES_H

#include "events/remotes.h"
#include "events/sensors.h"

/* Zero names nothing. It points into the configuration's document, which must outlive it. */
typedef struct {
    remote_list remotes;
    sensor_list sensors;
    const document_item *ignored;         /* a match, a list of them, or null */
    const document_item *ignored_on_page; /* likewise */
} device_names;

/* Whether this top-level key of a configuration is one for names_read. */
bool names_have_key(const char *key);

/* Reads one top-level entry. Free the names even after a failure. */
bool names_read(device_names *names, const document_item *entry, const make_vocabulary *makes,
                document_error *error);
void names_free(device_names *names);

/* The rule that names a record's button, or null. The configuration wins: a record that it gives to
 * a sensor is no button of the page's. */
const naming_rule *names_find_button(const device_names *names, const fobrx_record *record);

/* Whether the configuration names a record, so that the page's sensors must leave it alone. */
bool names_configure(const device_names *names, const fobrx_record *record);

/* Whether a record is a named button's or sensor's. */
bool names_know(const device_names *names, const fobrx_record *record);

/* Whether a record that is no named button's is kept from giving a press, as a sensor's or by
 * `ignore`. */
bool names_mute(const device_names *names, const fobrx_record *record);

#endif
