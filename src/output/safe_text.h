/* Text from outside (file names, sidecars, device strings) may hold any bytes. */
#ifndef FOBRX_OUTPUT_SAFE_TEXT_H
#define FOBRX_OUTPUT_SAFE_TEXT_H

#include <stdio.h>

/* A copy to free, with U+FFFD for each byte that is not valid UTF-8. Null if memory ran out. */
char *valid_utf8_copy(const char *text);

/* Writes control characters and invalid bytes as \xNN, so that a terminal acts on none of them. */
void write_printable(FILE *stream, const char *text);

#endif
