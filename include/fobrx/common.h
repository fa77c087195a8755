/* Status codes, limits and the library's version.
 *
 * Later releases only add to this API: enums gain values, and structs gain members at their end.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef FOBRX_COMMON_H
#define FOBRX_COMMON_H

#if defined(__GNUC__)
#define FOBRX_API __attribute__((visibility("default")))
#else
#define FOBRX_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define FOBRX_MIN_RATE_HZ 8e3
#define FOBRX_MAX_RATE_HZ 64e6

typedef enum fobrx_status {
    FOBRX_OK = 0,
    FOBRX_ERROR_ARGUMENT = 1, /* a null pointer, or a setting out of range */
    FOBRX_ERROR_RATE = 2,     /* a sample rate outside FOBRX_MIN_RATE_HZ to FOBRX_MAX_RATE_HZ */
    FOBRX_ERROR_MEMORY = 3
} fobrx_status;

/* "MAJOR.MINOR.PATCH". */
FOBRX_API const char *fobrx_version(void);

/* A short English phrase; never null. */
FOBRX_API const char *fobrx_status_text(fobrx_status status);

#ifdef __cplusplus
}
#endif

#endif
