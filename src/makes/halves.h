/* Makes that send a message as two frames in turn, each with half of the fields. */
#ifndef FOBRX_MAKES_HALVES_H
#define FOBRX_MAKES_HALVES_H

#include "makes/make.h"

/* One frame, as its make reads it. */
typedef struct {
    const make *kind;
    bit_string code;  /* after the transforms */
    bit_string plain; /* and unscrambled */
} frame_reading;

static inline bool has_halves(const make *kind)
{
    return kind->halves[0] != NULL;
}

/* Whether they are the first and the second frame of one make, in either order. */
bool are_halves(const frame_reading *one, const frame_reading *other);

/* The code and the fields of two such frames. */
void join_halves(const frame_reading *one, const frame_reading *other, char code[FIELD_TEXT_SIZE],
                 field_list *fields);

#endif
