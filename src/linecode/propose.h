/* Proposes line codes from the sliced pulses. The soft levels then decide between them. */
#ifndef FOBRX_LINECODE_PROPOSE_H
#define FOBRX_LINECODE_PROPOSE_H

#include "linecode/clusters.h"

enum {
    MOST_PROPOSALS = 16
};

/* What is fixed beforehand: FOBRX_CODING_AUTO and 0 where nothing is. */
typedef struct {
    fobrx_coding coding;
    float unit_cells;
    size_t least_bits;
    const line_code *hint; /* found in the same burst before; may be null */
    bool trusts_hint;      /* others are proposed only for pulses that it leaves over */
} code_constraints;

/* Fills `codes`, and returns their number. The rarer kinds are proposed only for `clear` pulses. */
size_t propose_codes(const span_list *pulses, float blur_cells, bool clear,
                     code_constraints constraints, line_code codes[MOST_PROPOSALS]);

/* Whether the widths make a code of its kind, and one that the constraints allow. */
bool propose_allows(const line_code *code, code_constraints constraints);

bool propose_is_same(const line_code *code, const line_code *other);

/* The Manchester code whose chips are the bits of an NRZ code. */
line_code propose_manchester(const line_code *nrz);

#endif
