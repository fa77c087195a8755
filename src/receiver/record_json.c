/* The one definition of a record's keys. It is written out by hand because a JSON library would
 * bring allocation, global state and a read of /dev/urandom into the decoding library. */
#include <fobrx/json.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "support/numeric.h"

/* Beyond this a double has no fraction left to round, and may not fit an integer. */
static const double LARGEST_MEASURE = 1e15;

typedef struct {
    char *text;
    size_t size;
    size_t length; /* of the whole text, which may not fit */
    char last;
} writer;

static void put_char(writer *to, char character)
{
    if (to->length + 1 < to->size) {
        to->text[to->length] = character;
    }
    to->length++;
    to->last = character;
}

static void put_plain(writer *to, const char *text)
{
    for (; *text; text++) {
        put_char(to, *text);
    }
}

static void put_string(writer *to, const char *text)
{
    put_char(to, '"');
    for (; *text; text++) {
        char escaped[sizeof "\\u0000"] = {*text};
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\') {
            snprintf(escaped, sizeof escaped, "\\u%04x", (unsigned char)*text);
        }
        put_plain(to, escaped);
    }
    put_char(to, '"');
}

static void put_key(writer *to, const char *key)
{
    put_plain(to, to->last == '{' ? "" : ", ");
    put_string(to, key);
    put_plain(to, ": ");
}

static void put_literal(writer *to, const char *key, const char *literal)
{
    put_key(to, key);
    put_plain(to, literal);
}

static void put_flag(writer *to, const char *key, bool value)
{
    put_literal(to, key, value ? "true" : "false");
}

static void put_integer(writer *to, const char *key, int64_t value)
{
    char digits[sizeof "-9223372036854775808"];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    put_literal(to, key, digits);
}

static void put_text(writer *to, const char *key, const char *text)
{
    if (text) {
        put_key(to, key);
        put_string(to, text);
    } else {
        put_literal(to, key, "null");
    }
}

static void put_measure(writer *to, const char *key, double value, int decimals)
{
    if (!(fabs(value) < LARGEST_MEASURE)) {
        put_literal(to, key, "null");
        return;
    }
    /* Printed as a whole number, since the decimal point depends on the locale. */
    const double scaled = round(value * pow(10, decimals));
    char digits[32];
    int end = snprintf(digits, sizeof digits, "%0*.0f", decimals + 1, fabs(scaled));
    const int point = end - decimals;
    while (end > point + 1 && digits[end - 1] == '0') {
        end--;
    }
    put_literal(to, key, scaled < 0 ? "-" : "");
    for (int at = 0; at < end; at++) {
        put_plain(to, at == point ? "." : "");
        put_char(to, digits[at]);
    }
}

/* One hex digit for every `group` values; the last is padded with zeros. */
static void put_digits(writer *to, const char *key, const uint8_t *values, size_t count,
                       size_t group)
{
    put_literal(to, key, "\"");
    for (size_t first = 0; first < count; first += group) {
        unsigned digit = 0;
        for (size_t at = first; at < first + group; at++) {
            digit = digit << 1 | (at < count ? values[at] : 0);
        }
        put_char(to, "0123456789abcdef"[digit & 15]);
    }
    put_char(to, '"');
}

static void put_reading(writer *to, const fobrx_reading *reading)
{
    put_text(to, "protocol", reading->protocol);
    put_text(to, "code", reading->code);
    put_literal(to, "fields", "{");
    for (size_t at = 0; at < reading->field_count; at++) {
        const fobrx_field *field = reading->fields[at];
        if (field->type == FOBRX_FIELD_TEXT) {
            put_text(to, field->name, field->text);
        } else if (field->type == FOBRX_FIELD_FLAG) {
            put_flag(to, field->name, field->number);
        } else {
            put_integer(to, field->name, field->number);
        }
    }
    put_char(to, '}');
}

static void put_readings(writer *to, const fobrx_record *record)
{
    if (record->reading_count == 0) {
        put_reading(to, &(fobrx_reading){0});
        return;
    }
    const fobrx_reading *best = record->readings[0];
    put_reading(to, best);
    put_flag(to, "rolling", best->rolling);
    put_text(to, "check",
             best->check == FOBRX_CHECK_NONE ? NULL
             : best->check == FOBRX_CHECK_OK ? "ok"
                                             : "failed");
    if (record->reading_count > 1) {
        put_literal(to, "also", "[");
        for (size_t at = 1; at < record->reading_count; at++) {
            put_plain(to, at > 1 ? ", {" : "{");
            put_reading(to, record->readings[at]);
            put_char(to, '}');
        }
        put_char(to, ']');
    }
}

static void put_record(writer *to, const fobrx_record *record)
{
    put_char(to, '{');
    put_measure(to, "time", record->time_s, 6);
    put_measure(to, "duration", record->duration_s, 6);
    put_measure(to, "freq_hz", record->freq_hz, 0);
    put_measure(to, "offset_hz", record->offset_hz, 0);
    put_text(to, "modulation", fobrx_modulation_name(record->modulation));
    if (record->modulation == FOBRX_MODULATION_FSK) {
        put_measure(to, "deviation_hz", record->deviation_hz, 0);
    }
    put_text(to, "coding", fobrx_coding_name(record->coding));
    put_measure(to, "symbol_us", record->symbol_us, 1);
    put_integer(to, "nbits", (int64_t)record->bit_count);
    put_digits(to, "bits", record->bits, record->bit_count, 1);
    put_digits(to, "hex", record->bits, record->bit_count, 4);
    if (record->symbol_count > 0) {
        put_digits(to, "symbols", record->symbols, record->symbol_count, 1);
    }
    put_integer(to, "repeats", record->repeats);
    if (record->continued) {
        put_flag(to, "continued", true);
    }
    put_measure(to, "snr_db", record->snr_db, 1);
    put_measure(to, "level_dbfs", record->level_dbfs, 1);
    put_measure(to, "spike_db", record->spike_db, 1);
    put_flag(to, "clipped", record->clipped);
    put_measure(to, "confidence", record->confidence, 3);
    put_readings(to, record);
    put_char(to, '}');
}

size_t fobrx_record_json(const fobrx_record *record, char *text, size_t size)
{
    writer to = {.text = text, .size = text ? size : 0};
    if (record) {
        put_record(&to, record);
    }
    if (text && size > 0) {
        text[LESSER(to.length, size - 1)] = '\0';
    }
    return to.length;
}
