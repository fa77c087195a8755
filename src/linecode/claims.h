/* The known makes whose timing and length a frame has, and how much of their framing it shows. A
 * message gathers those of its repeats. */
#ifndef FOBRX_LINECODE_CLAIMS_H
#define FOBRX_LINECODE_CLAIMS_H

#include <stddef.h>
#include <stdint.h>

enum {
    MOST_CLAIMS = 16
};

typedef enum {
    FRAMING_ABSENT,
    FRAMING_OPEN, /* what shows agrees, but a gap that should end goes on */
    FRAMING_SHOWN
} framing_fit;

typedef struct {
    uint16_t make; /* its place in the receiver's set */
    framing_fit framing;
    float unit_us; /* the make's unit, at this transmitter's clock */
} claim;

typedef struct {
    claim items[MOST_CLAIMS];
    size_t count;
} claim_set;

/* Of two claims by one make the better framed is kept. In a full set, the worst framed gives way.
 */
static inline void claims_add(claim_set *set, claim added)
{
    size_t place = 0;
    size_t worst = 0;
    for (; place < set->count && set->items[place].make != added.make; place++) {
        worst = set->items[place].framing < set->items[worst].framing ? place : worst;
    }
    if (place == set->count && place < MOST_CLAIMS) {
        set->items[set->count++] = added;
        return;
    }
    claim *old = &set->items[place < set->count ? place : worst];
    *old = added.framing > old->framing ? added : *old;
}

#endif
