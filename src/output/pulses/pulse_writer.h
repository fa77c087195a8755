/* Writes pulses as rtl_433's .ook text, a package for each transmission. */
#ifndef FOBRX_OUTPUT_PULSES_PULSE_WRITER_H
#define FOBRX_OUTPUT_PULSES_PULSE_WRITER_H

#include <fobrx/record.h>
#include <stdio.h>

#include "output/pulses/train.h"

#define PULSE_FILE_SIGNATURE ";pulse data"
#define PULSE_FILE_HEADER PULSE_FILE_SIGNATURE "\n;version 1\n;timescale 1us\n"

enum {
    PACKAGE_PULSES = 1200 /* the most that rtl_433 takes in one */
};

/* What a package's header says. A measure that is NaN is left out. */
typedef struct {
    fobrx_modulation modulation;
    double carrier_hz; /* 0: unknown */
    double deviation_hz, level_dbfs, snr_db;
    const char *utc; /* of the first pulse; null for a recording */
} package_facts;

/* All but the last gap and the end, which the next transmission may settle. One that is too long
 * becomes several packages. Write errors are left in the stream, for the caller to find. */
void write_package_start(FILE *stream, const pulse_train *pulses, const package_facts *facts);

/* A gap that is not positive, or NaN, gives one that is longer than any decoder's reset limit. */
void write_package_end(FILE *stream, double last_gap_s);

#endif
