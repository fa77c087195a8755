/* Decides which of the messages heard in one press were sent, and which are damaged repeats.
 *
 * The answer is the set of messages that gives the shortest description of them all: each member is
 * spelt out, and each of the others is stated as damage to one member. That is a facility location
 * problem, which a local search solves. A member's posterior comes from the sets that lack it. */
#ifndef FOBRX_PRESS_PRESS_H
#define FOBRX_PRESS_PRESS_H

#include "press/kinship.h"

enum {
    MOST_PRESS_MESSAGES = 32
};

typedef struct {
    damage_kind damage;   /* DAMAGE_NONE for a message that was sent */
    size_t model;         /* otherwise: the index of the message that it is a repeat of */
    double chance;        /* that it was sent, with these limits; 0 for damage */
    double chance_so_far; /* the same while the button is down, so that no cut is for letting go */
} press_verdict;

/* Gives a verdict for each message. They are in order of time. */
void press_resolve(const message *const *heard, size_t count, press_verdict *verdicts,
                   scratch *pool);

#endif
