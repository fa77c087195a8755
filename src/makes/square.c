/* Reads bits that are periods of a square wave:
 *
 *     0 = #_    1 = ##__
 *
 * The blind decoder may take such a signal for Manchester, NRZ or PWM, and in FSK either tone may
 * come first. So the symbols are spelled out as units again, and read from the first long run on.
 */
#include "makes/match.h"
#include "support/numeric.h"

enum {
    FEWEST_PREAMBLE_RUNS = 16,
    STOP_UNITS = 6,
    /* A closing pulse, and what the line code added to fill its last symbol. */
    MOST_CLOSING_UNITS = 4
};

/* Walks through a message's symbols one unit at a time. */
typedef struct {
    const sighting *seen;
    struct {
        unsigned rise, fall, end;
    } edges[2];
    size_t symbol;
    unsigned unit; /* within the symbol */
} cursor;

static bool start_cursor(cursor *at, const sighting *seen)
{
    *at = (cursor){.seen = seen};
    const float unit_us = seen->code->unit;
    for (size_t bit = 0; bit < 2; bit++) {
        const symbol_shape shape = seen->code->shapes[bit];
        at->edges[bit].rise = (unsigned)(shape.lead / unit_us + 0.5F);
        at->edges[bit].fall = at->edges[bit].rise + (unsigned)(shape.pulse / unit_us + 0.5F);
        at->edges[bit].end = at->edges[bit].fall + (unsigned)(shape.trail / unit_us + 0.5F);
    }
    return at->edges[0].end > 0 && at->edges[1].end > 0;
}

static bool has_ended(const cursor *at)
{
    return at->symbol == at->seen->count;
}

static bool is_high(const cursor *at)
{
    const uint8_t bit = at->seen->symbols[at->symbol];
    return at->unit >= at->edges[bit].rise && at->unit < at->edges[bit].fall;
}

static void step(cursor *at)
{
    if (++at->unit == at->edges[at->seen->symbols[at->symbol]].end) {
        at->symbol++;
        at->unit = 0;
    }
}

/* The length of the next run, counted up to `most`. */
static unsigned take_run(cursor *at, unsigned most)
{
    unsigned units = 0;
    for (const bool level = !has_ended(at) && is_high(at);
         units < most && !has_ended(at) && is_high(at) == level; step(at)) {
        units++;
    }
    return units;
}

/* Leaves the cursor on the first long run after a preamble. */
static bool skip_preamble(cursor *at)
{
    for (size_t short_runs = 0; !has_ended(at);) {
        const cursor run_start = *at;
        if (take_run(at, 2) == 1) {
            short_runs++;
        } else if (short_runs >= FEWEST_PREAMBLE_RUNS) {
            *at = run_start;
            return true;
        } else {
            short_runs = 0;
        }
    }
    return false;
}

static bool read_periods(cursor *at, size_t count, bit_string *bits)
{
    for (bits->count = 0; bits->count < count; bits->count++) {
        const unsigned units = take_run(at, 3);
        /* The very last run may merge with the silence, or be lost in it. */
        const bool last = bits->count + 1 == count;
        const unsigned second = take_run(at, last ? units : 3);
        if (units == 0 || units > 2 || (second != units && !(last && has_ended(at)))) {
            return false;
        }
        bits->at[bits->count] = units == 2;
    }
    return true;
}

/* Whether the half of a stop that is a pulse follows, among the symbols or beyond them. */
static bool stop_follows(cursor at, bool starts_high)
{
    const unsigned from = starts_high ? 0 : STOP_UNITS;
    const unsigned to = from + STOP_UNITS;
    float high_units = 0;
    unsigned unit = 0;
    for (; unit < to && !has_ended(&at); unit++, step(&at)) {
        high_units += unit >= from && is_high(&at);
    }
    if (unit < to) {
        const sighting *seen = at.seen;
        const float unit_us = seen->code->unit;
        const float trail_us = seen->code->shapes[seen->symbols[seen->count - 1]].trail;
        const float beyond_from = (float)(GREATER(from, unit) - unit);
        const float beyond_to = (float)(to - unit);
        high_units += (beyond_to - beyond_from) * pulse_share(seen->context->after_us,
                                                              trail_us + beyond_from * unit_us,
                                                              trail_us + beyond_to * unit_us);
    }
    return 2 * high_units > STOP_UNITS;
}

static bool ends_soon(cursor at)
{
    for (unsigned unit = 0; unit < MOST_CLOSING_UNITS && !has_ended(&at); unit++) {
        step(&at);
    }
    return has_ended(&at);
}

fit match_square_waves(const make *kind, const sighting *seen, match *found)
{
    cursor at;
    if (seen->count < kind->lengths[0] || !within(kind->unit_us, seen->code->unit) ||
        !start_cursor(&at, seen) || !skip_preamble(&at)) {
        return FIT_NONE;
    }
    const bool starts_high = is_high(&at);
    if (!read_periods(&at, kind->lengths[0], &found->bits)) {
        return FIT_NONE;
    }
    found->first = found->count = 0;
    const bool has_stop = stop_follows(at, starts_high);
    if (kind->square == SQUARE_WITH_STOP) {
        return has_stop ? FIT_EXACT : seen->weak && ends_soon(at) ? FIT_LIKELY : FIT_NONE;
    }
    return !has_stop && ends_soon(at) ? FIT_EXACT : FIT_NONE;
}
