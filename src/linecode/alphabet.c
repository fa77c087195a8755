#include "linecode/alphabet.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

/* Gives each width its rung, and returns how many there are. */
static size_t find_rungs(const float *widths, size_t count, size_t *rungs)
{
    float step = INFINITY;
    for (size_t at = 1; at < count; at++) {
        step = fminf(step, widths[at] - widths[at - 1]);
    }
    bool ladder = true;
    rungs[0] = 0;
    for (size_t at = 1; at < count; at++) {
        const float steps = (widths[at] - widths[at - 1]) / step;
        ladder &= fabsf(steps - roundf(steps)) < GRID_FIT_UNITS;
        rungs[at] = rungs[at - 1] + (size_t)lroundf(steps);
    }
    const size_t total = rungs[count - 1] + 1;
    if (ladder && total <= MOST_SYMBOLS && 2 * (total - count) + 2 <= count) {
        return total;
    }
    for (size_t at = 0; at < count; at++) {
        rungs[at] = at;
    }
    return count;
}

void alphabet_narrow(frame *narrowed)
{
    const line_code old = narrowed->code;
    const size_t level = old.coding == FOBRX_CODING_PWM ? HIGH : LOW;
    bool used[MOST_SYMBOLS] = {false};
    for (size_t at = 0; at < narrowed->count; at++) {
        used[odds_value(&narrowed->odds[at])] = true;
    }
    size_t symbols[MOST_SYMBOLS] = {0};
    float widths[MOST_SYMBOLS] = {0};
    size_t count = 0;
    for (size_t symbol = 0; symbol < old.symbol_count; symbol++) {
        symbols[count] = symbol;
        widths[count] = old.widths[level][symbol];
        count += used[symbol];
    }
    if (count < 2) {
        return;
    }
    size_t rungs[MOST_SYMBOLS] = {0};
    line_code *code = &narrowed->code;
    code->symbol_count = find_rungs(widths, count, rungs);
    for (size_t side = 0; side <= level; side++) {
        for (size_t rung = 0, at = 1; rung < MOST_SYMBOLS; rung++) {
            at += at + 1 < count && rung > rungs[at];
            const float low = old.widths[side][symbols[at - 1]];
            const float share = (float)(rung - rungs[at - 1]) / (float)(rungs[at] - rungs[at - 1]);
            code->widths[side][rung] =
                rung < code->symbol_count ? low + share * (old.widths[side][symbols[at]] - low) : 0;
        }
    }
    for (symbol_odds *odds = narrowed->odds - FRAME_MARGIN;
         odds < narrowed->odds + narrowed->count + FRAME_MARGIN; odds++) {
        symbol_odds renumbered =
            odds_even(code->symbol_count, -MOST_ODDS_NATS, odds->nats[LABEL_NONE]);
        for (size_t at = 0; at < count; at++) {
            renumbered.nats[rungs[at]] = odds->nats[symbols[at]];
        }
        renumbered.mark_nats = odds->mark_nats;
        *odds = renumbered;
    }
}
