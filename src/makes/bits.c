#include "makes/bits.h"

size_t bits_to_count(size_t values)
{
    size_t width = 1;
    while (width < MOST_VALUE_BITS && (uint64_t)1 << width < values) {
        width++;
    }
    return width;
}

void bits_append(bit_string *bits, uint64_t value, size_t width)
{
    while (width-- > 0) {
        bits->at[bits->count++] = value >> width & 1U;
    }
}

uint64_t bits_value(const bit_string *bits, size_t first, size_t width)
{
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value = value << 1 | bits->at[first + i];
    }
    return value;
}

uint64_t choice_value(const bit_string *bits, bit_choice chosen, size_t first, size_t width)
{
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value = value << 1 | bits->at[chosen.places[first + i]];
    }
    return value;
}

size_t word_index(word_list words, uint64_t value)
{
    size_t index = 0;
    while (index < words.count && words.values[index] != value) {
        index++;
    }
    return index;
}

bool bits_pass(const bit_string *bits, const bit_test *tests)
{
    for (const bit_test *test = tests; test; test = test->next) {
        const size_t width = test->words.width;
        for (size_t at = 0; test->bits.reach <= bits->count && at < test->bits.count; at += width) {
            const uint64_t value = choice_value(bits, test->bits, at, width);
            if ((word_index(test->words, value) < test->words.count) == test->forbidden) {
                return false;
            }
        }
    }
    return true;
}
