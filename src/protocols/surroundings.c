/* Compares what lies around a frame with a make's headers, syncs and pauses.
 *
 * The runs around a frame come from a threshold. In a strong signal they must match one by one. In
 * a weak one noise cuts them up, so it is enough that the long ones are mostly at the right level.
 */
#include "protocols/match.h"
#include "support/numeric.h"

/* A shorter stretch is too easily flipped by noise to count against a make. */
static const float TELLING_UNITS = 2;
/* Noise fills less of a weak signal's gap than this, and leaves more of its pulse. Data fill about
 * half. */
static const float DIVIDING_SHARE = 0.4F;

float pulse_share(const float runs_us[CONTEXT_RUNS], float from_us, float to_us)
{
    float high_us = 0;
    float at_us = 0;
    for (size_t run = 0; run < CONTEXT_RUNS && at_us < to_us; run += 2) {
        const float rise_us = at_us + runs_us[run];
        at_us = rise_us + runs_us[run + 1];
        high_us += GREATER(LESSER(at_us, to_us) - GREATER(rise_us, from_us), 0);
    }
    return high_us / (to_us - from_us);
}

/* One side of a frame. */
typedef struct {
    const float *runs_us;
    float own_units; /* of the first gap, that belong to the outermost symbol */
    float unit_us;
} side;

static float run_units(side beside, size_t run)
{
    return beside.runs_us[run] / beside.unit_us - (run == 0 ? beside.own_units : 0);
}

static bool is_mostly(side beside, bool high, float from_units, float to_units)
{
    const float share =
        pulse_share(beside.runs_us, (from_units + beside.own_units) * beside.unit_us,
                    (to_units + beside.own_units) * beside.unit_us);
    return (share > DIVIDING_SHARE) == high;
}

static fit fit_runs(const range wanted[MOST_FRAMING_RUNS], side beside, bool weak)
{
    bool exact = true;
    bool likely = weak;
    range start = {0, 0}; /* where the run may begin */
    for (size_t run = 0; run < MOST_FRAMING_RUNS && wanted[run].most > 0; run++) {
        exact = exact && within(wanted[run], run_units(beside, run));
        const range end = {start.least + wanted[run].least, start.most + wanted[run].most};
        likely = likely && (end.least - start.most < TELLING_UNITS ||
                            is_mostly(beside, run % 2, start.most, end.least));
        start = end;
    }
    return exact ? FIT_EXACT : likely ? FIT_LIKELY : FIT_NONE;
}

static fit fit_pause(range pause, side before, side after, const sighting *seen)
{
    const float spacing = seen->spacing_us / before.unit_us - before.own_units - after.own_units;
    const float lost_frame = 2 * pause.least + seen->frame_us / before.unit_us;
    if (spacing < lost_frame && seen->weak) {
        /* The decoder placed these frames itself, which noise does not upset. */
        return within(pause, spacing) ? FIT_EXACT : FIT_NONE;
    }
    if (within(pause, spacing) || within(pause, run_units(before, 0) - after.own_units) ||
        within(pause, run_units(after, 0) - before.own_units)) {
        return FIT_EXACT;
    }
    if (seen->weak) {
        return is_mostly(before, false, 0, pause.least) || is_mostly(after, false, 0, pause.least)
                   ? FIT_LIKELY
                   : FIT_NONE;
    }
    const bool alone =
        isnan(spacing) && GREATER(run_units(before, 0), run_units(after, 0)) >= pause.least;
    return alone ? FIT_LIKELY : FIT_NONE;
}

fit fit_framing(const make *kind, const sighting *seen, float unit_us)
{
    const symbol_shape first = kind->shapes[seen->symbols[0]];
    const symbol_shape last = kind->shapes[seen->symbols[seen->count - 1]];
    const side before = {seen->context->before_us, first.lead, unit_us};
    /* The gap after a PPM frame's last pulse is no part of a symbol. */
    const side after = {seen->context->after_us, kind->coding == FOBRX_CODING_PPM ? 0 : last.trail,
                        unit_us};
    const fit of_before = fit_runs(kind->before, before, seen->weak);
    const fit of_after = fit_runs(kind->after, after, seen->weak);
    const fit of_pause =
        kind->pause.most > 0 ? fit_pause(kind->pause, before, after, seen) : FIT_EXACT;
    const fit of_runs = LESSER(of_before, of_after);
    return LESSER(of_runs, of_pause);
}
