/* One demodulator's best reading of a burst. The symbol's length is unknown, so filters are tried
 * from short to long. */
#ifndef FOBRX_RECEIVER_READING_H
#define FOBRX_RECEIVER_READING_H

#include <fobrx/receiver.h>

#include "demod/demod.h"
#include "linecode/choose.h"

typedef struct {
    demod_kind kind;
    bool flattened;
    size_t length;
    demodulation *demod; /* null if nothing was read */
    code_choice choice;
} reading;

/* What the readings of one burst share. */
typedef struct {
    const fobrx_config *config;
    scratch *pool;
    size_t steps;        /* of work so far; filtering one sample is one step */
    size_t budget_steps; /* beyond which no further filter is tried */
    bool clear_only;
} reading_work;

reading reading_find(reading_work *work, const demodulator *demod);

/* Whether it has a code, which explains most of the pulses. */
bool reading_is_settled(const reading *tried);

/* Whether its frames hold nearly all the pulses after an input sample. */
bool reading_explains_from(const reading *tried, double sample);

/* Whether one pulse outlasts all its frames. That may be FSK, which has no gaps. */
bool reading_leaves_carrier(const reading *tried);

/* 0 if it has no code. */
double reading_unit_input_samples(const reading *tried);

/* What the user has asked for, in the cells of these levels. */
code_constraints reading_constraints(const fobrx_config *config, const soft_levels *levels);

/* Reads with a known filter and code, and no search. Empty unless the levels are clear. */
reading reading_repeat(reading_work *work, const demodulator *demod, size_t length,
                       const line_code *code_in_samples);

#endif
