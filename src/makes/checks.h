/* Parities, sums, copies and CRCs. */
#ifndef FOBRX_MAKES_CHECKS_H
#define FOBRX_MAKES_CHECKS_H

#include <fobrx/record.h>

#include "makes/bits.h"

typedef enum {
    CHECK_PARITY,
    CHECK_XOR,
    CHECK_SUM,
    CHECK_CRC,
    CHECK_REPEAT,
    CHECK_COMPLEMENT,
    CHECK_TYPES
} check_type;

extern const char *const check_type_names[CHECK_TYPES + 1]; /* the last is null */

/* The bits `at` follow from the bits `over`. A sum or an XOR takes words as wide as `at`. */
typedef struct check_rule {
    check_type type;
    bit_choice over, at;
    uint64_t poly, init, xor_out;
    bool reflect;          /* bytes enter from their low bit, and the result is turned round */
    size_t only_with_bits; /* skipped in frames of any other length; 0: never */
    const bit_test *when;
    const struct check_rule *next;
} check_rule;

/* What bit `index` of `at` should be. */
uint8_t check_wanted_bit(const check_rule *rule, const bit_string *bits, size_t index);

/* What `at` should be, for other types than repeats and complements. */
uint64_t check_value(const check_rule *rule, const bit_string *bits);

bool check_applies(const check_rule *rule, const bit_string *bits);

/* Runs a list of rules, and counts the bits that they vouch for. */
fobrx_check checks_run(const check_rule *rules, const bit_string *bits, size_t *checked_bits);

#endif
