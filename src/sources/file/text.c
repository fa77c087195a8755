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
    unsigned code;
    char plain;
} lookalikes[] = {{"\xc2\xa0", 0xa0, ' '},
                  {"\xe2\x80\xaf", 0x202f, ' '},
                  {"\xef\xbb\xbf", 0xfeff, ' '},
                  {"\xe2\x88\x92", 0x2212, '-'},
                  {"\xe2\x80\x93", 0x2013, '-'}};

/* Sets the encoding, and returns the length of the byte-order mark. */
static size_t read_mark(text_reader *text, const uint8_t *bytes, size_t count)
{
    text->unit_bytes = 1;
    if (count >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
        text->unit_bytes = 2;
        text->big_endian = bytes[0] == 0xfe;
        return 2;
    }
    return count >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* A byte, or a UTF-16 unit as ASCII: no key or number needs more. */
static int character_at(const text_reader *text, const uint8_t *bytes)
{
    if (text->unit_bytes == 1) {
        return *bytes;
    }
    uint64_t code = unpack_unsigned(bytes, 2, text->big_endian);
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        if (code == lookalikes[i].code) {
            return lookalikes[i].plain;
        }
    }
    return code < 0x80 ? (int)code : 0xff;
}

text_reader text_open(byte_stream *stream)
{
    text_reader text = {.stream = stream};
    size_t count = stream_fill(stream, 3);
    stream_consume(stream, read_mark(&text, stream_data(stream), count));
    return text;
}

void text_close(text_reader *text)
{
    free(text->buffer);
    text->buffer = NULL;
}

void text_peek(const byte_stream *stream, char *start, size_t size)
{
    text_reader text = {0};
    const uint8_t *bytes = stream_data(stream);
    size_t count = stream_available(stream);
    size_t length = 0;
    for (size_t at = read_mark(&text, bytes, count);
         at + text.unit_bytes <= count && length + 1 < size; at += text.unit_bytes) {
        int character = character_at(&text, bytes + at);
        if (length > 0 || !isspace(character)) {
            start[length++] = (char)(character ? character : '\x01');
        }
    }
    start[length] = '\0';
}

static int next_character(text_reader *text)
{
    byte_stream *stream = text->stream;
    if (stream_available(stream) < text->unit_bytes &&
        stream_fill(stream, text->unit_bytes) < text->unit_bytes) {
        return END_OF_TEXT;
    }
    int character = character_at(text, stream_data(stream));
    stream_consume(stream, text->unit_bytes);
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

static char plain_character(const char **from)
{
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
        *end++ = plain_character(&from);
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
    for (; *text; text++) {
        if (starts_with(text, word)) {
            return true;
        }
    }
    return false;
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
