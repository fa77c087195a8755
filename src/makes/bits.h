/* A make's bits in the order sent, and choices among them. */
#ifndef FOBRX_MAKES_BITS_H
#define FOBRX_MAKES_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_MAKE_BITS = 1024,
    MOST_VALUE_BITS = 64,
    MOST_BASE = 16
};

typedef struct {
    uint8_t at[MOST_MAKE_BITS];
    size_t count;
} bit_string;

/* Places in a bit string, the most significant first. */
typedef struct {
    const uint16_t *places;
    size_t count;
    size_t reach; /* one past the highest place */
} bit_choice;

/* Values that all have one width. */
typedef struct {
    const uint64_t *values;
    size_t count;
    size_t width;
} word_list;

/* Each group of the chosen bits is one of the words; or none is, if they are `forbidden`. */
typedef struct bit_test {
    bit_choice bits;
    word_list words;
    bool forbidden;
    const struct bit_test *next;
} bit_test;

static inline uint64_t low_bits(size_t width)
{
    return width >= MOST_VALUE_BITS ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

/* The fewest bits that tell so many values apart, and at least one. */
size_t bits_to_count(size_t values);

/* The most significant bit first. */
void bits_append(bit_string *bits, uint64_t value, size_t width);

/* Up to 64 bits, the first being the most significant. */
uint64_t bits_value(const bit_string *bits, size_t first, size_t width);

/* The same, counting within a choice. */
uint64_t choice_value(const bit_string *bits, bit_choice chosen, size_t first, size_t width);

/* `words.count` if it is none of them. */
size_t word_index(word_list words, uint64_t value);

/* Whether every test of the list passes. One that lies beyond a short frame does not apply. */
bool bits_pass(const bit_string *bits, const bit_test *tests);

#endif
