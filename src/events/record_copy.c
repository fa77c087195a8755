/* Two passes over the record: the first, with no block, only adds up the size. */
#include "events/record_copy.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *block;
    size_t used;
} arena;

/* Null for null, and in the first pass. */
static void *take(arena *room, const void *bytes, size_t size)
{
    void *copy = room->block && bytes ? memcpy(room->block + room->used, bytes, size) : NULL;
    room->used += (size / alignof(max_align_t) + 1) * alignof(max_align_t);
    return copy;
}

static const char *take_text(arena *room, const char *text)
{
    return text ? take(room, text, strlen(text) + 1) : NULL;
}

static const fobrx_reading *take_reading(arena *room, const fobrx_reading *reading)
{
    const fobrx_field **fields = take(room, reading->fields, reading->field_count * sizeof(void *));
    for (size_t i = 0; i < reading->field_count; i++) {
        fobrx_field field = *reading->fields[i];
        field.name = take_text(room, field.name);
        field.text = take_text(room, field.text);
        const fobrx_field *kept = take(room, &field, sizeof field);
        if (fields) {
            fields[i] = kept;
        }
    }
    fobrx_reading copy = *reading;
    copy.protocol = take_text(room, reading->protocol);
    copy.code = take_text(room, reading->code);
    copy.fields = fields;
    return take(room, &copy, sizeof copy);
}

static void take_record(arena *room, const fobrx_record *record)
{
    fobrx_record *first = take(room, record, sizeof *record);
    const fobrx_reading **readings =
        take(room, record->readings, record->reading_count * sizeof(void *));
    for (size_t i = 0; i < record->reading_count; i++) {
        const fobrx_reading *kept = take_reading(room, record->readings[i]);
        if (readings) {
            readings[i] = kept;
        }
    }
    const uint8_t *bits = take(room, record->bits, record->bit_count);
    const uint8_t *symbols = take(room, record->symbols, record->symbol_count);
    if (first) {
        first->readings = readings;
        first->bits = bits;
        first->symbols = symbols;
    }
}

fobrx_record *record_copy(const fobrx_record *record)
{
    arena room = {NULL, 0};
    take_record(&room, record);
    room = (arena){malloc(room.used), 0};
    take_record(&room, record);
    return (fobrx_record *)room.block;
}
