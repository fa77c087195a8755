#include "output/safe_text.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The length of the character at `text`; 0 for a stray byte, an overlong form or a surrogate. */
static size_t read_character(const char *text, uint32_t *code)
{
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) {
        return 0;
    }
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= least_code[length] && *code <= 0x10ffff && !surrogate ? length : 0;
}

char *valid_utf8_copy(const char *text)
{
    static const char replacement[] = {'\xef', '\xbf', '\xbd'};
    char *copy = malloc(strlen(text) * sizeof replacement + 1);
    if (!copy) {
        return NULL;
    }
    char *end = copy;
    while (*text) {
        uint32_t code;
        size_t length = read_character(text, &code);
        size_t written = length ? length : sizeof replacement;
        memcpy(end, length ? text : replacement, written);
        end += written;
        text += length ? length : 1;
    }
    *end = '\0';
    return copy;
}

static bool is_control(uint32_t code)
{
    bool reorders_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || reorders_text;
}

void write_printable(FILE *stream, const char *text)
{
    while (*text) {
        uint32_t code;
        size_t length = read_character(text, &code);
        if (length && !is_control(code)) {
            fwrite(text, 1, length, stream);
            text += length;
        } else {
            fprintf(stream, "\\x%02x", (unsigned char)*text++);
        }
    }
}
