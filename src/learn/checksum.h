/* Looks for the parity, sum, XOR, copy or CRC that explains some bits of every message. */
#ifndef FOBRX_LEARN_CHECKSUM_H
#define FOBRX_LEARN_CHECKSUM_H

#include "learn/fields.h"
#include "makes/checks.h"

enum {
    CHECKSUM_TEXT_SIZE = 160
};

typedef struct {
    check_type type;
    size_t over_first, over_count, at_first, at_count;
    uint64_t poly, init, xor_out;
    bool reflect;
    double odds_bits; /* against chance, after allowing for all that was tried */
    bool has_rival;   /* another rule fits as well, such as a sum that has not yet carried */
} checksum;

/* False unless the odds against chance are at least 128 to 1. Ignores partial columns. */
bool checksum_find(const bit_table *table, checksum *found);

/* As an entry of `checks` in a make's file. */
void checksum_describe(const checksum *found, char text[CHECKSUM_TEXT_SIZE]);

#endif
