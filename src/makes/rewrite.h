/* A step that a make's file spells out: it sets some of a frame's bits from others.
 *
 *     set = invert(table[from] - minus)
 *
 * The subtraction goes digit by digit, with no borrow, so in base 2 it is an XOR. */
#ifndef FOBRX_MAKES_REWRITE_H
#define FOBRX_MAKES_REWRITE_H

#include "makes/bits.h"

typedef struct {
    bit_choice set, from;
    word_list table;  /* by the value of each group of `from`; may be empty */
    bit_choice minus; /* for as many of the first digits as it has; may be empty */
    size_t base;
    bool invert;
    const bit_test *when;
} rewrite_rule;

/* Reads all of its bits before it sets any. A frame that is too short for the rule, or fails its
 * condition, stays as it is. False if the table has no word for a group. */
bool rewrite_bits(const rewrite_rule *rule, bit_string *bits);

#endif
