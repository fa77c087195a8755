#include "receiver/symbol_match.h"

#include <stdlib.h>

#include "linecode/frame.h"
#include "support/numeric.h"

static symbol_match match_at(symbol_string heard, symbol_string sent, long shift)
{
    symbol_match match = {.shift = shift};
    for (long at = GREATER(-shift, 0); at < heard.count && at + shift < sent.count; at++) {
        *(heard.values[at] == sent.values[at + shift] ? &match.same : &match.different) += 1;
    }
    return match;
}

symbol_match symbols_match(symbol_string heard, symbol_string sent)
{
    /* From where the starts are level to where the ends are, and a margin either side. */
    const long longer = sent.count - heard.count;
    const long least = LESSER(longer, 0) - FRAME_MARGIN;
    const long most = GREATER(longer, 0) + FRAME_MARGIN;
    const long perfect = LESSER(heard.count, sent.count);
    symbol_match best = match_at(heard, sent, 0);
    for (long tried = 1; best.same < perfect && tried <= 2 * GREATER(-least, most); tried++) {
        const long shift = tried % 2 ? -(tried + 1) / 2 : tried / 2;
        if (shift >= least && shift <= most) {
            const symbol_match next = match_at(heard, sent, shift);
            best = next.same - next.different > best.same - best.different ? next : best;
        }
    }
    return best;
}
