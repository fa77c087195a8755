/* A frame as the line code leaves it: soft symbols, their times, and the pulses around them. */
#ifndef FOBRX_LINECODE_FRAME_H
#define FOBRX_LINECODE_FRAME_H

#include "linecode/context.h"
#include "linecode/trellis.h"

enum {
    FRAME_MARGIN = 8, /* symbols kept either side, since a repeat may begin or end elsewhere */
    MOST_CARRIER_ZEROS = 32 /* either side of an NRZ frame; more is an FSK transmitter settling */
};

typedef struct {
    line_code code; /* in microseconds */
    size_t count;
    symbol_odds *odds;   /* one for each symbol, and FRAME_MARGIN more either side */
    double *edges;       /* the input sample at which each symbol starts, and the last one ends */
    double start_sample; /* of its first pulse */
    double end_sample;   /* of its last pulse */
    float evidence;      /* that this is a code and not noise, in nats */
    float chance_nats;   /* the evidence that noise and clutter like its burst's reach by chance */
    bool only_preamble;
    float wholeness; /* the chance that no edge of the input has cut it */
    frame_context context;
} frame;

typedef struct {
    frame *frames;
    size_t count;
} frame_list;

/* Further out than the decoder has looked, a symbol is unlikely but not ruled out. */
static const symbol_odds FAR_OUTSIDE = {{-3, -3, 0}};

static inline size_t odds_label(symbol_odds odds)
{
    const size_t bit = odds.nats[1] > odds.nats[0];
    return odds.nats[LABEL_NONE] > odds.nats[bit] ? LABEL_NONE : bit;
}

#endif
