/* The sequence decoder: the likeliest way to explain soft levels as frames of one line code.
 *
 * At each step of the grid the signal is idle, in a foreign pulse (a sync, a preamble, noise), or
 * between two symbols of a frame. A symbol may run a few steps long or short at a price, which is
 * the clock tracking. So bits, clock and frame limits are all decided together. */
#ifndef FOBRX_LINECODE_TRELLIS_H
#define FOBRX_LINECODE_TRELLIS_H

#include "linecode/grid.h"

#define BIT_NATS 0.693F

enum {
    TRELLIS_MOST_SLIP = 6,
    LABEL_NONE = 2 /* after the two bit values */
};

/* How much less likely than the best each reading of a symbol is: 0, 1, or no symbol there. */
typedef struct {
    float nats[3];
} symbol_odds;

typedef struct {
    int start, end; /* in steps */
    uint8_t bit;
    bool first; /* of its frame */
    /* Two measures, in nats, of how much better the code explains the symbol than pulses of any
     * width would. The first is fooled by a code fine enough to spell out noise, the second by one
     * forced on a faint signal; a frame gets the lesser of their sums. */
    float by_likelihood;
    float by_timing;

} path_symbol;

typedef struct {
    int steps;
    int slip;
    float pulse_from, pulse_to; /* in steps from its start */
    float edge_reach;           /* steps this close to an edge may rightly lie at either level */
    bool starts_high, ends_high;
    bool guards_edges; /* it may not share its pulse with one outside the frame */
    float slip_nats[2 * TRELLIS_MOST_SLIP + 1];
    float *gain;      /* by the step at which the symbol ends */
    float *departure; /* the best score from which it can start */
    float *arrival;   /* the best score with which it ends */
    float *onward;    /* the best score from its end to the end of the grid */
} symbol_model;

typedef struct {
    level_grid grid;
    symbol_model symbols[2];
    float frame_nats; /* to start a frame, and again to end it */
    float edge_nats;  /* of a foreign pulse */
    bool gap_is_bit;
    float *idle, *foreign, *outside;
    float *framed; /* the best score onward from each step, if a symbol starts there */
    path_symbol *path;
    size_t path_count;
} trellis;

/* Finds the best path. False if the code does not suit the levels, or if memory runs out. */
bool trellis_decode(const soft_levels *levels, const line_code *code, trellis *decoded,
                    scratch *pool);

/* The backward pass, which the two calls below need. */
bool trellis_weigh(trellis *decoded, scratch *pool);

symbol_odds trellis_odds(const trellis *decoded, const path_symbol *symbol);

/* The odds of one more symbol before a frame's first symbol, or after its last. */
symbol_odds trellis_odds_beyond(const trellis *decoded, const path_symbol *symbol, bool after);

#endif
