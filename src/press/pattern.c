#include "press/pattern.h"

#include "linecode/tuning.h"
#include "press/tuning.h"
#include "support/numeric.h"

static size_t surprises_in(const message *sent, size_t first, size_t count)
{
    size_t fewest = count;
    for (size_t lag = 1; lag <= LONGEST_HUM_SYMBOLS && 4 * lag <= count; lag++) {
        size_t surprises = 0;
        for (size_t at = first + lag; at < first + count; at++) {
            surprises += message_symbol(sent, at) != message_symbol(sent, at - lag);
        }
        fewest = LESSER(fewest, surprises);
    }
    return fewest;
}

size_t pattern_surprises(const message *sent)
{
    return surprises_in(sent, 0, sent->count);
}

/* Whether the symbols at one end come again `lag` further in. */
static bool echoes_at(const message *sent, size_t lag, bool from_end)
{
    size_t length = 0;
    for (; length + lag < sent->count; length++) {
        const size_t at = from_end ? sent->count - 1 - lag - length : length;
        if (message_symbol(sent, at) != message_symbol(sent, at + lag)) {
            break;
        }
    }
    /* NRZ may be the chips of another code, and then two of them make a bit. */
    const size_t least = (size_t)TELLING_SYMBOLS * (sent->code.coding == FOBRX_CODING_NRZ ? 2 : 1);
    const bool is_one_copy = within_ratio((float)length, (float)lag, SAME_RATIO);
    /* A pattern, such as a preamble, echoes at any multiple of its period. */
    const size_t seen = LESSER(length, (size_t)LONGEST_ECHO_LAG);
    return length >= least && !is_one_copy &&
           surprises_in(sent, from_end ? sent->count - seen : 0, seen) * SYMBOLS_PER_SURPRISE >
               seen;
}

bool pattern_echoes(const message *sent)
{
    bool echoes = false;
    for (size_t lag = TELLING_SYMBOLS; lag < LESSER(sent->count, (size_t)LONGEST_ECHO_LAG); lag++) {
        echoes |= echoes_at(sent, lag, false) || echoes_at(sent, lag, true);
    }
    return echoes;
}
