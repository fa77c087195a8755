/* Scores the runs beside a frame, such as a header or a pause, against the null. They are read from
 * the soft levels like the frame itself, so noise or a dropout only costs what it weighs. */
#ifndef FOBRX_LINECODE_FRAMING_H
#define FOBRX_LINECODE_FRAMING_H

#include "linecode/lattice.h"

enum {
    MOST_FRAMING_RUNS = 4
};

typedef enum {
    SIDE_BEFORE,
    SIDE_AFTER
} frame_side;

typedef struct {
    float least, most;
} range;

static inline bool within(range allowed, float value)
{
    return value >= allowed.least && value <= allowed.most;
}

/* The gap after a PPM frame's last pulse is no part of a symbol. */
static inline float shape_outer_gap(symbol_shape shape, fobrx_coding coding, frame_side side)
{
    return side == SIDE_BEFORE ? shape.lead : coding == FOBRX_CODING_PPM ? 0 : shape.trail;
}

/* In cells, outwards from the frame's outermost pulse: gap, pulse, gap, pulse. */
typedef struct {
    range runs[MOST_FRAMING_RUNS];
    size_t count;
} framing;

/* The log odds of those runs beside `cell`, against any pulses. A last gap may be longer than it
 * should, since the press may end there. */
float framing_nats(const lattice *edges, const framing *wanted, frame_side side, float cell);

/* Whether a last gap is seen to end within its range. */
bool framing_is_closed(const lattice *edges, const framing *wanted, frame_side side, float cell);

/* The same odds for a frame of which nothing is known: it has a pause beside it, or pays. */
float framing_blind_nats(const lattice *edges, const line_code *code, frame_side side, float cell);

#endif
