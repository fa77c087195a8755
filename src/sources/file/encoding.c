#include "sources/file/encoding.h"

#include <errno.h>
#include <string.h>

#include "support/numeric.h"

const char *marked_encoding(const uint8_t *bytes, size_t count, size_t *mark_bytes)
{
    static const struct {
        const char *mark;
        const char *encoding;
    } marks[] = {{"\xff\xfe", "UTF-16LE"}, {"\xfe\xff", "UTF-16BE"}, {"\xef\xbb\xbf", "UTF-8"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        *mark_bytes = strlen(marks[i].mark);
        if (count >= *mark_bytes && memcmp(bytes, marks[i].mark, *mark_bytes) == 0) {
            return marks[i].encoding;
        }
    }
    *mark_bytes = 0;
    return "UTF-8";
}

int decoder_open(text_decoder *decoder, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return errno;
    }
    *decoder = (text_decoder){converter, strstr(encoding, "16") ? 2 : 1};
    return 0;
}

void decoder_close(text_decoder *decoder)
{
    if (decoder->unit_bytes > 0) {
        iconv_close(decoder->converter);
    }
    *decoder = (text_decoder){0};
}

size_t decoder_convert(text_decoder *decoder, const uint8_t *bytes, size_t *count, char *utf8,
                       size_t size)
{
    static const char replacement[] = {'\xef', '\xbf', '\xbd'};
    char *from = (char *)bytes;
    char *to = utf8;
    /* iconv works ahead through all that it is given, however little of it fits. */
    size_t left = LESSER(*count, size);
    while (iconv(decoder->converter, &from, &left, &to, &size) == (size_t)-1 && errno == EILSEQ &&
           size >= sizeof replacement) {
        memcpy(to, replacement, sizeof replacement);
        to += sizeof replacement;
        size -= sizeof replacement;
        from += decoder->unit_bytes;
        left -= decoder->unit_bytes;
    }
    *count = (size_t)(from - (const char *)bytes);
    return (size_t)(to - utf8);
}
