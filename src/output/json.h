/* The library's JSON record as an object, with its origin, for JSON, CSV and GNU Radio. */
#ifndef FOBRX_OUTPUT_JSON_H
#define FOBRX_OUTPUT_JSON_H

#include <fobrx/record.h>
#include <jansson.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where a record came from. A null member leaves its key out. */
typedef struct {
    const char *file;
    const char *utc; /* ISO 8601 */
} record_origin;

/* Flags for json_dump*: one line, and numbers with no trail of binary rounding. */
#define RECORD_JSON_FLAGS JSON_REAL_PRECISION(15)

/* A new reference, or null if memory ran out. `origin` may be null. */
json_t *record_to_json(const fobrx_record *record, const record_origin *origin);

/* A JSON string from any bytes. A new reference, or null if memory ran out. */
json_t *text_to_json(const char *text);

/* Hex digit `index` of the bits, from the left; the last one is padded with zeros. */
char record_hex_digit(const fobrx_record *record, size_t index);

#ifdef __cplusplus
}
#endif

#endif
