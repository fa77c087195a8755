/* Whether symbols in a make's line code have its length and obey its rules. */
#ifndef FOBRX_MAKES_MATCH_H
#define FOBRX_MAKES_MATCH_H

#include "makes/sighting.h"

enum {
    MOST_TRAILING_SYMBOLS = 8, /* after the data that follow a sync word */
    MOST_UNSENT_ZEROS = 16     /* that end an RZ or NRZ frame, and look like the pause */
};

typedef struct {
    /* The symbols that are the data; a count of 0 if they are not just those. */
    size_t first, count;
    size_t sync_end;  /* the symbol after the sync word; 0 for a make without one */
    size_t data_bits; /* before the transforms */
    bit_string code;  /* after them */
    bit_string plain; /* and unscrambled */
    fobrx_check check;
    size_t checked_bits; /* that the checks vouch for */
} match;

/* The first test that fails. */
typedef enum {
    MATCH_WRONG_LENGTH,
    MATCH_WRONG_STEP, /* the bits break the rule of a transform, such as `pairs` */
    MATCH_WRONG_FIXED_BITS,
    MATCH_FOUND /* whether or not the checks hold */
} match_outcome;

match_outcome match_make(const make *kind, const sighting *seen, match *found);

/* The log odds against random bits passing the tests that these have passed. */
float match_vouched_nats(const make *kind, const match *found);

#endif
