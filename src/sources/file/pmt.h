/* The headers of GNU Radio's file meta sink: dictionaries in its serialised PMT form. */
#ifndef FOBRX_SOURCES_FILE_PMT_H
#define FOBRX_SOURCES_FILE_PMT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PMT_HEADER_BYTES = 149, /* the fixed dictionary; a second one of extras follows */
    PMT_SIGNATURE_BYTES = 16
};

/* NaN for a key that is missing. */
typedef struct {
    double version;
    double header_bytes; /* both dictionaries */
    double data_bytes;
    double item_bytes;
    double type; /* gr_file_types */
    double is_complex;
    double rate_hz;
    double freq_hz;
    double whole_seconds;
    double fraction_s;
} pmt_header;

pmt_header pmt_empty_header(void);

bool pmt_starts_header(const uint8_t *bytes, size_t count);

/* Adds the keys of one dictionary to `header`. False if it is malformed, after adding those that
 * came before the fault. */
bool pmt_read_dictionary(const uint8_t *bytes, size_t count, pmt_header *header);

#endif
