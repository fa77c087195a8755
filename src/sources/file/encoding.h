/* Stored text to UTF-8, through iconv. */
#ifndef FOBRX_SOURCES_FILE_ENCODING_H
#define FOBRX_SOURCES_FILE_ENCODING_H

#include <iconv.h>
#include <stddef.h>
#include <stdint.h>

/* Start from {0}. */
typedef struct {
    iconv_t converter;
    size_t unit_bytes; /* 0 while closed */
} text_decoder;

/* The encoding's name, and the length of its byte-order mark. With no mark, it is UTF-8. */
const char *marked_encoding(const uint8_t *bytes, size_t count, size_t *mark_bytes);

/* Returns 0 or an errno value. */
int decoder_open(text_decoder *decoder, const char *encoding);
void decoder_close(text_decoder *decoder);

/* Converts as many whole characters as fit, with U+FFFD for each invalid unit. Sets *count to the
 * bytes that it took, and returns those that it wrote. */
size_t decoder_convert(text_decoder *decoder, const uint8_t *bytes, size_t *count, char *utf8,
                       size_t size);

#endif
