/* Whether a message has a make's timing, framing and length. */
#ifndef FOBRX_MAKES_MATCH_H
#define FOBRX_MAKES_MATCH_H

#include "makes/sighting.h"

typedef struct {
    size_t first, count; /* the symbols that are the record's bits; a count of 0 corrects nothing */
    bit_string bits;     /* the data, in the blind decoder's polarity */
} match;

/* Fills `found` unless it returns FIT_NONE. */
fit match_make(const make *kind, const sighting *seen, match *found);

#endif
