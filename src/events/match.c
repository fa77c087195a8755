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

const char *match_value_text(const json_t *value, number_text *room)
{
    if (json_is_integer(value)) {
        snprintf(room->digits, sizeof room->digits, "%" JSON_INTEGER_FORMAT,
                 json_integer_value(value));
        return room->digits;
    }
    return json_is_true(value) ? "true" : json_is_false(value) ? "false" : json_string_value(value);
}

/* As the records spell it, from what the text style prints and what programmers write. */
static const char *plain_spelling(const char *text)
{
    if (strncasecmp(text, "0x", 2) == 0 && text[2]) {
        return text + 2;
    }
    return strcasecmp(text, "yes") == 0 ? "true" : strcasecmp(text, "no") == 0 ? "false" : text;
}

const char *match_significant_text(const char *text)
{
    text = plain_spelling(text);
    while (text[0] == ' ' || (text[0] == '0' && text[1 + strspn(text + 1, " ")])) {
        text++;
    }
    return text;
}

/* Apart from letter case and spaces. */
static bool same_text(const char *one, const char *other)
{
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

static match_fit fit_value(const document_item *entry, const json_t *value)
{
    number_text room;
    const char *text = match_value_text(value, &room);
    if (!text) {
        return MATCH_MISSES;
    }
    if (same_text(plain_spelling(text), plain_spelling(entry->text))) {
        return MATCH_FITS_AS_WRITTEN;
    }
    /* These two spell out a frame and are no numbers: with one more zero it is another frame. */
    if (strcmp(entry->key, "bits") == 0 || strcmp(entry->key, "symbols") == 0 ||
        !same_text(match_significant_text(text), match_significant_text(entry->text))) {
        return MATCH_MISSES;
    }
    return json_is_integer(value) ? MATCH_FITS_AS_WRITTEN : MATCH_FITS_BUT_FOR_ZEROS;
}

/* `reading` is the record itself, or one of its `also`. */
static match_fit fit_reading(const document_item *match, const json_t *record,
                             const json_t *reading)
{
    match_fit fit = MATCH_FITS_AS_WRITTEN;
    for (const document_item *entry = match->first; entry && fit; entry = entry->next) {
        const json_t *value = json_object_get(json_object_get(reading, "fields"), entry->key);
        value = value ? value : json_object_get(reading, entry->key);
        value = value ? value : json_object_get(record, entry->key);
        const match_fit own = fit_value(entry, value);
        fit = LESSER(fit, own);
    }
    return fit;
}

match_fit match_fits(const document_item *match, const json_t *record)
{
    const json_t *also = json_object_get(record, "also");
    match_fit best = fit_reading(match, record, record);
    for (size_t i = 0; i < json_array_size(also); i++) {
        const match_fit fit = fit_reading(match, record, json_array_get(also, i));
        best = GREATER(best, fit);
    }
    return best;
}

bool match_equals(const document_item *one, const document_item *other)
{
    bool equal = one->count == other->count;
    for (const document_item *entry = one->first; equal && entry; entry = entry->next) {
        const document_item *counterpart = document_find(other, entry->key);
        equal = counterpart &&
                same_text(plain_spelling(entry->text), plain_spelling(counterpart->text));
    }
    return equal;
}
