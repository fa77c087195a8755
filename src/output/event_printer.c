#include "output/event_printer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "output/safe_text.h"
#include "support/numeric.h"

enum {
    TIME_WIDTH = 12 /* "HH:MM:SS.mmm" */
};

/* Scripts count columns: new ones go at the end. */
static const char *const columns[] = {
    "event_type",  "time",      "utc",        "remote",       "button", "held_s", "match",
    "snr_db",      "freq_hz",   "file",       "why_no_match", "sensor", "state",  "tamper",
    "battery_low", "available", "last_heard", "as_sensor",    "shape"};

static const char *text_of(const json_t *event, const char *key)
{
    return json_string_value(json_object_get(event, key));
}

static double number_of(const json_t *event, const char *key)
{
    const json_t *value = json_object_get(event, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* As YAML, ready to paste. */
static void write_match(FILE *stream, json_t *match)
{
    const char *separator = "{";
    const char *key;
    json_t *value;
    json_object_foreach(match, key, value)
    {
        const char *text = json_string_value(value);
        fprintf(stream, "%s%s: ", separator, key);
        if (!text) {
            write_match(stream, value);
        } else if (text[0] && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-_")]) {
            fputs(text, stream);
        } else {
            json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        }
        separator = ", ";
    }
    fputc('}', stream);
}

static void write_state(FILE *stream, const json_t *event)
{
    write_printable(stream, text_of(event, "sensor"));
    if (json_is_false(json_object_get(event, "available"))) {
        fputs(": unavailable", stream);
        return;
    }
    fprintf(stream, ": %s%s%s", text_of(event, "state") ? text_of(event, "state") : "unknown",
            json_is_true(json_object_get(event, "tamper")) ? ", tamper" : "",
            json_is_true(json_object_get(event, "battery_low")) ? ", battery low" : "");
}

/* Another use for an unnamed transmitter's line, where the event has that key. */
static void write_offer(FILE *stream, const json_t *event, const char *key, const char *label)
{
    json_t *offer = json_object_get(event, key);
    if (offer && strcmp(text_of(event, "event_type"), "press") == 0) {
        fprintf(stream, "  %s ", label);
        write_match(stream, offer);
    }
}

static void write_text(const printer *to, const json_t *event)
{
    FILE *stream = to->stream;
    const char *utc = text_of(event, "utc");
    const char *clock = utc ? strchr(utc, 'T') : NULL;
    if (clock) {
        fprintf(stream, "%.*s", TIME_WIDTH, clock + 1);
    } else {
        fprintf(stream, "%*.3f s", TIME_WIDTH - 2, number_of(event, "time"));
    }
    fprintf(stream, "  %-7s  %s", text_of(event, "event_type"), to->colour ? "\033[1m" : "");
    if (text_of(event, "sensor")) {
        write_state(stream, event);
    } else if (text_of(event, "remote")) {
        write_printable(stream, text_of(event, "remote"));
        fputs(": ", stream);
        write_printable(stream, text_of(event, "button"));
    } else if (text_of(event, "why_no_match")) {
        fputs("unnamed, and no match for ", stream);
        write_printable(stream, text_of(event, "why_no_match"));
    } else {
        fputs("unnamed ", stream);
        write_match(stream, json_object_get(event, "match"));
    }
    fputs(to->colour ? "\033[0m" : "", stream);
    if (number_of(event, "held_s") > 0) {
        fprintf(stream, "  held %.2f s", number_of(event, "held_s"));
    } else {
        if (isfinite(number_of(event, "freq_hz"))) {
            fprintf(stream, "  %.3f MHz", number_of(event, "freq_hz") / 1e6);
        }
        if (isfinite(number_of(event, "snr_db"))) {
            fprintf(stream, "  snr %.0f dB", number_of(event, "snr_db"));
        }
    }
    write_offer(stream, event, "as_sensor", "under sensors:");
    write_offer(stream, event, "shape", "under ignore:");
    if (to->name_files && text_of(event, "file")) {
        fputs("  ", stream);
        write_printable(stream, text_of(event, "file"));
    }
    fputc('\n', stream);
}

/* A spreadsheet would run a cell that starts like a formula. */
static const char *defusing_prefix(const char *column, const char *text)
{
    if (!text[0] || !strchr("=+-@\t\r\n ", text[0]) || strcmp(text, "-") == 0) {
        return "";
    }
    return strcmp(column, "file") == 0 ? "./" : "'";
}

static bool write_cell(FILE *stream, const char *column, const json_t *value)
{
    if (!value || json_is_null(value)) {
        return true;
    }
    const bool is_text = json_is_string(value);
    char *text = is_text ? strdup(json_string_value(value))
                         : json_dumps(value, RECORD_JSON_FLAGS | JSON_ENCODE_ANY);
    if (!text) {
        return false;
    }
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, is_text ? defusing_prefix(column, text) : "");
    for (const char *at = text; *at; at++) {
        fprintf(stream, "%s%c", *at == '"' ? "\"" : "", *at);
    }
    fputs(quote, stream);
    free(text);
    return true;
}

int print_event_header(const printer *to)
{
    for (size_t i = 0; to->style == PRINT_CSV && i < COUNT_OF(columns); i++) {
        fprintf(to->stream, "%s%c", columns[i], i + 1 < COUNT_OF(columns) ? ',' : '\n');
    }
    return flush_printed(to->stream);
}

int print_event(const printer *to, const json_t *event)
{
    bool written = true;
    if (to->style == PRINT_TEXT) {
        write_text(to, event);
    } else if (to->style == PRINT_JSON) {
        written = write_json_line(to->stream, event);
    }
    for (size_t i = 0; to->style == PRINT_CSV && i < COUNT_OF(columns); i++) {
        written &= write_cell(to->stream, columns[i], json_object_get(event, columns[i]));
        fputc(i + 1 < COUNT_OF(columns) ? ',' : '\n', to->stream);
    }
    const int error = flush_printed(to->stream);
    return error || written ? error : ENOMEM;
}
