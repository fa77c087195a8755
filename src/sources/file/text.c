#define _GNU_SOURCE /* strcasestr */
#include "sources/file/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sources/file/bounds.h"
#include "support/numeric.h"

enum {
    END_OF_TEXT = -1,
    FIRST_CAPACITY = 4096
};

/* What word processors and web pages put in place of plain characters. */
static const struct {
    const char *utf8;
    char plain;
} lookalikes[] = {{"\xc2\xa0", ' '},     {"\xe2\x80\xaf", ' '}, {"\xef\xbb\xbf", ' '},
                  {"\xe3\x80\x80", ' '}, {"\xe2\x88\x92", '-'}, {"\xe2\x80\x93", '-'}};

void text_open(text_reader *text, byte_stream *stream)
{
    *text = (text_reader){.stream = stream};
    size_t mark_bytes;
    size_t count = stream_fill(stream, 3);
    int error =
        decoder_open(&text->decoder, marked_encoding(stream_data(stream), count, &mark_bytes));
    stream->error = error ? error : stream->error;
    stream_consume(stream, mark_bytes);
}

void text_close(text_reader *text)
{
    decoder_close(&text->decoder);
    free(text->buffer);
    text->buffer = NULL;
}

void text_peek(const byte_stream *stream, char *start, size_t size)
{
    size_t mark_bytes;
    size_t count = stream_available(stream);
    const char *encoding = marked_encoding(stream_data(stream), count, &mark_bytes);
    text_decoder decoder = {0};
    size_t length = 0;
    size_t taken = decoder_open(&decoder, encoding) == 0;
    for (size_t at = mark_bytes; taken > 0; at += taken) {
        taken = count - at;
        const char *from = start + length;
        size_t written = decoder_convert(&decoder, stream_data(stream) + at, &taken, start + length,
                                         size - 1 - length);
        for (; written > 0; written--, from++) {
            if (length > 0 || !isspace((unsigned char)*from)) {
                start[length++] = *from ? *from : (char)TEXT_PEEK_ZERO;
            }
        }
    }
    start[length] = '\0';
    for (const char *from = start; *from;) {
        *start++ = (unsigned char)*from < 0x80 ? *from++ : plain_character(&from);
    }
    *start = '\0';
    decoder_close(&decoder);
}

/* False at the end, which may be in mid-character. */
static bool decode_more(text_reader *text)
{
    byte_stream *stream = text->stream;
    text->decoded_start = text->decoded_end = 0;
    for (size_t wanted = 1; text->decoder.unit_bytes > 0 && text->decoded_end == 0; wanted++) {
        size_t count = stream_fill(stream, wanted);
        if (count < wanted) {
            break;
        }
        text->decoded_end = decoder_convert(&text->decoder, stream_data(stream), &count,
                                            text->decoded, sizeof text->decoded);
        stream_consume(stream, count);
    }
    return text->decoded_end > 0;
}

static int next_character(text_reader *text)
{
    if (text->decoded_start == text->decoded_end && !decode_more(text)) {
        return END_OF_TEXT;
    }
    int character = (unsigned char)text->decoded[text->decoded_start++];
    return character ? character : ' '; /* memory cards pad a file that was cut with zeros */
}

static bool store(text_reader *text, size_t index, int character)
{
    if (index >= text->capacity) {
        size_t capacity = GREATER(2 * text->capacity, FIRST_CAPACITY);
        char *larger = realloc(text->buffer, capacity);
        if (!larger) {
            text->stream->error = ENOMEM;
            return false;
        }
        text->buffer = larger;
        text->capacity = capacity;
    }
    text->buffer[index] = (char)character;
    return true;
}

static char *read_text(text_reader *text, size_t most_bytes, bool one_line)
{
    size_t length = 0;
    int character;
    while ((character = next_character(text)) != END_OF_TEXT) {
        bool ends_crlf = text->after_return && character == '\n';
        text->after_return = character == '\r';
        if (ends_crlf) {
            continue;
        }
        character = character == '\r' ? '\n' : character;
        if (one_line && character == '\n') {
            break;
        }
        text->too_long = length == most_bytes;
        if (text->too_long || !store(text, length++, character)) {
            return NULL;
        }
    }
    text->unterminated = character == END_OF_TEXT;
    if (text->unterminated && (length == 0 || text->stream->error)) {
        return NULL;
    }
    return store(text, length, '\0') ? text->buffer : NULL;
}

/* U+FF01 to U+FF5E, which East Asian keyboards type, are ASCII's '!' to '~'. Zero for any other. */
static char from_full_width(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] != 0xEF || (bytes[1] != 0xBC && bytes[1] != 0xBD) || (bytes[2] & 0xC0) != 0x80) {
        return '\0';
    }
    const int plain = ' ' + ((bytes[1] & 1) << 6 | (bytes[2] & 0x3F));
    return plain > ' ' && plain <= '~' ? (char)plain : (char)'\0';
}

char plain_character(const char **from)
{
    const char narrow = from_full_width(*from);
    if (narrow) {
        *from += 3;
        return narrow;
    }
    for (size_t i = 0; (unsigned char)**from >= 0x80 && i < COUNT_OF(lookalikes); i++) {
        size_t length = strlen(lookalikes[i].utf8);
        if (strncmp(*from, lookalikes[i].utf8, length) == 0) {
            *from += length;
            return lookalikes[i].plain;
        }
    }
    char character = *(*from)++;
    return isspace((unsigned char)character) ? (char)' ' : character;
}

char *text_read_line(text_reader *text)
{
    text->line_number++;
    char *line = read_text(text, MAX_LINE_BYTES, true);
    if (!line) {
        return NULL;
    }
    char *end = line;
    for (const char *from = line; *from;) {
        *end++ = *from == '\t' && text->keeps_tabs ? *from++ : plain_character(&from);
    }
    while (end > line && end[-1] == ' ') {
        end--;
    }
    *end = '\0';
    return line + strspn(line, " ");
}

char *text_read_all(text_reader *text, size_t most_bytes)
{
    return read_text(text, most_bytes, false);
}

bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcasecmp(text + strlen(text) - strlen(end), end) == 0;
}

bool mentions(const char *text, const char *word)
{
    return strcasestr(text, word);
}

char *value_of_key(char *line, const char *key)
{
    if (!starts_with(line, key)) {
        return NULL;
    }
    line += strlen(key);
    line += strspn(line, " ");
    return *line == ':' || *line == '=' ? line + 1 + strspn(line + 1, " ") : NULL;
}
