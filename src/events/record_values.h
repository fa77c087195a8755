/* A record's values by the keys that -F json gives them, as text. Matches are written in these. */
#ifndef FOBRX_EVENTS_RECORD_VALUES_H
#define FOBRX_EVENTS_RECORD_VALUES_H

#include <fobrx/receiver.h>

typedef struct {
    const char *text; /* null if the record has no such value; may point into `room` */
    bool is_number;
    char room[FOBRX_MAX_FRAME_BITS + 1];
} record_value;

/* Null if there is no such field. `reading` may be null. */
const fobrx_field *reading_field(const fobrx_reading *reading, const char *name);

/* Looks among the fields of `reading` first, which is one of the record's or null. Only the keys
 * that say what was sent are known, and none that says how it was heard. */
void record_value_of(const fobrx_record *record, const fobrx_reading *reading, const char *key,
                     record_value *value);

/* The make that fits best, or null. */
static inline const fobrx_reading *record_reading(const fobrx_record *record)
{
    return record->reading_count > 0 ? record->readings[0] : NULL;
}

#endif
