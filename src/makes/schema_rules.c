#include "makes/schema_rules.h"

#include <string.h>

#include "support/numeric.h"

enum {
    MOST_LETTER_BITS = 6,
    MOST_ADDED_BITS = 32
};

static const char *objection_to_check(const check_rule *rule, const document_item *map)
{
    if ((rule->type == CHECK_CRC) != (document_find(map, "poly") != NULL)) {
        return "a crc needs a poly, and no other check takes one";
    }
    if (rule->type == CHECK_REPEAT || rule->type == CHECK_COMPLEMENT) {
        if (rule->init || rule->xor_out || rule->reflect) {
            return "a repeat or a complement takes no init, xor_out or reflect";
        }
        return rule->over.count == rule->at.count ? NULL : "over and at need as many bits each";
    }
    if (rule->at.count > MOST_VALUE_BITS || (rule->type == CHECK_PARITY && rule->at.count > 1)) {
        return "at takes one bit for a parity, and up to 64 for a sum, an xor or a crc";
    }
    if (rule->reflect && rule->over.count % 8 != 0) {
        return "reflect needs whole bytes in over";
    }
    return rule->type == CHECK_CRC || rule->over.count % rule->at.count == 0
               ? NULL
               : "over needs whole words, each as wide as at";
}

static bool read_check(schema *self, const document_item *map, check_rule *rule)
{
    static const char *const keys[] = {"type",    "over",    "at",   "poly",   "init",
                                       "xor_out", "reflect", "when", "length", NULL};
    size_t type = 0;
    if (!has_only_keys(self, map, keys) || !has_key(self, map, "type") ||
        !has_key(self, map, "over") || !has_key(self, map, "at") ||
        !read_keyword(self, document_find(map, "type"), check_type_names, &type) ||
        !read_choice(self, document_find(map, "over"), &rule->over) ||
        !read_choice(self, document_find(map, "at"), &rule->at) ||
        !read_integer(self, document_find(map, "poly"), rule->at.count, &rule->poly) ||
        !read_integer(self, document_find(map, "init"), rule->at.count, &rule->init) ||
        !read_integer(self, document_find(map, "xor_out"), rule->at.count, &rule->xor_out) ||
        !read_flag(self, document_find(map, "reflect"), &rule->reflect) ||
        !read_count(self, document_find(map, "length"), 1, self->bit_count,
                    &rule->only_with_bits) ||
        !read_tests(self, document_find(map, "when"), false, &rule->when)) {
        return false;
    }
    rule->type = (check_type)type;
    const char *objection = objection_to_check(rule, map);
    return !objection || document_fail(self->error, map->line, "%s", objection);
}

static bool read_checks(schema *self, const document_item *list)
{
    const check_rule **link = &self->kind->checks;
    for (const document_item *entry = first_entry(list); entry; entry = next_entry(list, entry)) {
        check_rule *rule = schema_allocate(self, sizeof *rule);
        if (!rule || !read_check(self, entry, rule)) {
            return false;
        }
        *link = rule;
        link = &rule->next;
    }
    return true;
}

static bool read_names(schema *self, const document_item *map, field_rule *rule)
{
    rule->form = AS_NAME;
    if (map->kind != ITEM_MAP) {
        return schema_expected(self, map, "values and their names, such as {1: up, 2: down}");
    }
    for (const document_item *entry = map->first; entry; entry = entry->next) {
        const document_item key = {ITEM_TEXT, entry->line, .key = map->key, .text = entry->key};
        value_name *named = schema_allocate(self, sizeof *named);
        if (!named || !read_integer(self, &key, rule->bits.count, &named->value) ||
            !read_line(self, entry, &named->name)) {
            return false;
        }
        for (const value_name *other = rule->names; other; other = other->next) {
            if (other->value == named->value) {
                return document_fail(self->error, entry->line, "%.60s already has the name '%s'",
                                     entry->key, other->name);
            }
        }
        named->next = rule->names;
        rule->names = named;
    }
    return true;
}

static bool read_letters(schema *self, const document_item *item, field_rule *rule)
{
    rule->form = AS_LETTERS;
    if (!read_line(self, item, &rule->letters)) {
        return false;
    }
    size_t length = 0;
    while (rule->letters[length] >= ' ' && rule->letters[length] <= '~') {
        length++;
    }
    for (size_t width = 1; !rule->letters[length] && width <= MOST_LETTER_BITS; width++) {
        if (length == (size_t)1 << width && rule->bits.count % width == 0) {
            rule->letter_bits = width;
            return true;
        }
    }
    return schema_expected(self, item,
                           "2, 4, 8 or more ASCII letters: one for each value of a group");
}

static size_t most_bits_of(const field_rule *rule)
{
    switch (rule->form) {
    case AS_HEX:
        return MOST_MAKE_BITS;
    case AS_SWITCHES:
        return MOST_FIELD_CHARACTERS;
    case AS_LETTERS:
        return MOST_FIELD_CHARACTERS * rule->letter_bits;
    case AS_NUMBER:
        return MOST_NUMBER_BITS;
    default:
        return MOST_VALUE_BITS;
    }
}

static const char *objection_to_field(const field_rule *rule)
{
    if (rule->xor_bits.count && rule->xor_bits.count != rule->bits.count) {
        return "xor needs as many bits as the field has";
    }
    if (rule->add && rule->form != AS_NUMBER) {
        return "add needs 'as: number'";
    }
    if (rule->base &&
        (rule->bits.count > MOST_VALUE_BITS || rule->bits.count % bits_to_count(rule->base) != 0)) {
        return "base needs whole digits, in up to 64 bits";
    }
    if (rule->base && rule->form != AS_HEX && rule->form != AS_NUMBER && rule->form != AS_NAME) {
        return "base needs hex, a number or names";
    }
    return rule->bits.count <= most_bits_of(rule) ? NULL : "too many bits for this form; use hex";
}

static bool read_field(schema *self, const document_item *item, field_rule *rule)
{
    static const char *const keys[] = {"bits", "as",   "names",  "letters", "xor", "invert",
                                       "add",  "when", "length", "base",    NULL};
    static const char *const forms[] = {"hex", "number", "flag", "switches", "pressed-pairs", NULL};
    if (item->kind != ITEM_MAP) {
        return read_choice(self, item, &rule->bits);
    }
    const document_item *as = document_find(item, "as");
    const document_item *names = document_find(item, "names");
    const document_item *letters = document_find(item, "letters");
    size_t form = AS_HEX;
    if (!has_only_keys(self, item, keys) || !has_key(self, item, "bits") ||
        !read_choice(self, document_find(item, "bits"), &rule->bits) ||
        !read_keyword(self, as, forms, &form) ||
        !read_choice(self, document_find(item, "xor"), &rule->xor_bits) ||
        !read_flag(self, document_find(item, "invert"), &rule->invert) ||
        !read_count(self, document_find(item, "base"), 2, MOST_BASE, &rule->base) ||
        !read_integer(self, document_find(item, "add"), MOST_ADDED_BITS, &rule->add) ||
        !read_count(self, document_find(item, "length"), 1, self->bit_count,
                    &rule->only_with_bits) ||
        !read_tests(self, document_find(item, "when"), false, &rule->when)) {
        return false;
    }
    if ((as != NULL) + (names != NULL) + (letters != NULL) > 1) {
        return document_fail(self->error, item->line, "give only one of as, names and letters");
    }
    rule->form = (field_form)form;
    if ((names && !read_names(self, names, rule)) ||
        (letters && !read_letters(self, letters, rule))) {
        return false;
    }
    const char *objection = objection_to_field(rule);
    return !objection || document_fail(self->error, item->line, "%s", objection);
}

static bool read_field_rules(schema *self, const document_item *map)
{
    if (map && (map->kind != ITEM_MAP || map->count > MOST_FIELDS)) {
        return schema_expected(self, map, "up to 16 indented lines such as 'serial: 0-19'");
    }
    const field_rule **link = &self->kind->fields;
    for (const document_item *field = map ? map->first : NULL; field; field = field->next) {
        const size_t length = strspn(field->key, "abcdefghijklmnopqrstuvwxyz0123456789_");
        if (length == 0 || length > MOST_NAME_LENGTH || field->key[length]) {
            return document_fail(self->error, field->line,
                                 "a field's name takes up to 40 of a-z, 0-9 and _, not '%.60s'",
                                 field->key);
        }
        for (const document_item *way = first_entry(field); way; way = next_entry(field, way)) {
            if (way != field && way->kind != ITEM_MAP) {
                return schema_expected(self, field, "places without brackets, such as 0-7 12-15");
            }
            field_rule *rule = schema_allocate(self, sizeof *rule);
            if (!rule || !read_field(self, way, rule)) {
                return false;
            }
            rule->name = field->key;
            *link = rule;
            link = &rule->next;
        }
    }
    return true;
}

static bool read_identity_fields(schema *self, const document_item *root)
{
    const document_item *list = document_find(root, "identity");
    if (list && (list->kind != ITEM_LIST || list->count == 0)) {
        return schema_expected(self, list, "a list of fields, such as [serial, button]");
    }
    self->kind->identity = first_entry(list);
    for (const document_item *name = self->kind->identity; name; name = name->next) {
        if (!name->text || !document_find(document_find(root, "fields"), name->text)) {
            return document_fail(self->error, name->line, "identity takes names from 'fields'");
        }
    }
    return true;
}

/* The places of the fields then count in both frames. */
static bool read_halves(schema *self, const document_item *root)
{
    make *kind = self->kind;
    const document_item *list = document_find(root, "halves");
    if (!list) {
        return true;
    }
    if (list->kind == ITEM_LIST && list->count == 2 &&
        (!read_tests(self, list->first, false, &kind->halves[0]) ||
         !read_tests(self, list->first->next, false, &kind->halves[1]))) {
        return false;
    }
    if (!kind->halves[0] || !kind->halves[1]) {
        return schema_expected(self, list, "two conditions, such as [{0: 0}, {0: 1}]");
    }
    if (kind->pause.most == 0 || isinf(kind->pause.most)) {
        return document_fail(self->error, list->line, "halves needs a pause with an upper limit");
    }
    if (2 * GREATER(self->bit_count, kind->longest_code_bits) > MOST_MAKE_BITS) {
        return document_fail(self->error, list->line, "halves needs frames of up to 512 bits");
    }
    kind->second_half_at = self->bit_count;
    kind->longest_code_bits *= 2;
    self->bit_count *= 2;
    return true;
}

bool read_rules(schema *self, const document_item *root)
{
    return read_tests(self, document_find(root, "never"), true, &self->kind->fixed) &&
           read_tests(self, document_find(root, "fixed"), false, &self->kind->fixed) &&
           read_checks(self, document_find(root, "checks")) && read_halves(self, root) &&
           read_field_rules(self, document_find(root, "fields")) &&
           read_identity_fields(self, root);
}
