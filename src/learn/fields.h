/* Splits lined-up messages of one transmitter into fields, by how their bits change. */
#ifndef FOBRX_LEARN_FIELDS_H
#define FOBRX_LEARN_FIELDS_H

#include <stddef.h>

/* Each is the character that marks its bits. */
typedef enum {
    FIELD_FIXED = '=',
    FIELD_BUTTON = 'b',
    FIELD_COUNTER = 'c',
    FIELD_RANDOM = 'r',
    FIELD_CHECK = 'k',
    FIELD_CHANGING = '?', /* none of those, or too few messages to tell */
    FIELD_PARTIAL = '.'   /* some messages end before it, or start after it */
} field_kind;

/* In the order sent. Each row has `width` characters: '0', '1', or a space outside the message. */
typedef struct {
    const char *const *rows;
    size_t count;
    size_t width;
} bit_table;

/* A counter's marks also say which way it runs. */
enum {
    COUNTS_DOWN = 1,
    COUNTS_LOW_BIT_FIRST = 2
};

/* Gives each column its kind in `marks`, and for a counter its flags in `ways`. The columns of a
 * checksum, if `check_count` is not 0, are known already. */
void fields_mark(const bit_table *table, size_t check_first, size_t check_count, char *marks,
                 unsigned char *ways);

#endif
