/* Finds where one frame lies in the message that its repeats have voted on. Either may have symbols
 * more at its ends: a sync pulse, a longer preamble, or further repeats with no pause. */
#ifndef FOBRX_RECEIVER_SYMBOL_MATCH_H
#define FOBRX_RECEIVER_SYMBOL_MATCH_H

#include <stdint.h>

typedef struct {
    const uint8_t *values;
    long count;
} symbol_string;

typedef struct {
    long shift; /* the place in the message of the frame's first symbol */
    long same, different;
} symbol_match;

/* The peak of the cross-correlation; of several, the one nearest to a shift of 0. */
symbol_match symbols_match(symbol_string heard, symbol_string sent);

#endif
