#include "output/pulse_writer.h"

#include <string.h>

#include "support/numeric.h"

/* Where no pulse follows, or the next burst overlaps: longer than any decoder's reset limit. */
#define CLOSING_GAP_US 100e3
#define LONGEST_US 2e9 /* rtl_433 reads times into an int */

void pulse_writer_start(pulse_writer *writer, FILE *stream)
{
    writer->stream = stream;
    writer->count = 0;
    fputs(PULSE_FILE_SIGNATURE "\n;version 1\n;timescale 1us\n", stream);
}

static void write_headers(const pulse_writer *writer, size_t count)
{
    bool fsk = writer->modulation == FOBRX_MODULATION_FSK;
    fprintf(writer->stream, ";%s %zu pulses\n", fsk ? "fsk" : "ook", count);
    if (writer->carrier_hz > 0) {
        fprintf(writer->stream, ";freq1 %.0f\n", writer->carrier_hz + writer->deviation_hz);
        if (fsk) {
            fprintf(writer->stream, ";freq2 %.0f\n", writer->carrier_hz - writer->deviation_hz);
        }
    }
}

/* Writes the first `count` pulses. `next_us` is where the pulse after them starts. */
static void write_package(pulse_writer *writer, size_t count, double next_us)
{
    if (count == 0) {
        return;
    }
    write_headers(writer, count);
    for (size_t i = 0; i < count; i++) {
        double end_us = writer->pulses[i].end_us;
        double gap_us = (i + 1 < count ? writer->pulses[i + 1].start_us : next_us) - end_us;
        if (i + 1 == count && gap_us <= 0) {
            gap_us = CLOSING_GAP_US;
        }
        fprintf(writer->stream, "%.0f %.0f\n",
                CLAMPED(end_us - writer->pulses[i].start_us, 1, LONGEST_US),
                CLAMPED(gap_us, 1, LONGEST_US));
    }
    fputs(";end\n", writer->stream);
    writer->count -= count;
    memmove(writer->pulses, writer->pulses + count, writer->count * sizeof *writer->pulses);
}

/* Ends a full package at its longest late gap, which lies between two frames if any does. */
static void split_package(pulse_writer *writer)
{
    size_t best = writer->count - 1;
    for (size_t i = best; i >= PACKAGE_PULSES / 4; i--) {
        if (writer->pulses[i].start_us - writer->pulses[i - 1].end_us >
            writer->pulses[best].start_us - writer->pulses[best - 1].end_us) {
            best = i;
        }
    }
    write_package(writer, best, writer->pulses[best].start_us);
}

static double time_us(pulse_scale scale, double sample)
{
    return round((scale.start_s + sample / scale.sample_rate_hz) * 1e6);
}

void pulse_writer_add(pulse_writer *writer, const tap_burst *burst, pulse_scale scale)
{
    if (burst->pulse_count == 0) {
        return;
    }
    double first_us = time_us(scale, burst->pulses[0].start_sample);
    bool goes_on = writer->count > 0 && burst->continued &&
                   burst->start_sample == writer->end_sample &&
                   burst->modulation == writer->modulation;
    if (!goes_on) {
        write_package(writer, writer->count, first_us);
        bool has_tones = burst->modulation == FOBRX_MODULATION_FSK && isfinite(burst->deviation_hz);
        double offset_hz = isfinite(burst->offset_hz) ? burst->offset_hz : 0;
        writer->modulation = burst->modulation;
        writer->carrier_hz = scale.center_freq_hz > 0 ? scale.center_freq_hz + offset_hz : 0;
        writer->deviation_hz = has_tones ? burst->deviation_hz : 0;
    }
    writer->end_sample = burst->end_sample;
    for (size_t i = 0; i < burst->pulse_count; i++) {
        if (writer->count == PACKAGE_PULSES) {
            split_package(writer);
        }
        writer->pulses[writer->count].start_us = time_us(scale, burst->pulses[i].start_sample);
        writer->pulses[writer->count++].end_us = time_us(scale, burst->pulses[i].end_sample);
    }
}

void pulse_writer_flush(pulse_writer *writer)
{
    write_package(writer, writer->count, -INFINITY);
}
