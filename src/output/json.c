#include "output/json.h"

#include "support/numeric.h"
#include <fobrx/receiver.h>

#include <math.h>
#include <stdlib.h>

#include "output/safe_text.h"

/* Beyond this a double has no fraction left to round, and may not fit an integer. */
#define LARGEST_MEASURE 1e15

/* json_object_set_new fails on a null object or value, so one flag covers every allocation. */
typedef struct {
    json_t *object;
    bool failed;
} builder;

static void put(builder *to, const char *key, json_t *value)
{
    to->failed |= json_object_set_new(to->object, key, value) != 0;
}

static json_t *finished(builder *built)
{
    if (built->failed) {
        json_decref(built->object);
        return NULL;
    }
    return built->object;
}

static json_t *measure(double value, int decimals)
{
    if (!(fabs(value) < LARGEST_MEASURE)) {
        return json_null();
    }
    if (decimals == 0) {
        return json_integer(llround(value));
    }
    double scale = pow(10, decimals);
    return json_real(round(value * scale) / scale + 0.0); /* adding zero turns -0.0 into 0.0 */
}

json_t *text_to_json(const char *text)
{
    char *valid = valid_utf8_copy(text);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

static json_t *optional_text(const char *text)
{
    return text ? text_to_json(text) : json_null();
}

char record_hex_digit(const fobrx_record *record, size_t index)
{
    unsigned digit = 0;
    for (size_t bit = 4 * index; bit < 4 * index + 4; bit++) {
        digit = digit << 1 | (bit < record->bit_count && record->bits[bit]);
    }
    return "0123456789abcdef"[digit];
}

static void put_bits(builder *to, const fobrx_record *record)
{
    char *text = calloc(record->bit_count + 1, 1);
    if (!text) {
        to->failed = true;
        return;
    }
    put(to, "nbits", json_integer((json_int_t)record->bit_count));
    for (size_t i = 0; i < record->bit_count; i++) {
        text[i] = record->bits[i] ? '1' : '0';
    }
    put(to, "bits", json_stringn(text, record->bit_count));
    size_t digit_count = (record->bit_count + 3) / 4;
    for (size_t i = 0; i < digit_count; i++) {
        text[i] = record_hex_digit(record, i);
    }
    put(to, "hex", json_stringn(text, digit_count));
    free(text);
}

static json_t *fields_to_json(const fobrx_reading *reading)
{
    builder fields = {json_object(), false};
    for (size_t i = 0; i < reading->field_count; i++) {
        const fobrx_field *field = reading->fields[i];
        put(&fields, field->name,
            field->type == FOBRX_FIELD_TEXT   ? optional_text(field->text)
            : field->type == FOBRX_FIELD_FLAG ? json_boolean(field->number)
                                              : json_integer(field->number));
    }
    return finished(&fields);
}

static void put_reading(builder *to, const fobrx_reading *reading)
{
    put(to, "protocol", optional_text(reading->protocol));
    put(to, "code", optional_text(reading->code));
    put(to, "fields", fields_to_json(reading));
}

static void put_symbols(builder *to, const fobrx_record *record)
{
    char digits[FOBRX_MAX_FRAME_BITS / 2];
    const size_t count = LESSER(record->symbol_count, sizeof digits);
    for (size_t at = 0; at < count; at++) {
        digits[at] = (char)('0' + record->symbols[at]);
    }
    if (count > 0) {
        put(to, "symbols", json_stringn(digits, count));
    }
}

static void put_readings(builder *to, const fobrx_record *record)
{
    if (record->reading_count == 0) {
        put_reading(to, &(fobrx_reading){0});
        return;
    }
    const fobrx_reading *best = record->readings[0];
    put_reading(to, best);
    put(to, "rolling", json_boolean(best->rolling));
    put(to, "check",
        best->check == FOBRX_CHECK_NONE
            ? json_null()
            : json_string(best->check == FOBRX_CHECK_OK ? "ok" : "failed"));
    if (record->reading_count > 1) {
        json_t *also = json_array();
        for (size_t i = 1; i < record->reading_count; i++) {
            builder other = {json_object(), false};
            put_reading(&other, record->readings[i]);
            to->failed |= json_array_append_new(also, finished(&other)) != 0;
        }
        put(to, "also", also);
    }
}

json_t *record_to_json(const fobrx_record *record, const record_origin *origin)
{
    builder json = {json_object(), false};
    put(&json, "time", measure(record->time_s, 6));
    if (origin && origin->utc) {
        put(&json, "utc", text_to_json(origin->utc));
    }
    put(&json, "duration", measure(record->duration_s, 6));
    put(&json, "freq_hz", measure(record->freq_hz, 0));
    put(&json, "offset_hz", measure(record->offset_hz, 0));
    put(&json, "modulation", optional_text(fobrx_modulation_name(record->modulation)));
    if (record->modulation == FOBRX_MODULATION_FSK) {
        put(&json, "deviation_hz", measure(record->deviation_hz, 0));
    }
    put(&json, "coding", optional_text(fobrx_coding_name(record->coding)));
    put(&json, "symbol_us", measure(record->symbol_us, 1));
    put_bits(&json, record);
    put_symbols(&json, record);
    put(&json, "repeats", json_integer(record->repeats));
    if (record->continued) {
        put(&json, "continued", json_true());
    }
    put(&json, "snr_db", measure(record->snr_db, 1));
    put(&json, "level_dbfs", measure(record->level_dbfs, 1));
    put(&json, "spike_db", measure(record->spike_db, 1));
    put(&json, "clipped", json_boolean(record->clipped));
    put(&json, "confidence", measure(record->confidence, 3));
    put_readings(&json, record);
    if (origin && origin->file) {
        put(&json, "file", text_to_json(origin->file));
    }
    return finished(&json);
}
