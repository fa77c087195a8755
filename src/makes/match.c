#include "makes/match.h"

#include <string.h>

#include "makes/surroundings.h"
#include "makes/timing.h"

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

static bool take_data(const make *kind, const sighting *seen, size_t length, match *found)
{
    found->first = found->count = 0;
    if (kind->square_periods) {
        return length > 0 &&
               bits_of_square_periods(seen->symbols, seen->count, length, &found->bits);
    }
    if (!has_length(kind, seen, length, &found->first)) {
        return false;
    }
    found->count = found->bits.count = length;
    memcpy(found->bits.at, seen->symbols + found->first, length);
    return true;
}

fit match_make(const make *kind, const sighting *seen, match *found)
{
    if (kind->coding != seen->code->coding || seen->code->symbol_count > 2) {
        return FIT_NONE;
    }
    for (size_t i = 0; i < MOST_LENGTHS; i++) {
        if (take_data(kind, seen, kind->lengths[i], found)) {
            const float unit_us = fitting_unit_us(kind, seen);
            const bool has_stop = found->count > 0 && found->first + found->count < seen->count;
            return within(kind->unit_us, unit_us)
                       ? fit_framing(kind, seen, found->first > 0, has_stop, unit_us)
                       : FIT_NONE;
        }
    }
    return FIT_NONE;
}
