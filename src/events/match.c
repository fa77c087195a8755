#include "events/match.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "support/numeric.h"

#define DECIMAL_DIGITS "0123456789"
#define HEX_DIGITS DECIMAL_DIGITS "abcdefABCDEF"

/* The keys of a record that say what was sent, and not how it was heard. */
static const struct {
    const char *key;
    const char *characters; /* null: any */
    const char *phrase;
} steady_keys[] = {{"protocol", NULL, NULL},
                   {"code", HEX_DIGITS " ", "hex digits"},
                   {"hex", HEX_DIGITS " ", "hex digits"},
                   {"bits", "01 ", "ones and zeros"},
                   {"symbols", DECIMAL_DIGITS " ", "digits"},
                   {"nbits", DECIMAL_DIGITS, "a whole number"},
                   {"modulation", NULL, NULL},
                   {"coding", NULL, NULL},
                   {"rolling", NULL, NULL},
                   {"check", NULL, NULL}};

typedef struct {
    char digits[sizeof "-9223372036854775808"];
} number_room;

/* Null for a value that is absent, or not plain. */
static const char *as_text(const json_t *value, number_room *room)
{
    if (json_is_integer(value)) {
        snprintf(room->digits, sizeof room->digits, "%" JSON_INTEGER_FORMAT,
                 json_integer_value(value));
        return room->digits;
    }
    return json_is_true(value) ? "true" : json_is_false(value) ? "false" : json_string_value(value);
}

static bool copy_as_text(json_t *match, const json_t *from, const char *key)
{
    number_room room;
    const char *text = as_text(json_object_get(from, key), &room);
    return !text || json_object_set_new(match, key, json_string(text)) == 0;
}

json_t *match_suggest(const json_t *record)
{
    const json_t *fields = json_object_get(record, "fields");
    const bool code_varies =
        json_is_true(json_object_get(record, "rolling")) ||
        (json_object_get(fields, "battery_low") && json_object_get(fields, "serial"));
    json_t *match = json_object();
    bool complete = copy_as_text(match, record, "protocol");
    if (!json_is_string(json_object_get(record, "protocol"))) {
        complete &= copy_as_text(match, record, "hex");
    } else if (code_varies) {
        complete &= copy_as_text(match, fields, "serial") && copy_as_text(match, fields, "button");
    } else {
        complete &= copy_as_text(match, record, "code");
    }
    if (!complete) {
        json_decref(match);
        return NULL;
    }
    return match;
}

/* As the records spell it, from what the text style prints and what programmers write. */
static const char *plain_spelling(const char *text)
{
    if (strncasecmp(text, "0x", 2) == 0 && text[2]) {
        return text + 2;
    }
    return strcasecmp(text, "yes") == 0 ? "true" : strcasecmp(text, "no") == 0 ? "false" : text;
}

static bool same_text(const char *one, const char *other)
{
    one = plain_spelling(one);
    other = plain_spelling(other);
    for (;; one++, other++) {
        one += strspn(one, " ");
        other += strspn(other, " ");
        if (!*one || tolower((unsigned char)*one) != tolower((unsigned char)*other)) {
            return *one == *other;
        }
    }
}

static bool check_entry(const document_item *entry, const make_vocabulary *makes,
                        document_error *error)
{
    size_t at = 0;
    while (at < COUNT_OF(steady_keys) && strcmp(entry->key, steady_keys[at].key) != 0) {
        at++;
    }
    if (at == COUNT_OF(steady_keys) && !makes->has_field(entry->key)) {
        return document_fail(error, entry->line,
                             "'%.100s' cannot tell a button%s; use protocol, code, hex, bits, or a "
                             "make's field such as serial or button",
                             entry->key,
                             strchr(entry->key, ':') ? " (a colon needs a space after it)" : "");
    }
    if (entry->kind != ITEM_TEXT || !entry->text[0]) {
        return document_fail(error, entry->line, "%s needs one value", entry->key);
    }
    if (strcmp(entry->key, "protocol") == 0 && !makes->has_make(entry->text)) {
        return document_fail(error, entry->line,
                             "no make is called '%.100s' (see fobrx protocols); for a remote of no "
                             "make, give its hex alone",
                             entry->text);
    }
    const char *characters = at < COUNT_OF(steady_keys) ? steady_keys[at].characters : NULL;
    const char *value = plain_spelling(entry->text);
    if (characters && value[strspn(value, characters)]) {
        return document_fail(error, entry->line, "%s takes %s, not '%.100s'", entry->key,
                             steady_keys[at].phrase, entry->text);
    }
    /* Fields that are numbers are printed in decimal, which a 0x here would silently miss. */
    if (strcmp(entry->key, "button") == 0 && entry->text[strspn(entry->text, DECIMAL_DIGITS)]) {
        return document_fail(error, entry->line, "button takes a decimal number, not '%.100s'",
                             entry->text);
    }
    return true;
}

bool match_check(const document_item *match, const make_vocabulary *makes, document_error *error)
{
    if (match->kind != ITEM_MAP || match->count == 0) {
        return document_fail(error, match->line,
                             "a button needs the match that fobrx --events prints for it, as in "
                             "'ring: {protocol: ev1527, code: 91568f}', indented under its remote");
    }
    for (const document_item *entry = match->first; entry; entry = entry->next) {
        if (!check_entry(entry, makes, error)) {
            return false;
        }
    }
    return true;
}

/* `reading` is the record itself, or one of its `also`. */
static bool fits_reading(const document_item *match, const json_t *record, const json_t *reading)
{
    for (const document_item *entry = match->first; entry; entry = entry->next) {
        const json_t *value = json_object_get(json_object_get(reading, "fields"), entry->key);
        value = value ? value : json_object_get(reading, entry->key);
        value = value ? value : json_object_get(record, entry->key);
        number_room room;
        const char *text = as_text(value, &room);
        const char *wanted = entry->text;
        while (json_is_integer(value) && wanted[0] == '0' && isdigit((unsigned char)wanted[1])) {
            wanted++;
        }
        if (!text || !same_text(text, wanted)) {
            return false;
        }
    }
    return true;
}

bool match_fits(const document_item *match, const json_t *record)
{
    const json_t *also = json_object_get(record, "also");
    bool fits = fits_reading(match, record, record);
    for (size_t i = 0; !fits && i < json_array_size(also); i++) {
        fits = fits_reading(match, record, json_array_get(also, i));
    }
    return fits;
}

bool match_equals(const document_item *one, const document_item *other)
{
    bool equal = one->count == other->count;
    for (const document_item *entry = one->first; equal && entry; entry = entry->next) {
        const document_item *counterpart = document_find(other, entry->key);
        equal = counterpart && same_text(entry->text, counterpart->text);
    }
    return equal;
}
