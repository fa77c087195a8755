#include "makes/bits.h"

uint64_t bits_value(const bit_string *bits, size_t first, size_t width)
{
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value = value << 1 | bits->at[first + i];
    }
    return value;
}

uint64_t bits_value_lsb_first(const bit_string *bits, size_t first, size_t width)
{
    uint64_t value = 0;
    for (size_t i = width; i-- > 0;) {
        value = value << 1 | bits->at[first + i];
    }
    return value;
}

uint8_t bits_crc8(const bit_string *bits, size_t first, size_t width, uint8_t polynomial)
{
    uint8_t crc = 0;
    for (size_t i = 0; i < width; i++) {
        crc = (uint8_t)(crc << 1 ^ (crc >> 7 != bits->at[first + i] ? polynomial : 0));
    }
    return crc;
}

/* A short period repeats the last symbol, and a long one turns it over twice. */
bool bits_of_square_periods(const uint8_t *symbols, size_t count, size_t length, bit_string *bits)
{
    enum {
        FEWEST_ZEROS = 8,
        MOST_CLOSING_SYMBOLS = 2
    };
    size_t at = 1;
    for (size_t zeros = 0; at < count && (symbols[at] == symbols[at - 1] || zeros < FEWEST_ZEROS);
         at++) {
        zeros = symbols[at] == symbols[at - 1] ? zeros + 1 : 0;
    }
    for (bits->count = 0; bits->count < length; bits->count++) {
        /* The very last run may merge with the silence. */
        const bool last = bits->count + 1 == length;
        const bool turns = at < count && symbols[at] != symbols[at - 1];
        if (!last && (at + turns >= count || (turns && symbols[at + 1] == symbols[at]))) {
            return false;
        }
        bits->at[bits->count] = turns;
        at += 1 + turns;
    }
    return at + MOST_CLOSING_SYMBOLS >= count;
}
