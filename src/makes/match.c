#include "makes/match.h"

#include <string.h>

static bool is_edge(edge_symbol edge, uint8_t symbol)
{
    return edge == EDGE_EITHER ||
           (symbol ? edge == EDGE_ONE || edge == EDGE_SYNC : edge == EDGE_ZERO);
}

static bool may_lack(edge_symbol edge)
{
    return edge == EDGE_NONE || edge == EDGE_SYNC;
}

/* Whether the symbols are `length` of data, with the make's start and stop around them. */
static bool has_length(const make *kind, const sighting *seen, size_t length, size_t *first)
{
    *first = !may_lack(kind->start) || (kind->start == EDGE_SYNC && seen->count > length);
    const size_t stop_at = *first + length;
    if (length == 0 || seen->count < stop_at ||
        (*first && !is_edge(kind->start, seen->symbols[0]))) {
        return false;
    }
    if (seen->count == stop_at) {
        return may_lack(kind->stop) || (kind->stop_may_lack && (seen->frames == 1 || seen->weak));
    }
    return seen->count == stop_at + 1 && is_edge(kind->stop, seen->symbols[stop_at]);
}

fit match_make(const make *kind, const sighting *seen, match *found)
{
    if (kind->square != SQUARE_NONE) {
        return match_square_waves(kind, seen, found);
    }
    for (size_t i = 0; kind->coding == seen->code->coding && i < MOST_LENGTHS; i++) {
        if (has_length(kind, seen, kind->lengths[i], &found->first)) {
            const float unit_us = fitting_unit_us(kind, seen);
            found->count = found->bits.count = kind->lengths[i];
            memcpy(found->bits.at, seen->symbols + found->first, found->count);
            return within(kind->unit_us, unit_us) ? fit_framing(kind, seen, found, unit_us)
                                                  : FIT_NONE;
        }
    }
    return FIT_NONE;
}
