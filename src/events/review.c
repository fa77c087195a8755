#include "events/review.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "makes/registry.h"

#define DECIMAL_DIGITS "0123456789"
#define HEX_DIGITS DECIMAL_DIGITS "abcdef"

enum {
    RC_SWITCH_BITS = 24, /* the codes that rc-switch and its descendants print in decimal */
    DECIMAL = 10
};

/* Keys of a record that hold all of a frame's bits. */
static const char *const frame_keys[] = {"code", "hex", "bits", "symbols", NULL};
/* Keys of a record that hold none of them. */
static const char *const form_keys[] = {"protocol", "nbits", "modulation", "coding",
                                        "rolling",  "check", NULL};
/* Fields that change from one press of a button to the next. */
static const char *const changing_fields[] = {"counter", "encrypted", NULL};
/* Numbers that all remotes of a make send alike, as they do its flags and names. */
static const char *const shared_fields[] = {"button", "frame",   "queue",  "level", "alert",
                                            "toggle", "channel", "melody", "zone",  NULL};

static bool is_among(const char *text, const char *const *words)
{
    while (*words && strcmp(text, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

static bool consists_of(const char *text, const char *characters)
{
    return !text[strspn(text, characters)];
}

/* A value as match_fits compares it. One that is longer than any field is cut, and still too long.
 */
typedef struct {
    char text[FIELD_TEXT_SIZE + 1];
} plain_value;

static plain_value plain(const char *written)
{
    plain_value value = {""};
    size_t length = 0;
    for (const char *at = match_significant_text(written); *at && length < FIELD_TEXT_SIZE; at++) {
        if (*at != ' ') {
            value.text[length++] = (char)tolower((unsigned char)*at);
        }
    }
    return value;
}

static bool is_hex_within(const char *text, size_t width_bits)
{
    if (!text[0] || !consists_of(text, HEX_DIGITS)) {
        return false;
    }
    size_t bits = 4 * (strlen(text) - 1);
    for (unsigned long top = strtoul((char[]){text[0], '\0'}, NULL, 16); top > 0; top >>= 1) {
        bits++;
    }
    return bits <= width_bits;
}

static bool is_number_within(const char *text, uint64_t least, size_t width_bits)
{
    const uint64_t number = strtoull(text, NULL, DECIMAL);
    return consists_of(text, DECIMAL_DIGITS) && number >= least &&
           number - least <= low_bits(width_bits);
}

static bool field_can_give(const field_rule *rule, const char *text)
{
    switch (rule->form) {
    case AS_HEX:
        return is_hex_within(text, rule->bits.count);
    case AS_NUMBER:
        return is_number_within(text, rule->add, rule->bits.count);
    case AS_PRESSED_PAIRS:
        return is_number_within(text, 0, rule->bits.count / 2);
    case AS_FLAG:
        return strcmp(text, "true") == 0 || strcmp(text, "false") == 0;
    case AS_SWITCHES:
        return consists_of(text, "01") && strlen(text) <= rule->bits.count;
    case AS_LETTERS:
        for (const char *at = text; *at; at++) {
            if (!strchr(rule->letters, *at) &&
                !strchr(rule->letters, toupper((unsigned char)*at))) {
                return false;
            }
        }
        return strlen(text) <= rule->bits.count / rule->letter_bits;
    case AS_NAME:
        break;
    }
    const value_name *name = rule->names;
    while (name && strcmp(plain(name->name).text, text) != 0) {
        name = name->next;
    }
    return name != NULL;
}

static const field_rule *find_field(const field_rule *rule, const char *name)
{
    while (rule && strcmp(rule->name, name) != 0) {
        rule = rule->next;
    }
    return rule;
}

/* Whether a record of this make could have the entry's value. Null is the records of no make. */
static bool can_give(const make *kind, const document_item *entry)
{
    const plain_value value = plain(entry->text);
    const field_rule *rule = kind ? find_field(kind->fields, entry->key) : NULL;
    if (rule) {
        while (rule && !field_can_give(rule, value.text)) {
            rule = find_field(rule->next, entry->key);
        }
        return rule != NULL;
    }
    if (strcmp(entry->key, "code") == 0) {
        return kind && is_hex_within(value.text, kind->longest_code_bits);
    }
    if (strcmp(entry->key, "rolling") == 0) {
        return kind && strcmp(value.text, kind->rolling ? "true" : "false") == 0;
    }
    if (strcmp(entry->key, "check") == 0) {
        return kind && kind->checks && is_among(value.text, (const char *[]){"ok", "failed", NULL});
    }
    if (strcmp(entry->key, "modulation") == 0) {
        return is_among(value.text, (const char *[]){"ook", "fsk", NULL});
    }
    if (strcmp(entry->key, "coding") == 0) {
        const char *name = fobrx_coding_name(FOBRX_CODING_PWM);
        for (int coding = FOBRX_CODING_PWM; name && strcmp(name, value.text) != 0;) {
            name = fobrx_coding_name((fobrx_coding)++coding);
        }
        return name != NULL;
    }
    return is_among(entry->key, frame_keys) || is_among(entry->key, form_keys);
}

/* The first entry that no record of the make can have; null if it can have them all. */
static const document_item *first_misfit(const make *kind, const document_item *match)
{
    const document_item *entry = match->first;
    while (entry && can_give(kind, entry)) {
        entry = entry->next;
    }
    return entry;
}

/* The match under review. Each check returns false after writing its warning. */
typedef struct {
    const document_item *match;
    const make *kind; /* the one that it names, or null */
    const fobrx_makes *makes;
    document_error *warning;
} subject;

/* Seven or eight decimal digits are more than a 24-bit code has in hex. */
static bool check_not_decimal(const subject *self)
{
    const document_item *code = document_find(self->match, "code");
    if (!code || code->text[0] == '0' || !consists_of(code->text, DECIMAL_DIGITS)) {
        return true;
    }
    const size_t width_bits = self->kind ? self->kind->longest_code_bits : RC_SWITCH_BITS;
    if (is_hex_within(code->text, width_bits) || width_bits >= MOST_VALUE_BITS ||
        !is_number_within(code->text, 0, width_bits)) {
        return true;
    }
    return document_fail(self->warning, code->line,
                         "this match %s: code is hex, and %s looks decimal; write %llx%s",
                         self->kind ? "can never fit" : "may never fit", code->text,
                         strtoull(code->text, NULL, DECIMAL),
                         self->kind ? "" : ", or add its protocol if it is hex");
}

static bool check_can_fit(const subject *self)
{
    const document_item *misfit = first_misfit(self->kind, self->match);
    if (self->kind) {
        return !misfit || document_fail(self->warning, misfit->line,
                                        "this match can never fit: %s sends no '%.100s: %.100s'",
                                        self->kind->name, misfit->key, misfit->text);
    }
    for (size_t i = 0; misfit && i < self->makes->count; i++) {
        misfit = first_misfit(self->makes->sorted[i], self->match);
    }
    return !misfit || document_fail(self->warning, self->match->line,
                                    "this match can never fit: no make sends these values");
}

static bool tells_a_remote(const make *kind, const char *key)
{
    if (kind->identity && strcmp(kind->identity->text, key) == 0) {
        return true;
    }
    const field_rule *rule = find_field(kind->fields, key);
    return rule && rule->form != AS_FLAG && rule->form != AS_NAME &&
           !is_among(key, shared_fields) && !is_among(key, changing_fields);
}

static bool check_fits_one_remote(const subject *self)
{
    for (const document_item *entry = self->match->first; entry; entry = entry->next) {
        bool tells = is_among(entry->key, frame_keys);
        for (size_t i = 0; !tells && i < self->makes->count; i++) {
            const make *kind = self->makes->sorted[i];
            tells = (!self->kind || kind == self->kind) && tells_a_remote(kind, entry->key);
        }
        if (tells) {
            return true;
        }
    }
    return document_fail(self->warning, self->match->line,
                         "this match holds no serial or code, so it fits any %s%sremote in range, "
                         "a neighbour's too",
                         self->kind ? self->kind->name : "", self->kind ? " " : "");
}

/* A list of several codes may well cover every press. */
static bool check_fits_every_press(const subject *self, bool is_alone)
{
    const make *kind = self->kind;
    if (!kind || !(is_alone || kind->rolling)) {
        return true;
    }
    const bool code_changes = kind->rolling || find_field(kind->fields, "counter");
    for (const document_item *entry = self->match->first; entry; entry = entry->next) {
        const bool is_frame = is_among(entry->key, frame_keys);
        if (code_changes && (is_frame || is_among(entry->key, changing_fields))) {
            return document_fail(self->warning, entry->line,
                                 "this match will miss presses: each press of %s changes its %s",
                                 kind->name, entry->key);
        }
        if (kind->alternates && (is_frame || tells_a_remote(kind, entry->key))) {
            return document_fail(
                self->warning, entry->line,
                "this match will miss presses: those of %s send two codes in turn, "
                "so list both",
                kind->name);
        }
    }
    return true;
}

static const make *named_make(const document_item *match, const fobrx_makes *makes)
{
    const document_item *protocol = document_find(match, "protocol");
    return protocol ? makes_find(makes, protocol->text, strlen(protocol->text)) : NULL;
}

typedef struct {
    const fobrx_makes *makes;
    const char *path;
    void (*warn)(const char *text);
} reviewer;

static bool check_match(const document_item *match, bool is_alone, const fobrx_makes *makes,
                        document_error *fault)
{
    const subject self = {match, named_make(match, makes), makes, fault};
    return check_not_decimal(&self) && check_can_fit(&self) &&
           check_fits_every_press(&self, is_alone) && check_fits_one_remote(&self);
}

bool review_match(const document_item *match, const fobrx_makes *makes, document_error *fault)
{
    return check_match(match, false, makes, fault);
}

static void review(const reviewer *by, const document_item *match, bool is_alone)
{
    document_error warning = {.name = by->path};
    if (!check_match(match, is_alone, by->makes, &warning)) {
        by->warn(warning.text);
    }
}

static void review_sensor(const reviewer *by, const named_sensor *sensor)
{
    for (size_t role = 0; role < ROLE_COUNT; role++) {
        const document_item *all = sensor->roles[role];
        for (const document_item *match = match_first(all); match; match = match_next(all, match)) {
            review(by, match, match == all || all->count == 1);
        }
    }
}

/* Here a match is meant to fit many. */
static void review_ignored(const reviewer *by, const document_item *all)
{
    for (const document_item *match = match_first(all); match; match = match_next(all, match)) {
        document_error warning = {.name = by->path};
        const subject self = {match, named_make(match, by->makes), by->makes, &warning};
        if (!check_not_decimal(&self) || !check_can_fit(&self)) {
            by->warn(warning.text);
        }
    }
}

void review_matches(const device_names *names, const fobrx_makes *makes, const char *path,
                    void (*warn)(const char *text))
{
    const reviewer by = {makes, path, warn};
    const naming_rule *rules = names->remotes.rules;
    const size_t rule_count = names->remotes.rule_count;
    for (size_t i = 0; i < rule_count; i++) {
        /* The rules of one button stand side by side. */
        const bool is_alone = (i == 0 || rules[i - 1].named != rules[i].named) &&
                              (i + 1 == rule_count || rules[i + 1].named != rules[i].named);
        review(&by, rules[i].match, is_alone);
    }
    for (size_t i = 0; i < names->sensors.count; i++) {
        review_sensor(&by, &names->sensors.items[i]);
    }
    review_ignored(&by, names->ignored);
}
