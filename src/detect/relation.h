/* Judges from their keying what one peak of the spectrum is to the others. */
#ifndef FOBRX_DETECT_RELATION_H
#define FOBRX_DETECT_RELATION_H

#include "channel/baseband.h"

enum {
    MOST_RIVALS = 10
};

typedef enum {
    RELATION_STRANGER,
    RELATION_TONE,  /* the two take turns, as the tones of FSK do */
    RELATION_PARENT /* the subject is its image, harmonic or splatter, or a carrier that it blocks
                     */
} relation;

typedef struct {
    long bin;
    bool steady;      /* it or the subject was a steady carrier before */
    bool coextensive; /* its track starts and ends with the subject's */

    /* The findings. */
    bool beyond_doubt; /* that it is the other of two tones */
    relation found;
    double opposition; /* a tone's correlation with the subject, negated */
} rival;

/* `bands` are the subject's and then each rival's. Stops at the first parent. */
bool relate_rivals(const baseband *bands, float subject_power, rival *rivals, size_t count,
                   scratch *pool);

#endif
