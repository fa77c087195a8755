#include "events/transmitter.h"

#include <stdio.h>

#include "events/record_values.h"

transmitter_id transmitter_of(const fobrx_record *record)
{
    const fobrx_reading *reading = record_reading(record);
    const char *key = !reading ? "hex" : reading_field(reading, "serial") ? "serial" : "code";
    record_value value;
    record_value_of(record, reading, key, &value);
    transmitter_id id = {.coding = record->coding, .bit_count = record->bit_count};
    snprintf(id.make, sizeof id.make, "%s", reading ? reading->protocol : "");
    if (!value.text || (reading && reading->rolling && !reading_field(reading, "serial"))) {
        snprintf(id.label, sizeof id.label, "no serial in the clear");
    } else {
        snprintf(id.label, sizeof id.label, "%s %.56s", key, value.text);
    }
    return id;
}
