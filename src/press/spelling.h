/* Spells a message as tokens for alignment, with what each shows of damage. */
#ifndef FOBRX_PRESS_SPELLING_H
#define FOBRX_PRESS_SPELLING_H

#include "press/align.h"
#include "press/message.h"

typedef struct {
    bool as_runs; /* signed widths, which messages of different codes have in common */
    /* The suspect is the model's negative, as in the other tone of FSK, or in a carrier that the
     * signal blocks. */
    bool inverted;
    bool looped; /* the model comes several times over, with no pause */
} spelling;

/* Each list is empty if memory runs out. */
token_list spell_suspect(const message *suspect, const message *model, spelling way, scratch *pool);
token_list spell_model(const message *suspect, const message *model, spelling way, scratch *pool);

/* The strongest mark of damage on the suspect that is not the model's habit. */
float spell_most_mark_nats(const message *suspect, const message *model);

#endif
