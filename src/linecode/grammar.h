/* A line code as data for the trellis. Each state is an edge, and may stand for a symbol. Each arc
 * is a run, with a width and a price. The states and arcs outside frames are the same in all. */
#ifndef FOBRX_LINECODE_GRAMMAR_H
#define FOBRX_LINECODE_GRAMMAR_H

#include "linecode/code.h"
#include "linecode/lattice.h"

enum {
    STATE_FOREIGN_RISE, /* of a pulse that is no symbol: a sync, a preamble, noise */
    STATE_FOREIGN_FALL,
    STATE_FRAME_START,
    STATE_FRAME_END,
    STATE_ANY_END, /* of a frame or of a foreign pulse */
    FIRST_CODE_STATE,
    MOST_STATES = FIRST_CODE_STATE + 2 * MOST_SYMBOLS + 4,
    MOST_ARCS = 16 + 6 * MOST_SYMBOLS,
    FOREIGN_PULSE_ARC = 0,
    NO_SYMBOL = -1,
    NO_WIDTH = -1
};

typedef struct {
    size_t level; /* after the edge */
    int symbol;
    float before, after; /* how far its symbol reaches either side of the edge */
    float first_nats;    /* to be a path's first state; -infinity if it cannot */
    float last_nats;
} grammar_state;

typedef enum {
    ARC_EMPTY,   /* joins two states at one edge; listed in the order in which they may follow */
    ARC_TIMED,   /* a run of about `width` */
    ARC_COUNTED, /* of about `width` and any number of steps more */
    ARC_FREE,    /* of `width` or more */
    ARC_KINDS
} arc_kind;

typedef struct {
    arc_kind kind;
    size_t from, to;
    int width_index; /* which of the code's widths at the run's level it measures */
    float width;
    float shortest, longest; /* a counted run may be longer if it is not silence */
    float slack;             /* an error that the spacing of the edges explains */
    float curvature;         /* half the reciprocal of the width's variance */
    float outlier_slope;     /* in nats for each cell */
    float nats;
} grammar_arc;

typedef struct {
    grammar_state states[MOST_STATES];
    size_t state_count;
    grammar_arc arcs[MOST_ARCS];
    size_t arc_count;
    float step, per_step;
    float pause;       /* the shortest gap that ends a frame */
    float noise_cells; /* as in the lattice */
} grammar;

void grammar_compile(const line_code *code, const lattice *edges, grammar *rules);

/* For a frame of known length, which can tell a first pulse that is too long from a sync: its gap
 * then says which symbol it was. */
void grammar_allow_stretched_start(const line_code *code, grammar *rules);

/* The same language with time running backwards. */
void grammar_reverse(const grammar *forward, grammar *reversed);

#endif
