/* What one message is to another of the same press: a damaged repeat of it, or a message of its
 * own. Both accounts are description lengths in nats, less that of the message spelt out alone. */
#ifndef FOBRX_PRESS_KINSHIP_H
#define FOBRX_PRESS_KINSHIP_H

#include "press/message.h"
#include "support/scratch.h"

typedef enum {
    DAMAGE_NONE,
    DAMAGE_CUT,     /* a repeat that has lost its start or its end */
    DAMAGE_GARBLED, /* one that has lost, gained or changed a stretch */
    DAMAGE_MISREAD, /* one that was read in another line code */
    DAMAGE_SCRAP,   /* too little of it is left to align */
    DAMAGE_IMAGE    /* a copy that the receiver made on another frequency */
} damage_kind;

typedef struct {
    float repeat_nats; /* as a damaged repeat; infinite if it cannot be one */
    damage_kind damage;
    float own_nats; /* as a further message; infinite if both cannot have been sent */
    bool is_same;   /* symbol for symbol, after a pause */
} kinship;

kinship kinship_of(const message *suspect, const message *model, scratch *pool);

/* Adds the soft symbols of a damaged repeat to those that they align with. Frames that ran
 * together count as repeats: then it returns true, and nothing is left of `repeat`. */
bool kinship_add_repeat(message *model, const message *repeat, scratch *pool);

#endif
