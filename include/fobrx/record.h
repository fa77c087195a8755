/* What the receiver reports: one record for each run of frames with the same bits.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef FOBRX_RECORD_H
#define FOBRX_RECORD_H

#include <fobrx/common.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fobrx_modulation {
    FOBRX_MODULATION_AUTO = 0, /* in settings only */
    FOBRX_MODULATION_OOK = 1,
    FOBRX_MODULATION_FSK = 2 /* the higher tone counts as the pulse */
} fobrx_modulation;

typedef enum fobrx_coding {
    FOBRX_CODING_AUTO = 0,            /* in settings only */
    FOBRX_CODING_PWM = 1,             /* a long pulse is 1 */
    FOBRX_CODING_PPM = 2,             /* a long gap is 1 */
    FOBRX_CODING_MANCHESTER = 3,      /* high then low is 1 */
    FOBRX_CODING_NRZ = 4,             /* high is 1 */
    FOBRX_CODING_DIFF_MANCHESTER = 5, /* no edge at the start of the bit is 1; never inferred */
    FOBRX_CODING_SLOT = 6,            /* one pulse in each fixed time slot; a late one is 1 */
    FOBRX_CODING_PIWM = 7,            /* every pulse and every gap is a bit; a long one is 1 */
    FOBRX_CODING_RZ = 8               /* a pulse in its time slot is 1, and an empty slot 0 */
} fobrx_coding;

typedef enum fobrx_check {
    FOBRX_CHECK_NONE = 0, /* the make has no checksum or parity */
    FOBRX_CHECK_OK = 1,
    FOBRX_CHECK_FAILED = 2
} fobrx_check;

typedef enum fobrx_field_type {
    FOBRX_FIELD_TEXT = 0,   /* in `text`; identifiers are lower-case hex */
    FOBRX_FIELD_NUMBER = 1, /* in `number` */
    FOBRX_FIELD_FLAG = 2    /* in `number`, 0 or 1 */
} fobrx_field_type;

typedef struct fobrx_field {
    const char *name;
    fobrx_field_type type;
    const char *text;
    int64_t number;
} fobrx_field;

/* The frame as one make lays it out. Lists hold pointers, so that their elements can grow. */
typedef struct fobrx_reading {
    const char *protocol;
    const char *code; /* lower-case hex */
    bool rolling;
    fobrx_check check;
    size_t field_count;
    const fobrx_field *const *fields;
} fobrx_reading;

/* The receiver owns a record and all that it points to, until the callback returns.
 * A measure that the input cannot give is NaN. */
typedef struct fobrx_record {
    uint64_t start_sample; /* where the first frame starts, counting gaps */
    double time_s;
    double duration_s;
    double freq_hz;
    double offset_hz;    /* from the centre; for FSK, midway between the tones */
    double deviation_hz; /* FSK: half the distance between the tones */
    fobrx_modulation modulation;
    fobrx_coding coding;
    double symbol_us; /* the code's shortest element, without the on/off bias */
    size_t bit_count;
    const uint8_t *bits; /* 0 or 1, one to a byte, in the order sent */
    unsigned repeats;    /* frames that carried these bits, in this part of the run */
    bool continued;      /* an earlier record reported the start of this run */
    bool clipped;
    double snr_db; /* carrier over the noise in a bandwidth of 1/symbol */
    double level_dbfs;
    double spike_db;      /* the burst's start over its settled level, before the AGC */
    double confidence;    /* the chance that every bit is right */
    size_t reading_count; /* 0 for an unknown make; after the first, makes that fit as well */
    const fobrx_reading *const *readings;
    /* PWM and PPM of three to eight widths: one value for each symbol, 0 for the shortest. `bits`
     * holds each in the fewest whole bits, high bit first. Otherwise 0 and null. */
    size_t symbol_count;
    const uint8_t *symbols;
} fobrx_record;

/* The lower-case names that the program prints ("ook", "pwm", "auto"). Null for a value past the
 * last one, so a loop from 0 lists them all. */
FOBRX_API const char *fobrx_modulation_name(fobrx_modulation modulation);
FOBRX_API const char *fobrx_coding_name(fobrx_coding coding);

#ifdef __cplusplus
}
#endif

#endif
