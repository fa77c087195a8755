#include "linecode/period.h"

#include "linecode/code.h"
#include "linecode/tuning.h"
#include "support/numeric.h"

enum {
    LONGEST_PERIOD = 1024,
    ROUGH_END_SYMBOLS = 2 /* a transmitter may start or stop within a symbol */
};

/* Stops counting once there are more than `most`. */
static size_t mismatches(const uint8_t *one, const uint8_t *other, size_t count, size_t most)
{
    size_t wrong = 0;
    for (size_t at = 0; at < count && wrong <= most; at++) {
        wrong += one[at] != other[at];
    }
    return wrong;
}

static bool are_alike(const uint8_t *one, const uint8_t *other, size_t count)
{
    const size_t most = (size_t)(REPEAT_MISMATCH_SHARE * (float)count);
    return mismatches(one, other, count, most) <= most;
}

/* For or against two stretches being repeats. The first may lack its start, and the last its end.
 */
static long repeat_votes(const uint8_t *symbols, symbol_range early, symbol_range late)
{
    const size_t shorter = LESSER(early.count, late.count);
    const long longer = (long)GREATER(early.count, late.count);
    const bool repeats = shorter >= 2 * (size_t)FEWEST_PERIOD_SYMBOLS &&
                         (are_alike(symbols + early.first, symbols + late.first, shorter) ||
                          are_alike(symbols + early.first + early.count - shorter,
                                    symbols + late.first + late.count - shorter, shorter));
    return repeats ? 3 * (long)shorter - 2 * longer : -longer;
}

size_t period_cut_at_pauses(const uint8_t *symbols, const uint8_t *on, size_t count,
                            symbol_range *frames)
{
    size_t longest = 0;
    for (size_t at = 0, zeros = 0; at < count; at++) {
        longest = on[at] && zeros < at ? GREATER(longest, zeros) : longest;
        zeros = on[at] ? 0 : zeros + 1;
    }
    if (longest < FEWEST_PAUSE_ZEROS) {
        return 0;
    }
    /* Pauses are timed less well than symbols. */
    const size_t least = GREATER((size_t)((float)longest / SAME_RATIO), FEWEST_PAUSE_ZEROS);
    size_t found = 0;
    for (size_t at = 0, zeros = least; at < count; at++) {
        if (on[at] && zeros >= least) {
            frames[found++].first = at;
        }
        if (on[at]) {
            frames[found - 1].count = at + 1 - frames[found - 1].first;
        }
        zeros = on[at] ? 0 : zeros + 1;
    }
    long votes = 0;
    for (size_t at = 1; at < found; at++) {
        /* Two frames may take turns. */
        const long vote = repeat_votes(symbols, frames[at - 1], frames[at]);
        votes += vote < 0 && at > 1 ? repeat_votes(symbols, frames[at - 2], frames[at]) : vote;
    }
    return votes > 0 ? found : 0;
}

/* The shortest lag at which the symbols repeat about as well as at any, and far better than a
 * pattern of a few symbols makes them. 0 if there is none. */
static size_t find_period(const uint8_t *symbols, size_t count)
{
    size_t of_patterns = count;
    for (size_t lag = 1; lag < FEWEST_PERIOD_SYMBOLS; lag++) {
        of_patterns = LESSER(of_patterns, mismatches(symbols, symbols + lag, count - lag, count));
    }
    float most_share = REPEAT_MISMATCH_SHARE * (float)of_patterns / (float)count;
    size_t period = 0;
    for (size_t lag = FEWEST_PERIOD_SYMBOLS;
         lag <= LONGEST_PERIOD && 5 * lag <= 2 * count && lag + FEWEST_REPEATED_SYMBOLS <= count;
         lag++) {
        const size_t most = (size_t)(most_share * (float)(count - lag));
        const size_t wrong = mismatches(symbols, symbols + lag, count - lag, most);
        if ((float)wrong < most_share * (float)(count - lag)) {
            period = lag;
            /* Each wrong symbol shows twice, so a multiple must do better than one explains. */
            most_share = ((float)wrong - 2) / 3 / (float)(count - lag);
            if (most_share <= 0) {
                break;
            }
        }
    }
    return period;
}

static size_t last_rotation(const uint8_t *symbols, size_t count, size_t period)
{
    uint8_t usual[LONGEST_PERIOD];
    for (size_t phase = 0; phase < period; phase++) {
        size_t votes[MOST_SYMBOLS] = {0};
        usual[phase] = 0;
        for (size_t at = phase; at < count; at += period) {
            usual[phase] = ++votes[symbols[at]] > votes[usual[phase]] ? symbols[at] : usual[phase];
        }
    }
    size_t best = 0;
    for (size_t phase = 1; phase < period; phase++) {
        size_t at = 0;
        while (at + 1 < period && usual[(phase + at) % period] == usual[(best + at) % period]) {
            at++;
        }
        best = usual[(phase + at) % period] > usual[(best + at) % period] ? phase : best;
    }
    return best;
}

size_t period_cut(const uint8_t *symbols, size_t count, symbol_range *frames)
{
    size_t first = ROUGH_END_SYMBOLS;
    while (first + 2 < count && symbols[first] == symbols[first + 2]) {
        first++;
    }
    if (first + FEWEST_REPEATED_SYMBOLS + ROUGH_END_SYMBOLS > count) {
        return 0;
    }
    const size_t end = count - ROUGH_END_SYMBOLS;
    const size_t period = find_period(symbols + first, end - first);
    if (period == 0) {
        return 0;
    }
    const size_t phase = (first + last_rotation(symbols + first, end - first, period)) % period;
    /* What is cut off at either end must be no news. */
    const bool ends_repeat = are_alike(symbols + first, symbols + first + period, period) &&
                             are_alike(symbols + end - period, symbols + end - 2 * period, period);
    while (first > 0 && symbols[first - 1] == symbols[first - 1 + period]) {
        first--;
    }
    /* Behind a preamble, one byte over and over is data. */
    if (!ends_repeat || (first > ROUGH_END_SYMBOLS && period < 2 * (size_t)FEWEST_PERIOD_SYMBOLS)) {
        return 0;
    }
    size_t found = 0;
    for (size_t at = phase; at + period <= count; at += period) {
        const bool rough =
            at + period > end && mismatches(symbols + at - period, symbols + at, period, 0) > 0;
        if (at >= first && !rough) {
            frames[found++] = (symbol_range){at, period};
        }
    }
    return found;
}
