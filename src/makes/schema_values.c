#include "makes/schema_values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/numeric.h"

enum {
    MOST_LINE_BYTES = 200,
    LISTING_SIZE = 400
};

struct make_block {
    struct make_block *next;
    max_align_t bytes[];
};

void *schema_allocate(schema *self, size_t size)
{
    self->compiled_bytes += size;
    const bool allowed = self->compiled_bytes <= MOST_COMPILED_BYTES;
    struct make_block *block = allowed ? calloc(1, sizeof *block + size) : NULL;
    if (!block) {
        document_fail(self->error, 0,
                      allowed ? "out of memory" : "its rules pass the limit of 1 MiB");
        return NULL;
    }
    block->next = self->kind->blocks;
    self->kind->blocks = block;
    return block->bytes;
}

void schema_free_blocks(struct make_block *blocks)
{
    while (blocks) {
        struct make_block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

bool schema_expected(schema *self, const document_item *item, const char *what)
{
    const char *key = item->key ? item->key : "this list";
    if (item->text) {
        document_fail(self->error, item->line, "%.60s takes %s, not '%.60s'", key, what,
                      item->text);
    } else {
        document_fail(self->error, item->line, "%.60s takes %s", key, what);
    }
    return false;
}

const document_item *first_entry(const document_item *item)
{
    return item && item->kind == ITEM_LIST ? item->first : item;
}

const document_item *next_entry(const document_item *item, const document_item *entry)
{
    return entry == item ? NULL : entry->next;
}

static size_t place_among(const char *text, const char *const *words,
                          int (*compare)(const char *, const char *))
{
    size_t index = 0;
    while (words[index] && compare(words[index], text) != 0) {
        index++;
    }
    return index;
}

static const char *listed(const char *const *words, char listing[LISTING_SIZE])
{
    size_t used = 0;
    for (size_t i = 0; words[i] && used < LISTING_SIZE; i++) {
        used += (size_t)snprintf(listing + used, LISTING_SIZE - used, "%s%s",
                                 i == 0         ? ""
                                 : words[i + 1] ? ", "
                                                : " or ",
                                 words[i]);
    }
    return listing;
}

bool has_only_keys(schema *self, const document_item *map, const char *const *keys)
{
    char listing[LISTING_SIZE];
    if (map->kind != ITEM_MAP) {
        return document_fail(self->error, map->line,
                             "expected 'key: value', with a space after the colon; a key is %s",
                             listed(keys, listing));
    }
    for (const document_item *entry = map->first; entry; entry = entry->next) {
        if (strstr(entry->key, "\xc2\xa0")) {
            return document_fail(self->error, entry->line,
                                 "this line has a no-break space; type a plain one");
        }
        if (!keys[place_among(entry->key, keys, strcmp)]) {
            return document_fail(self->error, entry->line, "unknown key '%.60s'; expected %s",
                                 entry->key, listed(keys, listing));
        }
    }
    return true;
}

bool has_key(schema *self, const document_item *map, const char *key)
{
    return document_find(map, key) || document_fail(self->error, map->line, "'%s' is missing", key);
}

bool read_keyword(schema *self, const document_item *item, const char *const *words, size_t *index)
{
    if (!item) {
        return true;
    }
    char listing[LISTING_SIZE];
    *index = place_among(item->text ? item->text : "", words, strcasecmp);
    return words[*index] || schema_expected(self, item, listed(words, listing));
}

bool read_flag(schema *self, const document_item *item, bool *flag)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    if (!item) {
        return true;
    }
    const size_t index = place_among(item->text ? item->text : "", words, strcasecmp);
    *flag = index % 2 == 1;
    return words[index] || schema_expected(self, item, "true or false");
}

bool read_line(schema *self, const document_item *item, const char **text)
{
    if (!item) {
        return true;
    }
    bool plain = item->text && item->text[0] && strlen(item->text) <= MOST_LINE_BYTES;
    for (const unsigned char *at = (const unsigned char *)item->text; plain && *at; at++) {
        plain = *at >= ' ' && *at != 0x7F && !(at[0] == 0xC2 && at[1] < 0xA0);
    }
    *text = item->text;
    return plain || schema_expected(self, item, "one line of text, of up to 200 bytes");
}

/* Takes digits while there are any, and returns how many; 0 if they pass 64 bits. */
static size_t take_digits(const char **text, unsigned base, uint64_t *value)
{
    static const char digits[] = "0123456789abcdef";
    size_t count = 0;
    for (*value = 0;; (*text)++, count++) {
        const char letter = **text;
        const char *found = memchr(digits, letter >= 'A' ? letter | ' ' : letter, base);
        if (!found) {
            return count;
        }
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, (uint64_t)(found - digits), value)) {
            return 0;
        }
    }
}

static unsigned take_base(const char **text, unsigned usual)
{
    const bool hex = strncasecmp(*text, "0x", 2) == 0;
    if (!hex && strncasecmp(*text, "0b", 2) != 0) {
        return usual;
    }
    *text += 2;
    return hex ? 16 : 2;
}

bool parse_integer(const char *text, uint64_t *value)
{
    const unsigned base = take_base(&text, 10);
    /* 0110 could be meant as bits, as octal or as decimal. */
    const bool ambiguous = base == 10 && text[0] == '0' && text[1];
    return take_digits(&text, base, value) > 0 && !*text && !ambiguous;
}

bool read_integer(schema *self, const document_item *item, size_t width, uint64_t *value)
{
    if (!item || (item->text && parse_integer(item->text, value) && *value <= low_bits(width))) {
        return true;
    }
    char what[80];
    snprintf(what, sizeof what, "a number of up to %zu bits, written as 5, 0x5 or 0b101", width);
    return schema_expected(self, item, what);
}

bool read_count(schema *self, const document_item *item, size_t least, size_t most, size_t *count)
{
    uint64_t value = *count;
    if (!item ||
        (item->text && parse_integer(item->text, &value) && value >= least && value <= most)) {
        *count = (size_t)value;
        return true;
    }
    char what[80];
    snprintf(what, sizeof what, "a whole number from %zu to %zu", least, most);
    return schema_expected(self, item, what);
}

/* Not strtod, which follows the locale of the program that uses the library. */
static bool take_decimal(const char **text, float *number)
{
    uint64_t whole;
    uint64_t fraction = 0;
    size_t places = 0;
    *text += strspn(*text, " ");
    if (take_digits(text, 10, &whole) == 0) {
        return false;
    }
    if ((*text)[0] == '.' && (*text)[1] != '.') {
        (*text)++;
        places = take_digits(text, 10, &fraction);
    }
    *number = (float)((double)whole + (double)fraction / pow(10, (double)places));
    *text += strspn(*text, " ");
    return true;
}

bool parse_range(const char *text, range *found)
{
    if (!text || !take_decimal(&text, &found->least)) {
        return false;
    }
    found->most = found->least;
    if (strncmp(text, "..", 2) != 0) {
        return !*text;
    }
    text += 2;
    found->most = INFINITY;
    return (!*text || take_decimal(&text, &found->most)) && !*text && found->most > found->least;
}

static bool take_span(const char **text, uint64_t *first, uint64_t *last, uint64_t *stride)
{
    if (take_digits(text, 10, first) == 0) {
        return false;
    }
    *last = *first;
    *stride = 1;
    *text += strspn(*text, " ");
    if (**text != '-') {
        return true;
    }
    *text += 1 + strspn(*text + 1, " ");
    if (take_digits(text, 10, last) == 0) {
        return false;
    }
    if (**text != '/') {
        return true;
    }
    (*text)++;
    return take_digits(text, 10, stride) > 0 && *stride > 0;
}

bool parse_choice(schema *self, const document_item *item, const char *text, bit_choice *chosen)
{
    uint16_t places[MOST_MAKE_BITS];
    *chosen = (bit_choice){0};
    do {
        uint64_t first;
        uint64_t last;
        uint64_t stride;
        if (!text || !take_span(&text, &first, &last, &stride)) {
            return document_fail(self->error, item->line,
                                 "expected the places of bits, such as 0-19, or 7-0 15-8");
        }
        if (GREATER(first, last) >= self->bit_count) {
            return document_fail(self->error, item->line, "the frame has only bits 0 to %zu",
                                 self->bit_count - 1);
        }
        const uint64_t distance = GREATER(first, last) - LESSER(first, last);
        if (distance % stride != 0) {
            return document_fail(self->error, item->line,
                                 "the steps after / must end on the last place, as in 0-9/3");
        }
        const size_t width = (size_t)(distance / stride) + 1;
        if (chosen->count + width > MOST_MAKE_BITS) {
            return document_fail(self->error, item->line, "more than %d bits", MOST_MAKE_BITS);
        }
        for (size_t i = 0; i < width; i++) {
            places[chosen->count++] =
                (uint16_t)(first < last ? first + i * stride : first - i * stride);
        }
        chosen->reach = GREATER(chosen->reach, (size_t)GREATER(first, last) + 1);
        text += strspn(text, " ,");
    } while (*text);
    uint16_t *kept = schema_allocate(self, chosen->count * sizeof *kept);
    chosen->places = kept;
    return kept && memcpy(kept, places, chosen->count * sizeof *kept);
}

bool read_choice(schema *self, const document_item *item, bit_choice *chosen)
{
    return !item || parse_choice(self, item, item->text, chosen);
}

bool read_words(schema *self, const document_item *item, word_list *words)
{
    if (!item) {
        return true;
    }
    uint64_t *values = schema_allocate(self, (item->count + 1) * sizeof *values);
    if (!values) {
        return false;
    }
    *words = (word_list){.values = values};
    for (const document_item *entry = first_entry(item); entry; entry = next_entry(item, entry)) {
        const char *text = entry->text ? entry->text : "";
        const unsigned base = take_base(&text, 2);
        const size_t width = take_digits(&text, base, values + words->count) * (base == 2 ? 1 : 4);
        if (width == 0 || width > MOST_VALUE_BITS || *text) {
            return schema_expected(self, entry, "up to 64 bits, written as 0110 or 0x6");
        }
        if (words->count++ > 0 && width != words->width) {
            return schema_expected(self, entry, "words that all have one width");
        }
        words->width = width;
    }
    return words->count > 0 || schema_expected(self, item, "at least one word");
}

bool read_tests(schema *self, const document_item *map, bool forbidden, const bit_test **list)
{
    if (map && map->kind != ITEM_MAP) {
        return schema_expected(self, map, "places and their bits, such as {0-3: 0101}");
    }
    for (const document_item *entry = map ? map->first : NULL; entry; entry = entry->next) {
        bit_test *test = schema_allocate(self, sizeof *test);
        if (!test || !parse_choice(self, entry, entry->key, &test->bits) ||
            !read_words(self, entry, &test->words)) {
            return false;
        }
        if (test->bits.count % test->words.width != 0) {
            return document_fail(self->error, entry->line, "%zu bits do not fill %zu places",
                                 test->words.width, test->bits.count);
        }
        test->forbidden = forbidden;
        test->next = *list;
        *list = test;
    }
    return true;
}
