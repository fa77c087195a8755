/* Reads the kinds of value that a make's file holds. Each reader takes an item that may be null,
 * which leaves the target as it is, and returns false after writing what it expected. */
#ifndef FOBRX_MAKES_SCHEMA_VALUES_H
#define FOBRX_MAKES_SCHEMA_VALUES_H

#include "makes/make.h"

enum {
    MOST_COMPILED_BYTES = 1024 * 1024 /* since a few characters can choose a thousand bits */
};

typedef struct {
    make *kind;
    document_error *error;
    size_t bit_count; /* of the longest frame, once that is known */
    size_t compiled_bytes;
} schema;

/* Zeroed memory that lasts as long as the make. Null after writing the error. */
void *schema_allocate(schema *self, size_t size);
void schema_free_blocks(struct make_block *blocks);

/* Writes "KEY takes WHAT, not 'VALUE'". */
bool schema_expected(schema *self, const document_item *item, const char *what);

/* A lone value stands for a list of one. */
const document_item *first_entry(const document_item *item);
const document_item *next_entry(const document_item *item, const document_item *entry);

/* Lists of words end with null. */
bool has_only_keys(schema *self, const document_item *map, const char *const *keys);
bool has_key(schema *self, const document_item *map, const char *key);
bool read_keyword(schema *self, const document_item *item, const char *const *words, size_t *index);

bool read_flag(schema *self, const document_item *item, bool *flag);
bool read_line(schema *self, const document_item *item, const char **text);
bool read_count(schema *self, const document_item *item, size_t least, size_t most, size_t *count);

/* Decimal, 0x or 0b. */
bool parse_integer(const char *text, uint64_t *value);
bool read_integer(schema *self, const document_item *item, size_t width, uint64_t *value);

/* "4", "2.5..6" or "10..". A lone number is both ends. */
bool parse_range(const char *text, range *found);

/* Such as "0-7 15-8 20", or "0-9/3" for every third. */
bool parse_choice(schema *self, const document_item *item, const char *text, bit_choice *chosen);
bool read_choice(schema *self, const document_item *item, bit_choice *chosen);

/* Such as 0110, 0xfd or a list of them. */
bool read_words(schema *self, const document_item *item, word_list *words);

/* Such as {0-3: 0101}. Puts the tests before those that `list` already holds. */
bool read_tests(schema *self, const document_item *map, bool forbidden, const bit_test **list);

#endif
