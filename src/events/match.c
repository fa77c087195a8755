#include "events/match.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "events/record_values.h"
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

static match_fit fit_value(const document_item *entry, const record_value *value)
{
    const char *text = value->text;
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
    return value->is_number ? MATCH_FITS_AS_WRITTEN : MATCH_FITS_BUT_FOR_ZEROS;
}

/* `reading` is null for a record of no make. */
static match_fit fit_reading(const document_item *match, const fobrx_record *record,
                             const fobrx_reading *reading)
{
    match_fit fit = MATCH_FITS_AS_WRITTEN;
    for (const document_item *entry = match->first; entry && fit; entry = entry->next) {
        record_value value;
        record_value_of(record, reading, entry->key, &value);
        const match_fit own = fit_value(entry, &value);
        fit = LESSER(fit, own);
    }
    return fit;
}

match_fit match_fits(const document_item *match, const fobrx_record *record)
{
    match_fit best = fit_reading(match, record, record_reading(record));
    for (size_t i = 1; i < record->reading_count; i++) {
        const match_fit fit = fit_reading(match, record, record->readings[i]);
        best = GREATER(best, fit);
    }
    return best;
}

const fobrx_reading *match_reading(const document_item *match, const fobrx_record *record)
{
    const match_fit best = match_fits(match, record);
    for (size_t i = 0; i < record->reading_count; i++) {
        if (fit_reading(match, record, record->readings[i]) == best) {
            return record->readings[i];
        }
    }
    return NULL;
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
