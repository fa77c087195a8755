/* Reads the soft symbols of a frame on a path. */
#ifndef FOBRX_LINECODE_SYMBOLS_H
#define FOBRX_LINECODE_SYMBOLS_H

#include "linecode/frame.h"
#include "linecode/score.h"

typedef struct {
    size_t count;
    symbol_odds *odds; /* with FRAME_MARGIN more either side */
    float *cells;      /* where each starts, and the last one ends */
    float start, end;  /* of the frame on the air */
    float sureness;    /* that no run was miscounted */
} soft_symbols;

/* What the best paths through each edge score, for a code whose states stand for its symbols. */
typedef struct {
    const lattice *edges;
    const line_code *code;
    grammar rules;
    trellis forward, backward;
    /* By the level outside frames: the best score up to each edge into it, and from each edge out
     * of it. */
    double *until[2], *onward[2];
} posterior;

bool posterior_weigh(const lattice *edges, const line_code *code, posterior *weighed,
                     scratch *pool);

bool posterior_symbols(const posterior *weighed, const trellis_path *path, const path_frame *found,
                       soft_symbols *symbols, scratch *pool);

/* For a code that counts its runs. Its symbols are independent once their times are known, so the
 * levels give their odds. */
bool counted_symbols(const lattice *edges, const decoding *decoded, const path_frame *found,
                     soft_symbols *symbols, scratch *pool);

/* Takes room for `count` symbols, and fills the margins. */
static inline bool symbols_reserve(soft_symbols *symbols, size_t count, size_t values,
                                   scratch *pool)
{
    symbol_odds *odds = TAKE(pool, symbol_odds, count + 2 * (size_t)FRAME_MARGIN);
    for (size_t at = 0; odds && at < FRAME_MARGIN; at++) {
        odds[at] = odds[FRAME_MARGIN + count + at] = odds_outside(values);
    }
    *symbols = (soft_symbols){.count = count,
                              .odds = odds ? odds + FRAME_MARGIN : NULL,
                              .cells = TAKE(pool, float, count + 1),
                              .sureness = 1};
    return odds && symbols->cells;
}

#endif
