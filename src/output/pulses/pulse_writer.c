#include "output/pulses/pulse_writer.h"

#include "support/numeric.h"

#define CLOSING_GAP_S 0.1
/* Hearing a radio itself, rtl_433 ends a package at a gap of ten times its widest pulse, within
 * these bounds. */
#define SHORTEST_SILENCE_S 0.01
#define LONGEST_SILENCE_S 0.1
#define SILENCE_WIDTHS 10
#define SAME_GAP_RATIO 1.05
#define LONGEST_US 2e9 /* rtl_433 reads times into an int */

/* Each edge is rounded, and not each width, so that no error adds up. */
static double width_us(double start_s, double end_s)
{
    return CLAMPED(round(end_s * 1e6) - round(start_s * 1e6), 1, LONGEST_US);
}

static void write_frequencies(FILE *stream, const package_facts *facts)
{
    const bool fsk = facts->modulation == FOBRX_MODULATION_FSK;
    const double deviation_hz = fsk && isfinite(facts->deviation_hz) ? facts->deviation_hz : 0;
    if (facts->carrier_hz > 0) {
        fprintf(stream, ";freq1 %.0f\n", facts->carrier_hz + deviation_hz);
        if (fsk) {
            fprintf(stream, ";freq2 %.0f\n", facts->carrier_hz - deviation_hz);
        }
    }
}

static void write_headers(FILE *stream, const package_facts *facts, double time_s, size_t count)
{
    const bool fsk = facts->modulation == FOBRX_MODULATION_FSK;
    if (facts->utc) {
        fprintf(stream, ";received %s\n", facts->utc);
    }
    fprintf(stream, ";%s %zu pulses\n;time %.6f s\n", fsk ? "fsk" : "ook", count, time_s);
    write_frequencies(stream, facts);
    if (isfinite(facts->level_dbfs) && isfinite(facts->snr_db)) {
        fprintf(stream, ";rssi %.1f dB\n;snr %.1f dB\n", facts->level_dbfs, facts->snr_db);
    }
}

/* A full package ends at its longest late gap, which lies between two frames if any does. */
static size_t package_length(const interval *pulses, size_t count)
{
    if (count <= PACKAGE_PULSES) {
        return count;
    }
    size_t best = PACKAGE_PULSES - 1;
    for (size_t at = best; at >= PACKAGE_PULSES / 4; at--) {
        if (pulses[at].start_s - pulses[at - 1].end_s >
            1.05 * (pulses[best].start_s - pulses[best - 1].end_s)) {
            best = at;
        }
    }
    return best;
}

/* Any comment line makes rtl_433 decode what it has so far. One stands where its own detector would
 * stop, since its decoders count on that: some read only a package's first frame, and others take
 * any three equal frames in one package for their device's. */
static void write_pulses(FILE *stream, const pulse_train *pulses, size_t first, size_t end,
                         const package_facts *facts)
{
    double widest_s = 0;
    for (size_t at = first; at < end; at++) {
        const interval *pulse = &pulses->at[at];
        fprintf(stream, "%.0f ", width_us(pulse->start_s, pulse->end_s));
        if (at + 1 == pulses->count) {
            return;
        }
        fprintf(stream, "%.0f\n", width_us(pulse->end_s, pulse[1].start_s));
        widest_s = fmax(widest_s, interval_s(*pulse));
        const double silence_s =
            CLAMPED(SILENCE_WIDTHS * widest_s, SHORTEST_SILENCE_S, LONGEST_SILENCE_S);
        if (at + 1 < end && pulse[1].start_s - pulse->end_s > silence_s &&
            facts->modulation == FOBRX_MODULATION_OOK) {
            fputs(";pause\n", stream);
            write_frequencies(stream, facts);
            widest_s = 0;
        }
    }
}

void write_package_start(FILE *stream, const pulse_train *pulses, const package_facts *facts)
{
    package_facts own = *facts;
    for (size_t first = 0; first < pulses->count;) {
        const size_t end = first + package_length(pulses->at + first, pulses->count - first);
        write_headers(stream, &own, pulses->at[first].start_s, end - first);
        write_pulses(stream, pulses, first, end, &own);
        fputs(end < pulses->count ? ";end\n" : "", stream);
        own.utc = NULL;
        first = end;
    }
}

void write_package_end(FILE *stream, double last_gap_s)
{
    fprintf(stream, "%.0f\n;end\n", width_us(0, last_gap_s > 0 ? last_gap_s : CLOSING_GAP_S));
}
