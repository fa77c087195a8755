/* Chooses the line code that explains the soft levels best. */
#ifndef FOBRX_LINECODE_CHOOSE_H
#define FOBRX_LINECODE_CHOOSE_H

#include "linecode/propose.h"
#include "linecode/trellis.h"

/* What a frame must show over pulses of arbitrary widths before it counts towards a code. */
#define FRAME_COST_NATS 10.0F

typedef struct {
    line_code code;
    float evidence;  /* over pulses of arbitrary widths, in nats; 0 if there is no code */
    float explained; /* the share of the pulses that lie in its frames */
    fobrx_coding runner_up;
    float runner_up_evidence;
} code_choice;

/* Parts of a signal fit a simpler code by chance, so what a code leaves over counts against it. */
static inline float choice_merit(const code_choice *choice)
{
    return choice->evidence * (1 + choice->explained) / 2;
}

/* `proposing` are the pulses to take the timings from. Leaves the winner's path in `decoded`. */
code_choice choose_code(const soft_levels *levels, const span_list *proposing,
                        code_constraints constraints, trellis *decoded, scratch *pool);

/* The number of symbols in the frame that starts at `first`. */
size_t path_frame_length(const trellis *decoded, size_t first);

typedef struct {
    float nats;
    float data_nats; /* without a square-wave preamble, which every code would claim */
    size_t preamble_symbols;
} path_worth;

/* The evidence that these symbols are a frame of the code, and not pulses of arbitrary widths. */
path_worth path_evidence(const line_code *code, const path_symbol *symbols, size_t count);

#endif
