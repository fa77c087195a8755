/* Inspect's JSON objects in words. Both outputs come from the same objects, so they agree. */
#ifndef FOBRX_INSPECT_TEXT_H
#define FOBRX_INSPECT_TEXT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    bool colour;
} text_page;

void write_recording_text(const text_page *page, const json_t *recording);
void write_burst_text(const text_page *page, const json_t *burst);

/* The path, or "standard input" for "-". */
const char *file_title(const char *path);

/* Such as "433.878 MHz" or "-42.0 kHz", from an object's "freq_hz" or "offset_hz"; or empty. */
typedef struct {
    char text[48];
} carrier_text;

carrier_text format_carrier(const json_t *object);

/* For the text files. Starts a style such as "1;32", or ends it with "0". */
void page_style(const text_page *page, const char *style);

#endif
