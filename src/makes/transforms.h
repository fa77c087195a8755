/* The steps from a frame's symbols to a make's bits. */
#ifndef FOBRX_MAKES_TRANSFORMS_H
#define FOBRX_MAKES_TRANSFORMS_H

#include "makes/rewrite.h"

typedef enum {
    TRANSFORM_INVERT,
    TRANSFORM_REVERSE,
    TRANSFORM_REFLECT_BYTES,
    TRANSFORM_XOR_CHAIN,
    TRANSFORM_DIFFERENTIAL,
    TRANSFORM_PAIRS,
    TRANSFORM_INTERTECHNO_PAIRS,
    TRANSFORM_WORDS,
    TRANSFORM_REWRITE /* has a rule in place of a name */
} transform;

extern const char *const transform_names[TRANSFORM_REWRITE + 1]; /* the last is null */

enum {
    MOST_TRANSFORMS = 16
};

typedef struct {
    transform steps[MOST_TRANSFORMS];
    const rewrite_rule *rewrites[MOST_TRANSFORMS]; /* for the steps that are such */
    size_t count;
} transform_list;

/* How many bits the steps leave of `count`; 0 if they cannot take that many. */
size_t transformed_count(const transform_list *list, word_list words, size_t count);

/* In place, on a count that they can take. False if the bits break a step's rule. */
bool transform_bits(const transform_list *list, word_list words, bit_string *bits);

/* Turns Manchester symbols into the bits of differential Manchester, where a 1 starts without an
 * edge and so differs from the symbol before. Silence counts as a `previous` symbol of 1. */
void undo_manchester_differences(bit_string *bits, uint8_t previous);

/* Reads `length` bits that are periods of a square wave, #_ for 0 and ##__ for 1, from the
 * Manchester symbols that they make. A run of zeros comes first, and is left out. */
bool bits_of_square_periods(const uint8_t *symbols, size_t count, size_t length, bit_string *bits);

/* How many units PIWM symbols last: one for a short run, and two for a long one. */
size_t level_count(const uint8_t *symbols, size_t count);

/* Reads `length` bits that are the level in each of those units, 1 for the first run's. The last
 * unit may merge with the pause. */
bool bits_of_levels(const uint8_t *symbols, size_t count, size_t length, bit_string *bits);

#endif
