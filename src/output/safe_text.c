#include "output/safe_text.h"

#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_CHARACTER_BYTES = 4,
    LAST_CODE = 0x10ffff
};

/* The length of the character at `text`, or 0 if it is not UTF-8. mbrtowc would need a locale. */
static size_t read_character(const char *text, uint32_t *code)
{
    *code = (unsigned char)*text;
    if (*code < 0x80) {
        return 1;
    }
    iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1) {
        return 0;
    }
    wchar_t wide = 0;
    char *from = (char *)text;
    char *to = (char *)&wide;
    size_t left = strnlen(text, LONGEST_CHARACTER_BYTES);
    size_t room = sizeof wide;
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    *code = (uint32_t)wide;
    return *code <= LAST_CODE ? (size_t)(from - text) : 0;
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
