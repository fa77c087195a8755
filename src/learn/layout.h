/* Works out what each bit of a remote's frame is for, from messages whose buttons are known. */
#ifndef FOBRX_LEARN_LAYOUT_H
#define FOBRX_LEARN_LAYOUT_H

#include "learn/segmentation.h"

/* Flags, so that a set of roles chooses bits. */
typedef enum {
    ROLE_FIXED = 1,
    ROLE_BUTTON = 2, /* with the rest of its hex digit */
    ROLE_COUNTER = 4,
    ROLE_ROLLING = 8,
    ROLE_CHECK = 16,
    ROLE_UNSURE = 32 /* did not change under one button, but lies too near bits that do */
} bit_role;

typedef enum {
    LAYOUT_FOUND,
    LAYOUT_SAME_BITS,     /* the `confused` groups differ only in bits that roll, if at all */
    LAYOUT_DOUBTFUL_BITS, /* or only in bits that likely do */
    LAYOUT_NO_SERIAL,     /* too little stands still to keep strangers out */
    LAYOUT_OUT_OF_MEMORY
} layout_outcome;

typedef struct {
    grouping sorted;
    bool lists_codes; /* a button has a list of fixed codes, and only a toggle rolls */
    uint8_t roles[MOST_MAKE_BITS];
    counter_place counter;
    checksum check;     /* of no bits, if there is none */
    bool varies;        /* some button sent different codes */
    size_t confused[2]; /* rows */
} layout;

/* `table` has a row for each button. */
layout_outcome layout_find(const frame_table *table, layout *found);

/* Finds the roles again, after some rows have become GROUP_UNUSED. It takes the best bits that tell
 * the buttons apart, however doubtful. */
layout_outcome layout_refit(const frame_table *table, layout *found);

size_t layout_count(const layout *found, unsigned roles);

/* The last 64 at most of one row's bits that have these roles. */
uint64_t layout_value(const frame_table *table, const layout *found, size_t row, unsigned roles);

/* Whether one button may send different bits at each press. */
bool layout_rolls(const layout *found);

/* How many bits a stranger would have to match: the fixed ones and the check's. */
size_t layout_proof_bits(const frame_table *table, const layout *found);

/* Such as "0-7 16". */
void layout_write_places(FILE *stream, const layout *found, unsigned roles);

#endif
