/* Aligns a message with another, of which it may be a damaged repeat.
 *
 * This is Gotoh's algorithm, the Viterbi path of a profile HMM. A gap stands for one accident: it
 * skips some of the model's tokens and emits garbage in their place. It is dear to open and cheap
 * to extend, and cheaper where the timing shows that something happened.
 *
 *     model     1011100001000011101100010
 *     suspect   10111000010000---011x0           a slip, a garbled symbol, and a cut end */
#ifndef FOBRX_PRESS_ALIGN_H
#define FOBRX_PRESS_ALIGN_H

#include "support/scratch.h"

/* A symbol, or a run where two messages have different codes. */
typedef struct {
    float value;
    float firm_nats; /* what it costs to say that noise has changed it */
    float mark_nats; /* as in symbol_odds */
} token;

typedef struct {
    token *tokens;
    size_t count;
} token_list;

typedef struct {
    float tolerance;   /* within which two values match */
    float match_nats;  /* that each matching token saves */
    float garble_nats; /* to explain one of the suspect's tokens as garbage */
} align_prices;

typedef struct {
    float damage_nats; /* of the gaps, the cuts and the noise */
    size_t matched, garbled;
    size_t skipped; /* of the model's tokens */
    size_t changes; /* places where the two differ, but for cut ends */
    size_t cuts;
    long *partners; /* for each of the suspect's tokens: the model's, or -1 if it is garbage */
} alignment;

/* Takes `partners` from the pool. False if memory runs out. */
bool align_tokens(token_list suspect, token_list model, align_prices prices, alignment *found,
                  scratch *pool);

#endif
