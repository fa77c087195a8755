/* Rates and frequencies as people write them. */
#ifndef FOBRX_SOURCES_QUANTITY_H
#define FOBRX_SOURCES_QUANTITY_H

#include <stdbool.h>

typedef struct {
    char text[32];
} quantity_text;

/* Reads "250000", "250k", "2.4M", "2e6", "433.92 MHz" or "1MS/s", in any letter case. */
bool parse_quantity(const char *text, double *value);

/* The same as people type it into a sidecar: also "500,000", "2,4M", or in quotes. */
bool parse_written_quantity(const char *text, double *value);

/* 250000 and "S/s" give "250 kS/s". */
quantity_text format_quantity(double value, const char *unit);

#endif
