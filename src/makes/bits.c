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
