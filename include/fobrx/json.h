/* A record as JSON: the keys and values that the program prints, but for `file` and `utc`.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef FOBRX_JSON_H
#define FOBRX_JSON_H

#include <fobrx/record.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes one object on one line, in any locale. As snprintf does, it writes at most `size` bytes,
 * the terminator among them, and returns the whole text's length; `text` may be null if `size` is
 * 0. A null record gives no text. */
FOBRX_API size_t fobrx_record_json(const fobrx_record *record, char *text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
