/* Reads one frame of a known length. It walks the same grammar as the trellis, with a count of the
 * symbols added to each state, and so keeps only the paths near the best: a beam search. */
#ifndef FOBRX_LINECODE_PARSE_H
#define FOBRX_LINECODE_PARSE_H

#include "linecode/framing.h"
#include "linecode/symbols.h"

enum {
    MOST_PARSED_SYMBOLS = 256
};

/* A frame's grammar. Widths are in cells. */
typedef struct {
    line_code code;
    size_t length;
    int8_t symbols[MOST_PARSED_SYMBOLS]; /* the one that is in each place, or NO_SYMBOL for any */
    framing sides[2]; /* beyond the outermost symbol's own gap; no runs if nothing is known */
} frame_grammar;

/* The log odds of one side's framing, beside a pulse of `symbol` that starts or ends at `cell`. */
float parse_side_nats(const lattice *edges, const frame_grammar *rules, frame_side side,
                      size_t symbol, float cell);

/* Whether that framing shows in full. */
bool parse_side_is_closed(const lattice *edges, const frame_grammar *rules, frame_side side,
                          size_t symbol, float cell);

/* Finds the best frame that starts within `starts`, for a code that does not count its runs.
 * `decoded` gets its path and the one frame. False if there is none. */
bool parse_frame(const lattice *edges, const frame_grammar *rules, span starts, decoding *decoded,
                 soft_symbols *symbols, scratch *pool);

#endif
