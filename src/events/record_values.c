#include "events/record_values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const fobrx_field *reading_field(const fobrx_reading *reading, const char *name)
{
    for (size_t at = reading ? reading->field_count : 0; at-- > 0;) {
        if (strcmp(reading->fields[at]->name, name) == 0) {
            return reading->fields[at];
        }
    }
    return NULL;
}

static const char *spell_number(int64_t number, record_value *value)
{
    value->is_number = true;
    snprintf(value->room, sizeof value->room, "%" PRId64, number);
    return value->room;
}

/* One hex digit for every `group` values; the last is padded with zeros. */
static const char *spell_digits(const uint8_t *values, size_t count, size_t group,
                                record_value *value)
{
    size_t length = 0;
    for (size_t first = 0; first < count && length + 1 < sizeof value->room; first += group) {
        unsigned digit = 0;
        for (size_t at = first; at < first + group; at++) {
            digit = digit << 1 | (at < count ? values[at] : 0);
        }
        value->room[length++] = "0123456789abcdef"[digit & 15];
    }
    value->room[length] = '\0';
    return value->room;
}

static const char *spell_flag(bool flag)
{
    return flag ? "true" : "false";
}

static const char *spell_frame_key(const fobrx_record *record, const char *key, record_value *value)
{
    if (strcmp(key, "hex") == 0 || strcmp(key, "bits") == 0) {
        return spell_digits(record->bits, record->bit_count, key[0] == 'h' ? 4 : 1, value);
    }
    if (strcmp(key, "symbols") == 0 && record->symbol_count > 0) {
        return spell_digits(record->symbols, record->symbol_count, 1, value);
    }
    if (strcmp(key, "nbits") == 0) {
        return spell_number((int64_t)record->bit_count, value);
    }
    if (strcmp(key, "modulation") == 0) {
        return fobrx_modulation_name(record->modulation);
    }
    if (strcmp(key, "coding") == 0) {
        return fobrx_coding_name(record->coding);
    }
    const fobrx_reading *best = record_reading(record);
    if (best && strcmp(key, "rolling") == 0) {
        return spell_flag(best->rolling);
    }
    if (best && strcmp(key, "check") == 0 && best->check != FOBRX_CHECK_NONE) {
        return best->check == FOBRX_CHECK_OK ? "ok" : "failed";
    }
    return NULL;
}

void record_value_of(const fobrx_record *record, const fobrx_reading *reading, const char *key,
                     record_value *value)
{
    const fobrx_field *field = reading_field(reading, key);
    value->is_number = false;
    if (field) {
        value->text = field->type == FOBRX_FIELD_TEXT   ? field->text
                      : field->type == FOBRX_FIELD_FLAG ? spell_flag(field->number)
                                                        : spell_number(field->number, value);
    } else if (reading && strcmp(key, "protocol") == 0) {
        value->text = reading->protocol;
    } else if (reading && strcmp(key, "code") == 0) {
        value->text = reading->code;
    } else {
        value->text = spell_frame_key(record, key, value);
    }
}
