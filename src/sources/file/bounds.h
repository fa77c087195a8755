/* Limits on recordings, each far above real use. docs/formats.md states them. */
#ifndef FOBRX_SOURCES_FILE_BOUNDS_H
#define FOBRX_SOURCES_FILE_BOUNDS_H

enum {
    MEBIBYTE = 1024 * 1024,
    MAX_HEADER_BYTES = MEBIBYTE, /* WAV and GNU Radio headers take a few hundred bytes */
    MAX_LINE_BYTES = MEBIBYTE,   /* a Flipper writes lines of 3 kB */
    MAX_TEXT_SIDECAR_BYTES = MEBIBYTE,
    MAX_JSON_BYTES = 16 * MEBIBYTE,
    MAX_JSON_VALUES = 1000000, /* each takes up to 250 bytes once parsed */
    MAX_NESTING = 64,          /* of JSON and of GNU Radio's values */
    MAX_LIST_RUNS = 1000000,   /* of pasted timings; a receiver logs a few hundred */
    MAX_PULSE_US = 2000000000  /* 33 minutes, which fits an int32_t */
};

/* Below the first, the unit was forgotten ("433.92"); no receiver tunes above the second. */
#define MIN_FREQUENCY_HZ 10e3
#define MAX_FREQUENCY_HZ 1e12

#endif
