/* The symbols that a picture shows: taken from the frames, then matched with the records. */
#ifndef FOBRX_INSPECT_TRACE_SYMBOLS_H
#define FOBRX_INSPECT_TRACE_SYMBOLS_H

#include <jansson.h>

#include "inspect/segment.h"
#include "receiver/search.h"
#include "receiver/tap.h"

enum {
    TRACE_SYMBOLS = 8192,
    NOT_A_BIT = -1
};

typedef struct {
    time_range whole, pulse;
    const json_t *record; /* null for what is no bit; the burst owns it */
    int number;           /* among its record's bits or symbols, or NOT_A_BIT */
    uint8_t bit;          /* or the digit, in a code of more widths */
    bool first;           /* of its frame */
    bool doubtful;
} trace_symbol;

typedef struct {
    trace_symbol at[TRACE_SYMBOLS];
    size_t count;
    bool lost;            /* there were more */
    const json_t *record; /* the first that numbers any of them; the burst owns it */
} trace_symbols;

/* Whether a frame in a part's stages is that part's own, and not a neighbour's. */
static inline bool part_owns_frame(const tap_burst *part, const frame *sent)
{
    const double middle = (sent->start_sample + sent->end_sample) / 2;
    return middle >= (double)part->start_sample && middle < (double)part->end_sample;
}

/* Adds those of the part's frames that lie partly in `shown`. */
void trace_add_symbols(trace_symbols *symbols, time_range shown, const tap_burst *part,
                       const segment *part_of);

/* Numbers the symbols by the records', and marks those that the repeats outvoted. */
void trace_number_symbols(trace_symbols *symbols, const json_t *records);

#endif
