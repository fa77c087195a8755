/* Cuts a make's bits into named fields, by rules. */
#ifndef FOBRX_MAKES_FIELDS_H
#define FOBRX_MAKES_FIELDS_H

#include <fobrx/record.h>

#include "makes/bits.h"

enum {
    MOST_FIELDS = 8,
    MOST_FIELD_SPANS = 3,
    FIELD_TEXT_SIZE = 33 /* 32 switches or pairs */
};

typedef enum {
    AS_HEX,
    AS_NUMBER,
    AS_FLAG,
    AS_SWITCHES,      /* a 0 or a 1 for each bit */
    AS_PAIRS,         /* one of `letters` for each two bits */
    AS_PRESSED_PAIRS, /* a number with one bit for each two, which is set where they are 11 */
    AS_NAME           /* from `names`; left out if the value has none */
} field_form;

/* A list ends with a null name. */
typedef struct {
    uint8_t value;
    const char *name;
} value_name;

typedef struct {
    const char *name;
    field_form form;
    bit_span spans[MOST_FIELD_SPANS]; /* most significant first, and 64 bits at most */
    bool lsb_first;                   /* within each span */
    uint8_t only_with_bits;           /* left out of frames of any other length; 0: never */
    const char *letters; /* for 00, 01, 10 and 11. A pair with a space leaves the field out */
    const value_name *names;
} field_rule;

/* Points into itself, so it must not be moved. */
typedef struct {
    fobrx_field fields[MOST_FIELDS];
    const fobrx_field *pointers[MOST_FIELDS];
    char texts[MOST_FIELDS][FIELD_TEXT_SIZE];
    size_t count;
} field_list;

void add_field(field_list *list, const field_rule *rule, const bit_string *bits);
void add_number_field(field_list *list, const char *name, uint64_t number);
void add_text_field(field_list *list, const char *name, const char *text);

/* Lower case, with as many digits as `width` bits need. */
void write_hex(char text[FIELD_TEXT_SIZE], uint64_t value, size_t width);

#endif
