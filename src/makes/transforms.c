#include "makes/transforms.h"

const char *const transform_names[TRANSFORM_REWRITE + 1] = {
    "invert", "reverse",           "reflect-bytes", "xor-chain", "differential",
    "pairs",  "intertechno-pairs", "words",         NULL};

enum {
    BYTE_BITS = 8,
    INTERTECHNO_ON_AT = 27, /* where a dimmer sends 00 */
    INTERTECHNO_DIMMER_BITS = 36
};

size_t transformed_count(const transform_list *list, word_list words, size_t count)
{
    for (size_t i = 0; i < list->count; i++) {
        const transform step = list->steps[i];
        if (step == TRANSFORM_WORDS) {
            const size_t index_bits = bits_to_count(words.count);
            const bool whole = words.width >= index_bits && count % words.width == 0;
            count = whole ? count / words.width * index_bits : 0;
        } else if (step == TRANSFORM_PAIRS || step == TRANSFORM_INTERTECHNO_PAIRS) {
            count = count % 2 == 0 ? count / 2 : 0;
        } else if (step == TRANSFORM_REFLECT_BYTES && count % BYTE_BITS != 0) {
            count = 0;
        }
    }
    return count;
}

static void reverse_groups(bit_string *bits, size_t width)
{
    for (size_t first = 0; first < bits->count; first += width) {
        for (size_t low = first, high = first + width - 1; low < high; low++, high--) {
            const uint8_t kept = bits->at[low];
            bits->at[low] = bits->at[high];
            bits->at[high] = kept;
        }
    }
}

static void undo_chain(bit_string *bits, size_t distance)
{
    for (size_t at = bits->count; at-- > distance;) {
        bits->at[at] ^= bits->at[at - distance];
    }
}

static bool join_pairs(bit_string *bits, bool may_dim)
{
    bits->count /= 2;
    for (size_t at = 0; at < bits->count; at++) {
        const uint8_t first = bits->at[2 * at];
        const bool dims = may_dim && at == INTERTECHNO_ON_AT &&
                          bits->count == INTERTECHNO_DIMMER_BITS && first == 0;
        if (first == bits->at[2 * at + 1] && !dims) {
            return false;
        }
        bits->at[at] = first;
    }
    return true;
}

static bool look_up_words(bit_string *bits, word_list words)
{
    const size_t given = bits->count;
    bits->count = 0;
    for (size_t at = 0; at < given; at += words.width) {
        const size_t index = word_index(words, bits_value(bits, at, words.width));
        if (index == words.count) {
            return false;
        }
        bits_append(bits, index, bits_to_count(words.count));
    }
    return true;
}

static bool take_step(transform step, word_list words, bit_string *bits)
{
    switch (step) {
    case TRANSFORM_INVERT:
        for (size_t at = 0; at < bits->count; at++) {
            bits->at[at] ^= 1U;
        }
        return true;
    case TRANSFORM_REVERSE:
    case TRANSFORM_REFLECT_BYTES:
        reverse_groups(bits, step == TRANSFORM_REVERSE ? bits->count : BYTE_BITS);
        return true;
    case TRANSFORM_XOR_CHAIN:
    case TRANSFORM_DIFFERENTIAL:
        undo_chain(bits, step == TRANSFORM_XOR_CHAIN ? BYTE_BITS : 1);
        return true;
    case TRANSFORM_WORDS:
        return look_up_words(bits, words);
    default:
        return join_pairs(bits, step == TRANSFORM_INTERTECHNO_PAIRS);
    }
}

bool transform_bits(const transform_list *list, word_list words, bit_string *bits)
{
    bool possible = true;
    for (size_t i = 0; possible && i < list->count; i++) {
        possible = list->steps[i] == TRANSFORM_REWRITE ? rewrite_bits(list->rewrites[i], bits)
                                                       : take_step(list->steps[i], words, bits);
    }
    return possible;
}

void undo_manchester_differences(bit_string *bits, uint8_t previous)
{
    undo_chain(bits, 1);
    bits->at[0] ^= previous;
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

size_t level_count(const uint8_t *symbols, size_t count)
{
    size_t units = count;
    for (size_t at = 0; at < count; at++) {
        units += symbols[at];
    }
    return units;
}

bool bits_of_levels(const uint8_t *symbols, size_t count, size_t length, bit_string *bits)
{
    const size_t units = level_count(symbols, count);
    if (units != length && units + 1 != length) {
        return false;
    }
    bits->count = 0;
    for (size_t run = 0; bits->count < length; run++) {
        bits->at[bits->count++] = run % 2 == 0;
        if (run < count && symbols[run]) {
            bits->at[bits->count++] = run % 2 == 0;
        }
    }
    return true;
}
