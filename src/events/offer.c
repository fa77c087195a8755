#include "events/offer.h"

#include <string.h>

#include "events/record_values.h"
#include "makes/registry.h"

/* Null for no name. */
static const make *make_named(const char *name, const fobrx_makes *makes)
{
    return name ? makes_find(makes, name, strlen(name)) : NULL;
}

/* A key that the record lacks is left out. False if memory ran out. */
static bool copy_as_text(json_t *keys, const fobrx_record *record, const char *key)
{
    record_value value;
    record_value_of(record, record_reading(record), key, &value);
    return !value.text || json_object_set_new(keys, key, json_string(value.text)) == 0;
}

/* For a make that states no identity: whether one button sends more than one code. */
static bool code_varies(const fobrx_reading *reading)
{
    return reading->rolling || reading_field(reading, "counter") ||
           (reading_field(reading, "battery_low") && reading_field(reading, "serial"));
}

static bool copy_identity(json_t *keys, const fobrx_record *record, const fobrx_makes *makes)
{
    const fobrx_reading *reading = record_reading(record);
    const make *kind = make_named(reading->protocol, makes);
    if (kind && kind->identity) {
        bool complete = true;
        for (const document_item *name = kind->identity; name; name = name->next) {
            complete &= copy_as_text(keys, record, name->text);
        }
        return complete;
    }
    if (!code_varies(reading)) {
        return copy_as_text(keys, record, "code");
    }
    return copy_as_text(keys, record, "serial") &&
           copy_as_text(keys, record, reading_field(reading, "button") ? "button" : "action");
}

json_t *offer_keys(const fobrx_record *record, const fobrx_makes *makes)
{
    json_t *keys = json_object();
    const bool complete = record->reading_count > 0 ? copy_as_text(keys, record, "protocol") &&
                                                          copy_identity(keys, record, makes)
                                                    : copy_as_text(keys, record, "hex");
    if (!complete) {
        json_decref(keys);
        return NULL;
    }
    return keys;
}

const char *offer_obstacle(const json_t *keys, const fobrx_makes *makes)
{
    const make *kind = make_named(json_string_value(json_object_get(keys, "protocol")), makes);
    if (!kind) {
        return NULL;
    }
    if (json_object_get(keys, "code")) {
        return kind->alternates
                   ? "its presses send two codes in turn, so name it with a list of both"
                   : NULL;
    }
    return json_object_get(keys, kind->identity ? kind->identity->text : "serial")
               ? NULL
               : "its code changes and shows no serial, so a match would fit every such remote";
}

json_t *offer_sensor(const fobrx_record *record)
{
    const fobrx_reading *reading = record_reading(record);
    const fobrx_field *open = reading_field(reading, "open");
    if (!open || open->type != FOBRX_FIELD_FLAG || !reading_field(reading, "serial")) {
        return NULL;
    }
    record_value serial;
    record_value device;
    record_value_of(record, reading, "serial", &serial);
    record_value_of(record, reading, "device", &device);
    const bool is_detector =
        device.text && (strcmp(device.text, "motion") == 0 || strcmp(device.text, "smoke") == 0);
    /* Some models' magnet works the second loop. */
    const fobrx_field *reed = reading_field(reading, "reed_open");
    return json_pack("{s:s, s:{s:s, s:s}, s:s*}",                                   //
                     "class", is_detector ? device.text : "door",                   //
                     "match", "protocol", reading->protocol, "serial", serial.text, //
                     "field", reed && reed->number ? "reed_open" : NULL);
}
