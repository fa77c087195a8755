/* Compiles a make's file: its names, timing and framing. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "makes/schema_rules.h"
#include "makes/schema_steps.h"
#include "support/numeric.h"

/* Cheap RC oscillators are off by up to a fifth. */
static const range CLOCK_SPREAD = {0.77F, 1.25F};
/* Real syncs and headers differ by a quarter, and the on/off bias comes on top. */
static const range RUN_SPREAD = {0.75F, 1.25F};
static const float BIAS_UNITS = 0.4F;
/* The outermost symbol's own gap leads straight to the next pulse. */
static const range NO_GAP = {-0.7F, 0.7F};
static const range POSSIBLE_UNIT_US = {1, 100e3F};

enum {
    MOST_PRIORITY = 9
};

bool is_make_name(const char *text)
{
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    return length > 0 && length <= MOST_NAME_LENGTH && !text[length] && !strchr("-_", text[0]) &&
           strcmp(text, "unknown") != 0;
}

static bool read_identity(schema *self, const document_item *root)
{
    make *kind = self->kind;
    const document_item *name = document_find(root, "name");
    if (!name || !name->text || !is_make_name(name->text)) {
        return has_key(self, root, "name") && name &&
               schema_expected(self, name, "up to 40 of a-z, 0-9, - and _, other than 'unknown'");
    }
    kind->name = name->text;
    kind->summary = "";
    const document_item *aliases = document_find(root, "aliases");
    if (aliases && aliases->kind != ITEM_LIST) {
        return schema_expected(self, aliases, "a list, such as [princeton]");
    }
    kind->aliases = first_entry(aliases);
    for (const document_item *alias = kind->aliases; alias; alias = alias->next) {
        const char *text;
        if (!read_line(self, alias, &text)) {
            return false;
        }
    }
    return read_line(self, document_find(root, "summary"), &kind->summary) &&
           read_flag(self, document_find(root, "rolling"), &kind->rolling) &&
           read_flag(self, document_find(root, "alternates"), &kind->alternates) &&
           read_count(self, document_find(root, "priority"), 0, MOST_PRIORITY, &kind->priority);
}

/* Such as "pulse 3" or "gap 2..5". */
static bool read_run(schema *self, const document_item *item, bool *high, range *units)
{
    const char *text = item->text ? item->text : "";
    *high = strncasecmp(text, "pulse ", strlen("pulse ")) == 0;
    return ((*high || strncasecmp(text, "gap ", strlen("gap ")) == 0) &&
            parse_range(strchr(text, ' '), units)) ||
           schema_expected(self, item, "runs in units, such as [pulse 1, gap 3]");
}

static bool read_shape(schema *self, const document_item *list, symbol_shape *shape)
{
    *shape = (symbol_shape){0};
    for (const document_item *run = first_entry(list); run; run = next_entry(list, run)) {
        bool high;
        range units = {0, 0};
        if (!read_run(self, run, &high, &units)) {
            return false;
        }
        float *part = high ? &shape->pulse : shape->pulse > 0 ? &shape->trail : &shape->lead;
        if (*part > 0 || units.least != units.most || units.least == 0) {
            return schema_expected(self, list, "one pulse and its gaps, each of one width");
        }
        *part = units.least;
    }
    return (shape->pulse > 0 && shape->lead + shape->trail > 0) ||
           schema_expected(self, list, "a pulse and a gap, such as [pulse 1, gap 3]");
}

/* The blind decoder numbers symbols by their width, so any other order could never match. */
static bool is_in_order(const make *kind, size_t symbol)
{
    const symbol_shape *later = kind->shapes + symbol;
    return kind->coding == FOBRX_CODING_PWM   ? later->pulse > later[-1].pulse
           : kind->coding == FOBRX_CODING_PPM ? later->trail > later[-1].trail
                                              : later->lead > later[-1].lead;
}

static bool read_shapes(schema *self, const document_item *root)
{
    make *kind = self->kind;
    const document_item *list = document_find(root, "symbols");
    if (kind->coding != FOBRX_CODING_PWM && kind->coding != FOBRX_CODING_PPM &&
        kind->coding != FOBRX_CODING_SLOT) {
        kind->symbol_count = 2;
        if (kind->coding == FOBRX_CODING_MANCHESTER) {
            kind->shapes[0] = (symbol_shape){1, 1, 0};
            kind->shapes[1] = (symbol_shape){0, 1, 1};
        }
        return !list ||
               document_fail(self->error, list->line, "only pwm, ppm and slot take symbols");
    }
    if (!list) {
        return has_key(self, root, "symbols");
    }
    if (list->kind != ITEM_LIST || list->count < 2 || list->count > MOST_SYMBOLS) {
        return schema_expected(self, list, "2 to 8 lists: [[pulse 1, gap 3], [pulse 3, gap 1]]");
    }
    for (const document_item *item = list->first; item; item = item->next, kind->symbol_count++) {
        if (!read_shape(self, item, &kind->shapes[kind->symbol_count])) {
            return false;
        }
        if (kind->symbol_count > 0 && !is_in_order(kind, kind->symbol_count)) {
            return document_fail(self->error, item->line,
                                 "list first the shortest pulse (pwm), the shortest gap (ppm) or "
                                 "the early pulse (slot); 'transform: [invert]' swaps 0 and 1");
        }
    }
    return true;
}

static range spread(range given, range shares, float margin)
{
    return given.least < given.most
               ? given
               : (range){shares.least * given.least - margin, shares.most * given.most + margin};
}

static bool read_timing(schema *self, const document_item *root)
{
    static const char *const names[] = {"pwm",  "ppm", "manchester",      "nrz", "slot",
                                        "piwm", "rz",  "diff-manchester", NULL};
    static const fobrx_coding codings[] = {FOBRX_CODING_PWM,        FOBRX_CODING_PPM,
                                           FOBRX_CODING_MANCHESTER, FOBRX_CODING_NRZ,
                                           FOBRX_CODING_SLOT,       FOBRX_CODING_PIWM,
                                           FOBRX_CODING_RZ,         FOBRX_CODING_DIFF_MANCHESTER};
    size_t coding = 0;
    if (!has_key(self, root, "coding") ||
        !read_keyword(self, document_find(root, "coding"), names, &coding)) {
        return false;
    }
    self->kind->differential = codings[coding] == FOBRX_CODING_DIFF_MANCHESTER;
    self->kind->coding = self->kind->differential ? FOBRX_CODING_MANCHESTER : codings[coding];
    const document_item *unit = document_find(root, "unit_us");
    range unit_us;
    if (!unit) {
        return has_key(self, root, "unit_us");
    }
    if (!parse_range(unit->text, &unit_us) || !within(POSSIBLE_UNIT_US, unit_us.least) ||
        !within(POSSIBLE_UNIT_US, unit_us.most)) {
        return schema_expected(self, unit,
                               "microseconds from 1 to 100000, such as 350 or 100..900");
    }
    self->kind->unit_us = spread(unit_us, CLOCK_SPREAD, 0);
    return read_shapes(self, root);
}

/* The file gives runs in the order sent, and the make holds them from the data outwards. */
static bool read_side(schema *self, const document_item *list, bool backwards,
                      range runs[MOST_FRAMING_RUNS])
{
    if (!list) {
        return true;
    }
    if (list->kind != ITEM_LIST || list->count == 0 || list->count > MOST_FRAMING_RUNS) {
        return schema_expected(self, list, "one to four runs, such as [pulse 10, gap 5]");
    }
    size_t index = 0;
    for (const document_item *run = list->first; run; run = run->next, index++) {
        const size_t outwards = backwards ? list->count - 1 - index : index;
        bool high;
        range units = {0, 0};
        if (!read_run(self, run, &high, &units)) {
            return false;
        }
        if (high != (outwards % 2 == 1)) {
            return schema_expected(self, list,
                                   "pulses and gaps in turn, with a gap next to the data; "
                                   "'gap 0' if the symbol's own is all");
        }
        runs[outwards] = units.most == 0 ? NO_GAP : spread(units, RUN_SPREAD, BIAS_UNITS);
        runs[outwards].least = units.least == 0 ? NO_GAP.least : runs[outwards].least;
    }
    return true;
}

/* Each word of differential bits is sent as either of two words of Manchester symbols, one the
 * inverse of the other. */
static bool spell_as_manchester(schema *self, word_list *words)
{
    uint64_t *spelt = schema_allocate(self, 2 * words->count * sizeof *spelt);
    if (!spelt) {
        return false;
    }
    for (size_t i = 0; i < words->count; i++) {
        for (size_t shift = 0; shift < words->width; shift++) {
            spelt[2 * i] ^= words->values[i] >> shift;
        }
        spelt[2 * i + 1] = spelt[2 * i] ^ low_bits(words->width);
    }
    words->values = spelt;
    words->count *= 2;
    return true;
}

static bool read_framing(schema *self, const document_item *root)
{
    static const char *const edges[] = {"none", "zero", "one", "either", "sync", NULL};
    make *kind = self->kind;
    const document_item *pause = document_find(root, "pause");
    const document_item *sync_word = document_find(root, "sync_word");
    if (pause && !parse_range(pause->text, &kind->pause)) {
        return schema_expected(self, pause, "units, such as 31, 18..45 or 10..");
    }
    kind->pause = pause ? spread(kind->pause, RUN_SPREAD, BIAS_UNITS) : kind->pause;
    size_t start = EDGE_NONE;
    size_t stop = EDGE_NONE;
    if (!read_keyword(self, document_find(root, "start"), edges, &start) ||
        !read_keyword(self, document_find(root, "stop"), edges, &stop) ||
        !read_words(self, sync_word, &kind->sync_word) ||
        (sync_word && kind->differential && !spell_as_manchester(self, &kind->sync_word))) {
        return false;
    }
    if (sync_word && (kind->symbol_count > 2 || start != EDGE_NONE || stop != EDGE_NONE)) {
        return document_fail(self->error, sync_word->line,
                             "sync_word needs a code of two symbols, with no start or stop");
    }
    bool always; /* version 1 has keys for what the grammar allows every make */
    kind->start = (edge_symbol)start;
    kind->stop = (edge_symbol)stop;
    return read_side(self, document_find(root, "before"), true, kind->before) &&
           read_side(self, document_find(root, "after"), false, kind->after) &&
           read_flag(self, document_find(root, "stop_may_lack"), &always) &&
           read_flag(self, document_find(root, "first_pulse_may_stretch"), &always) &&
           read_flag(self, document_find(root, "cyclic"), &kind->cyclic) &&
           read_flag(self, document_find(root, "runs_as_levels"), &kind->runs_as_levels) &&
           read_flag(self, document_find(root, "square_periods"), &kind->square_periods);
}

/* `true`, or those of the lengths at which it holds. */
static bool read_trimming(schema *self, const document_item *item)
{
    make *kind = self->kind;
    bool all = false;
    if (!item || item->kind != ITEM_LIST) {
        const bool read = read_flag(self, item, &all);
        memcpy(kind->trimmed_lengths, kind->lengths, all ? sizeof kind->lengths : 0);
        return read;
    }
    for (const document_item *entry = item->first; entry; entry = entry->next) {
        size_t length = 0;
        if (!read_count(self, entry, 1, MOST_MAKE_BITS, &length)) {
            return false;
        }
        size_t index = 0;
        while (index < MOST_LENGTHS && kind->lengths[index] != length) {
            index++;
        }
        if (index == MOST_LENGTHS) {
            return schema_expected(self, item, "true, false or a list of the make's lengths");
        }
        kind->trimmed_lengths[index] = length;
    }
    return true;
}

/* The places of each step count in the longest frame, as the steps before have left it. */
static bool read_all_rewrites(schema *self, const document_item *root, size_t longest_bits)
{
    make *kind = self->kind;
    const size_t code_bits = transformed_count(&kind->transforms, kind->words, longest_bits);
    const bool read =
        read_rewrites(self, document_find(root, "transform"), longest_bits, &kind->transforms) &&
        read_rewrites(self, document_find(root, "unscramble"), code_bits, &kind->unscramble);
    self->bit_count = transformed_count(&kind->unscramble, kind->words, code_bits);
    return read;
}

static bool read_lengths(schema *self, const document_item *root)
{
    make *kind = self->kind;
    const document_item *list = document_find(root, "length");
    if (!list) {
        return has_key(self, root, "length");
    }
    if (!first_entry(list) || list->count > MOST_LENGTHS) {
        return schema_expected(self, list, "a count of symbols, or a list of up to 8");
    }
    const size_t symbol_bits = kind->symbol_count > 4 ? 3 : kind->symbol_count > 2 ? 2 : 1;
    size_t *length = kind->lengths;
    size_t shortest_code = MOST_MAKE_BITS;
    size_t longest_bits = 0;
    for (const document_item *item = first_entry(list); item;
         item = next_entry(list, item), length++) {
        if (!read_count(self, item, 1, MOST_MAKE_BITS / symbol_bits, length)) {
            return false;
        }
        const size_t code =
            transformed_count(&kind->transforms, kind->words, *length * symbol_bits);
        const size_t plain = transformed_count(&kind->unscramble, kind->words, code);
        if (plain == 0) {
            return schema_expected(self, item, "whole pairs, bytes or words for the transform");
        }
        shortest_code = LESSER(shortest_code, code);
        kind->longest_code_bits = GREATER(kind->longest_code_bits, code);
        longest_bits = GREATER(longest_bits, *length * symbol_bits);
    }
    if (kind->square_periods && make_coding(kind) != FOBRX_CODING_MANCHESTER) {
        return document_fail(self->error, list->line, "square_periods needs coding: manchester");
    }
    if (kind->runs_as_levels && kind->coding != FOBRX_CODING_PIWM) {
        return document_fail(self->error, list->line, "runs_as_levels needs coding: piwm");
    }
    if (kind->cyclic && kind->differential) {
        return document_fail(self->error, list->line, "cyclic does not go with diff-manchester");
    }
    if (!read_count(self, document_find(root, "code_bits"), 1, shortest_code, &kind->code_bits)) {
        return false;
    }
    kind->longest_code_bits = kind->code_bits ? kind->code_bits : kind->longest_code_bits;
    return read_trimming(self, document_find(root, "trim_bits")) &&
           read_all_rewrites(self, root, longest_bits);
}

/* First of all, since a later version may have keys that this one does not know. */
static bool read_version(schema *self, const document_item *root)
{
    const document_item *item = document_find(root, "version");
    uint64_t version = MAKE_SCHEMA_VERSION;
    if (item && (!item->text || !parse_integer(item->text, &version) || version == 0)) {
        return schema_expected(self, item, "the number 1");
    }
    return !item || version <= MAKE_SCHEMA_VERSION ||
           document_fail(self->error, item->line,
                         "version %s needs a later fobrx; this one reads %d", item->text,
                         MAKE_SCHEMA_VERSION);
}

static bool read_make(schema *self, const document_item *root)
{
    /* clang-format off */
    static const char *const keys[] = {
        "version", "name", "summary", "aliases", "rolling", "priority", "coding", "unit_us",
        "symbols", "length", "start", "stop", "before", "after", "pause", "sync_word",
        "stop_may_lack", "first_pulse_may_stretch", "cyclic", "trim_bits", "square_periods",
        "runs_as_levels", "transform", "words", "code_bits", "unscramble", "fixed", "never",
        "checks", "keep_failed", "fields", "identity", "alternates", "halves", NULL};
    /* clang-format on */
    make *kind = self->kind;
    if (root->kind == ITEM_BLANK) {
        return document_fail(self->error, 0, "it holds no make");
    }
    return read_version(self, root) && has_only_keys(self, root, keys) &&
           has_key(self, root, "version") && read_identity(self, root) && read_timing(self, root) &&
           read_framing(self, root) &&
           read_words(self, document_find(root, "words"), &kind->words) &&
           read_steps(self, document_find(root, "transform"), &kind->transforms) &&
           read_steps(self, document_find(root, "unscramble"), &kind->unscramble) &&
           read_lengths(self, root) &&
           read_flag(self, document_find(root, "keep_failed"), &kind->keep_failed) &&
           read_rules(self, root);
}

make *make_compile(const char *text, size_t size, document_error *error)
{
    make *kind = calloc(1, sizeof *kind);
    if (!kind) {
        document_fail(error, 0, "out of memory");
        return NULL;
    }
    schema self = {.kind = kind, .error = error};
    kind->document = document_parse(text, size, error);
    char *copy =
        kind->document && read_make(&self, kind->document) ? schema_allocate(&self, size) : NULL;
    if (!copy) {
        make_free(kind);
        return NULL;
    }
    kind->text = memcpy(copy, text, size);
    kind->text_size = size;
    return kind;
}

void make_free(make *kind)
{
    if (kind) {
        document_free(kind->document);
        schema_free_blocks(kind->blocks);
        free(kind);
    }
}
