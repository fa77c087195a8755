/* Whether a message has a make's timing, length, fixed bits and framing. */
#ifndef FOBRX_MAKES_MATCH_H
#define FOBRX_MAKES_MATCH_H

#include "makes/sighting.h"

typedef struct {
    size_t first,
        count;        /* the symbols that are the data; a count of 0 if they are not just those */
    bit_string code;  /* after the transforms */
    bit_string plain; /* and unscrambled */
    float unit_us;
    fit framing;
} match;

/* False unless all but the framing fits. */
bool match_make(const make *kind, const sighting *seen, match *found);

#endif
