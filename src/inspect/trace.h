/* What the picture shows of one burst: the stages' outputs over a stretch of time, pooled into a
 * fixed number of columns, and the symbols that lie there. */
#ifndef FOBRX_INSPECT_TRACE_H
#define FOBRX_INSPECT_TRACE_H

#include "inspect/trace_symbols.h"

enum {
    TRACE_COLUMNS = 32768 /* at least half are in use: enough for a frame wrapped over ten rows */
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

/* Start from {0}. */
typedef struct {
    time_range shown;
    double column_s; /* 0 while it is empty; column 0 starts where `shown` does */
    bool has_envelope;
    bool has_frequency;
    bool flattened;
    bool has_frame;

    extent columns[TRACE_CHANNELS][TRACE_COLUMNS];
    trace_symbols symbols;
} trace;

/* Keeps what lies within `zoom`; if that is null, the first whole frame. False without memory. */
bool trace_add_part(trace *view, const tap_burst *part, const segment *part_of,
                    const time_range *zoom);

/* The lowest and highest value between two times. */
extent trace_extent(const trace *view, trace_channel channel, time_range range);

#endif
