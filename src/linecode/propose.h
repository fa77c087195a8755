/* Proposes line codes from the sliced pulses. The soft levels then decide between them. */
#ifndef FOBRX_LINECODE_PROPOSE_H
#define FOBRX_LINECODE_PROPOSE_H

#include "linecode/code.h"
#include "support/levels.h"

enum {
    MOST_PROPOSALS = 7
};

/* What the user has fixed: FOBRX_CODING_AUTO and 0 where nothing is. */
typedef struct {
    fobrx_coding coding;
    float unit_cells;
    const line_code *hint; /* found in the same burst before; may be null */
} code_constraints;

/* Fills `codes`, and returns their number. */
size_t propose_codes(const span_list *pulses, float blur_cells, code_constraints constraints,
                     line_code codes[MOST_PROPOSALS]);

#endif
