/* Writes the sliced pulses of bursts as rtl_433's .ook text, a package for each burst. */
#ifndef FOBRX_OUTPUT_PULSE_WRITER_H
#define FOBRX_OUTPUT_PULSE_WRITER_H

#include <stdio.h>

#include "receiver/tap.h"

enum {
    PACKAGE_PULSES = 1200 /* the most that rtl_433 takes in one */
};

/* How to turn a burst's sample numbers and offset into times and a frequency. */
typedef struct {
    double start_s; /* of sample 0 */
    double sample_rate_hz;
    double center_freq_hz; /* 0: unknown */
} pulse_scale;

typedef struct {
    FILE *stream;
    fobrx_modulation modulation;
    double carrier_hz; /* 0: unknown */
    double deviation_hz;
    uint64_t end_sample; /* of the last burst */
    /* A package waits here until the next pulse shows how long its last gap is. */
    size_t count;
    struct {
        double start_us;
        double end_us;
    } pulses[PACKAGE_PULSES];
} pulse_writer;

#define PULSE_FILE_SIGNATURE ";pulse data"

/* Write errors are left in the stream, for the caller to find. */
void pulse_writer_start(pulse_writer *writer, FILE *stream);
void pulse_writer_add(pulse_writer *writer, const tap_burst *burst, pulse_scale scale);

/* Writes what is waiting: call it at the end of each recording. */
void pulse_writer_flush(pulse_writer *writer);

#endif
