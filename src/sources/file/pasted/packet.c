#include "sources/file/pasted/packet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/text.h"
#include "support/numeric.h"

long read_hex(const char **at, size_t digit_count)
{
    long value = 0;
    for (size_t i = 0; i < digit_count; i++) {
        *at += strspn(*at, " ,");
        *at += starts_with(*at, "0x") ? 2 : 0;
        if (!isxdigit((unsigned char)**at)) {
            return -1;
        }
        value = 16 * value + strtol((char[]){*(*at)++, '\0'}, NULL, 16);
    }
    return value;
}

/* One word of base64, or words of hex, and after that no more than the end of a quotation. */
bool continues_hex_or_base64(const char *line)
{
    const char *hex_end = line + strspn(line, HEX_DIGITS "x ,");
    const char *word_end = line;
    while (isalnum((unsigned char)*word_end) || (*word_end && strchr("+/\\=", *word_end))) {
        word_end++;
    }
    return strchr("\"']})", *GREATER(hex_end, word_end));
}
