/* Cuts a make's bits into named fields, by rules. */
#ifndef FOBRX_MAKES_FIELDS_H
#define FOBRX_MAKES_FIELDS_H

#include <fobrx/record.h>

#include "makes/bits.h"

enum {
    MOST_FIELDS = 16,
    MOST_FIELD_CHARACTERS = MOST_MAKE_BITS / 4,
    FIELD_TEXT_SIZE = MOST_FIELD_CHARACTERS + 1,
    MOST_NUMBER_BITS = 53 /* what a JSON reader's doubles hold */
};

typedef enum {
    AS_HEX,
    AS_NUMBER,
    AS_FLAG,
    AS_SWITCHES,      /* a 0 or a 1 for each bit */
    AS_PRESSED_PAIRS, /* a number with one bit for each two, which is set where they are 11 */
    AS_LETTERS,       /* one for each group of bits */
    AS_NAME           /* left out if the value has none */
} field_form;

typedef struct value_name {
    uint64_t value;
    const char *name;
    const struct value_name *next;
} value_name;

/* Of several rules with one name, the first that gives a value counts. */
typedef struct field_rule {
    const char *name;
    field_form form;
    bit_choice bits;
    bit_choice xor_bits; /* as many, or none */
    bool invert;
    size_t base; /* the bits are digits in this base, each in the fewest bits; 0: plain bits */
    uint64_t add;
    size_t only_with_bits; /* left out of frames of any other length; 0: never */
    const bit_test *when;
    const char *letters; /* by a group's value. A group with a space leaves the field out */
    size_t letter_bits;
    const value_name *names;
    const struct field_rule *next;
} field_rule;

/* Points into itself, so it must not be moved. */
typedef struct {
    fobrx_field fields[MOST_FIELDS];
    const fobrx_field *pointers[MOST_FIELDS];
    char texts[MOST_FIELDS][FIELD_TEXT_SIZE];
    size_t count;
} field_list;

/* Whether the frame has the length and the bits for which the rule is meant. */
bool field_applies(const field_rule *rule, const bit_string *bits);

void read_fields(field_list *list, const field_rule *rules, const bit_string *bits);

/* Lower case, with as many digits as the first `width` bits need. */
void write_hex(char text[FIELD_TEXT_SIZE], const bit_string *bits, size_t width);

#endif
