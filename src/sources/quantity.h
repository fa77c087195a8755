/* Rates, frequencies and the names of settings as people write them. */
#ifndef FOBRX_SOURCES_QUANTITY_H
#define FOBRX_SOURCES_QUANTITY_H

#include <fobrx/record.h>
#include <stdbool.h>

typedef struct {
    char text[32];
} quantity_text;

/* Reads "250000", "250k", "2.4M", "2e6", "433.92 MHz" or "1MS/s", in any letter case. */
bool parse_quantity(const char *text, double *value);

/* The same as people type it into a sidecar: also "500,000", "2,4M", or in quotes. */
bool parse_written_quantity(const char *text, double *value);

/* By the names that the program prints, "auto" among them, in any letter case. */
bool parse_modulation(const char *text, fobrx_modulation *modulation);
bool parse_coding(const char *text, fobrx_coding *coding);

/* 250000 and "S/s" give "250 kS/s". */
quantity_text format_quantity(double value, const char *unit);

#endif
