#include "protocols/match.h"

#include <string.h>

static bool is_edge(edge_symbol edge, uint8_t symbol)
{
    return edge == EDGE_EITHER || edge == (symbol ? EDGE_ONE : EDGE_ZERO);
}

static bool has_length(const make *kind, const sighting *seen, size_t length)
{
    const size_t stop_at = length + (kind->start != EDGE_NONE);
    if (length == 0 || seen->count < stop_at ||
        (kind->start != EDGE_NONE && !is_edge(kind->start, seen->symbols[0]))) {
        return false;
    }
    if (seen->count == stop_at) {
        return kind->stop == EDGE_NONE ||
               (kind->stop_may_lack && (seen->frames == 1 || seen->weak));
    }
    return seen->count == stop_at + 1 && is_edge(kind->stop, seen->symbols[stop_at]);
}

fit match_make(const make *kind, const sighting *seen, match *found)
{
    if (kind->square != SQUARE_NONE) {
        return match_square_waves(kind, seen, found);
    }
    for (size_t i = 0; kind->coding == seen->code->coding && i < MOST_LENGTHS; i++) {
        if (has_length(kind, seen, kind->lengths[i])) {
            const float unit_us = fitting_unit_us(kind, seen);
            found->first = kind->start != EDGE_NONE;
            found->count = found->bits.count = kind->lengths[i];
            memcpy(found->bits.at, seen->symbols + found->first, found->count);
            return within(kind->unit_us, unit_us) ? fit_framing(kind, seen, unit_us) : FIT_NONE;
        }
    }
    return FIT_NONE;
}
