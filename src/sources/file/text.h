/* Text as people save it: with a byte-order mark, in UTF-16, with any line ends and stray spaces.
 */
#ifndef FOBRX_SOURCES_FILE_TEXT_H
#define FOBRX_SOURCES_FILE_TEXT_H

#include "sources/file/encoding.h"
#include "sources/file/stream.h"

enum {
    TEXT_PEEK_ZERO = 1, /* what text_peek gives for a zero */
    TEXT_DECODED_BYTES = 4096
};

/* Start from {0}. */
typedef struct {
    byte_stream *stream;
    text_decoder decoder;
    char decoded[TEXT_DECODED_BYTES];
    size_t decoded_start; /* the unread text lies from here to `decoded_end` */
    size_t decoded_end;
    bool keeps_tabs; /* in lines, even at their ends; set it after text_open */
    bool after_return;
    char *buffer;
    size_t capacity;
    unsigned long line_number;
    bool unterminated; /* the last line read ran into the end of the input */
    bool too_long;
} text_reader;

/* Consumes the byte-order mark, if there is one. A failure sets the stream's `error`. */
void text_open(text_reader *text, byte_stream *stream);
void text_close(text_reader *text);

/* Each returns UTF-8 that is valid until the next call, or null: at the end, with `too_long` set,
 * or with the stream's `error` set. A line comes trimmed, and with plain_character's changes.
 */
char *text_read_line(text_reader *text);
char *text_read_all(text_reader *text, size_t most_bytes);

/* The first characters among the available bytes, after any blank space, without consuming them. */
void text_peek(const byte_stream *stream, char *start, size_t size);

/* Steps over a byte, or over a typographic or full-width form, for which it gives ASCII. */
char plain_character(const char **from);

/* If the line is "key: value" or "key = value", in any letter case, the value. Otherwise null. */
char *value_of_key(char *line, const char *key);

/* All in any letter case. */
bool starts_with(const char *text, const char *start);
bool ends_with(const char *text, const char *end);
bool mentions(const char *text, const char *word);

#endif
