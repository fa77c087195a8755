#include "sources/file/pasted/packet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/text.h"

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
