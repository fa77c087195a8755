#include "sources/file/binraw.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/text.h"
#include "sources/quantity.h"
#include "support/numeric.h"

#define LONGEST_TE_US 100e3
#define MOST_BLOCK_BITS 1e9 /* fits a long; a Flipper writes up to 4,096 */

enum {
    LONGEST_QUOTE = 40
};

void finish_binraw_block(file_reader *reader, binraw_state *state)
{
    if (state->is_counted && state->bytes_left != 0) {
        reader_warn(reader, "a block's Data_RAW is %s than its Bit_RAW says, so it is %s",
                    state->bytes_left > 0 ? "shorter" : "longer",
                    state->bytes_left > 0 ? "cut off" : "damaged");
    }
    state->is_counted = false;
}

void read_binraw_header(file_reader *reader, binraw_state *state, char *line)
{
    const char *te = value_of_key(line, "TE");
    const char *length = value_of_key(line, "Bit_RAW");
    if (te && !(parse_written_quantity(te, &state->te_us) && state->te_us >= 1 &&
                state->te_us <= LONGEST_TE_US)) {
        reader_fail(reader, "its TE of '%.40s' is not a time from 1 to 100,000 microseconds", te);
    }
    if (!length) {
        return;
    }
    finish_binraw_block(reader, state);
    double bit_count;
    if (!parse_written_quantity(length, &bit_count) ||
        !(bit_count >= 0 && bit_count <= MOST_BLOCK_BITS)) {
        reader_fail(reader, "its Bit_RAW of '%.40s' is not a count of bits", length);
        return;
    }
    state->is_counted = true;
    state->bytes_left = ((long)bit_count + CHAR_BIT - 1) / CHAR_BIT;
    state->padding_bits = (CHAR_BIT - (long)bit_count % CHAR_BIT) % CHAR_BIT;
}

bool take_binraw_byte(file_reader *reader, binraw_state *state, char **at, int32_t *runs,
                      size_t *count)
{
    if (state->te_us == 0) {
        return reader_fail(reader, "it has no TE line before its Data_RAW, to give a bit's time");
    }
    char *digits = *at;
    if (!isxdigit((unsigned char)digits[0]) ||
        (isalpha((unsigned char)digits[1]) && !isxdigit((unsigned char)digits[1]))) {
        const size_t length = strcspn(digits, " ");
        return reader_fail(reader, "'%.*s' in its Data_RAW is not a byte in hex",
                           (int)LESSER(length, LONGEST_QUOTE), digits);
    }
    char *end;
    const char pair[] = {digits[0], digits[1], '\0'};
    const unsigned long byte = strtoul(pair, &end, 16);
    *at += end - pair;
    const int32_t te_us = (int32_t)lround(state->te_us);
    const size_t first = *count; /* the receiver joins runs of one level across bytes */
    for (unsigned bit = CHAR_BIT - state->padding_bits; bit-- > 0;) {
        const int32_t us = byte >> bit & 1 ? te_us : -te_us;
        if (*count > first && (runs[*count - 1] > 0) == (us > 0)) {
            runs[*count - 1] += us;
        } else {
            runs[(*count)++] = us;
        }
    }
    state->padding_bits = 0;
    state->bytes_left -= state->is_counted;
    return true;
}
