/* A make's bits in the order sent, and the numbers and checksums in them. */
#ifndef FOBRX_MAKES_BITS_H
#define FOBRX_MAKES_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_MAKE_BITS = 256 /* so that a uint8_t can index them */
};

typedef struct {
    uint8_t at[MOST_MAKE_BITS];
    size_t count;
} bit_string;

typedef struct {
    uint8_t first, width;
} bit_span;

/* Up to 64 bits, the first being the most significant. */
uint64_t bits_value(const bit_string *bits, size_t first, size_t width);

/* Up to 64 bits, the first being the least significant. */
uint64_t bits_value_lsb_first(const bit_string *bits, size_t first, size_t width);

/* Starts from zero and reflects nothing, so it is zero over data followed by their CRC. */
uint8_t bits_crc8(const bit_string *bits, size_t first, size_t width, uint8_t polynomial);

/* Reads `length` bits that are periods of a square wave, #_ for 0 and ##__ for 1, from the
 * Manchester symbols that they make. A run of zeros comes first, and is left out. */
bool bits_of_square_periods(const uint8_t *symbols, size_t count, size_t length, bit_string *bits);

#endif
