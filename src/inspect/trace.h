/* What the picture shows of one burst: the stages' outputs over a stretch of time, pooled into a
 * fixed number of columns, and the symbols that lie there. */
#ifndef FOBRX_INSPECT_TRACE_H
#define FOBRX_INSPECT_TRACE_H

#include <jansson.h>

#include "inspect/segment.h"
#include "receiver/search.h"
#include "receiver/tap.h"

enum {
    TRACE_COLUMNS = 32768, /* at least half are in use: enough for a frame wrapped over ten rows */
    TRACE_SYMBOLS = 8192,
    NOT_A_BIT = -1
};

typedef enum {
    TRACE_ENVELOPE, /* before the AGC; full scale is 1 */
    TRACE_LEVEL,    /* that the AGC tracked */
    TRACE_SIGNAL,   /* OOK and pulses: 0 is off and 1 is on. FSK: Hz from the carrier */
    TRACE_CHANNELS
} trace_channel;

/* NaN where there is nothing. */
typedef struct {
    float low, high;
} extent;

typedef struct {
    time_range whole, pulse;
    int number; /* among its record's bits, or NOT_A_BIT */
    uint8_t bit;
    bool first; /* of its frame */
    bool doubtful;
} trace_symbol;

/* Start from {0}. */
typedef struct {
    time_range shown;
    double column_s; /* 0 while it is empty; column 0 starts where `shown` does */
    bool has_envelope;
    bool has_frequency;
    bool flattened;
    bool has_frame;
    bool lost_symbols;

    extent columns[TRACE_CHANNELS][TRACE_COLUMNS];
    trace_symbol symbols[TRACE_SYMBOLS];
    size_t symbol_count;
    const json_t *record; /* the first that numbers any of them; the burst owns it */
} trace;

/* Whether a frame in a part's stages is that part's own, and not a neighbour's. */
static inline bool part_owns_frame(const tap_burst *part, const frame *sent)
{
    const double middle = (sent->start_sample + sent->end_sample) / 2;
    return middle >= (double)part->start_sample && middle < (double)part->end_sample;
}

/* Keeps what lies within `zoom`; if that is null, the first whole frame. False without memory. */
bool trace_add_part(trace *view, const tap_burst *part, const segment *part_of,
                    const time_range *zoom);

/* The lowest and highest value between two times. */
extent trace_extent(const trace *view, trace_channel channel, time_range range);

/* For trace.c. */
void trace_add_symbols(trace *view, const tap_burst *part, const segment *part_of);

/* Numbers the symbols by the records' bits, and marks those that the repeats outvoted. */
void trace_number_symbols(trace *view, const json_t *records);

#endif
